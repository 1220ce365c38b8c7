"""Whole sheets: where pieces lie on them, running numbers, and the pages that are not mail."""
