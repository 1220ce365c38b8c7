"""What runs in the sandbox: all code that opens a document's content."""
