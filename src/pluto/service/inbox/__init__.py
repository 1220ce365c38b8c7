"""Turns complete uploads into jobs. Start at `picker`."""
