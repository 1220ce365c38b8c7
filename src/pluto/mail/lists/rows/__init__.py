"""The cells of one row → a `Recipient`, with its findings."""
