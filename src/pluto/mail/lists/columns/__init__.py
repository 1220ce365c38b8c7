"""A table's header and first rows → the meaning of each column."""
