"""Laid-out pieces in, PDF bytes out."""

from pluto.pdf.plain import write_alignment_sheet, write_measuring_sheet, write_text_sheet
from pluto.pdf.press import Item, Press
from pluto.pdf.raster import jpeg_of, png_of
from pluto.pdf.reprints import reprint

__all__ = [
    "Item",
    "Press",
    "jpeg_of",
    "png_of",
    "reprint",
    "write_alignment_sheet",
    "write_measuring_sheet",
    "write_text_sheet",
]
