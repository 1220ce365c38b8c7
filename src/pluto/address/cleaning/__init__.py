"""Joins an address's columns, and takes out what is not printed: a postal code, remarks, stray punctuation."""

from pluto.address.cleaning.columns import join_columns
from pluto.address.cleaning.steps import CleanedText, clean, clean_building, is_clean

__all__ = ["CleanedText", "clean", "clean_building", "is_clean", "join_columns"]
