"""The published postings and their changes, in SQLite or PostgreSQL."""
