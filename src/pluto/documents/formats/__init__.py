"""The types of document, and how a file's content tells its type."""

from pluto.documents.formats.table import FORMATS

__all__ = ["FORMATS"]
