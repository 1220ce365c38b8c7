"""Picture files → objects of our own PDFs."""

from pluto.pdf.pictures.library import Library, Locate, PictureFiles

__all__ = ["Library", "Locate", "PictureFiles"]
