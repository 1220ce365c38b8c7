"""Reads a vCard file (2.1, 3.0 or 4.0) as a table with one row for each card."""

from pluto.tables.vcard.cards import is_vcard
from pluto.tables.vcard.table import read_vcards

__all__ = ["is_vcard", "read_vcards"]
