"""Turns the types that are text into files for LibreOffice, with nothing left in them to run or to fetch."""

from pluto.documents.inside.texts.prepare import prepare_text

__all__ = ["prepare_text"]
