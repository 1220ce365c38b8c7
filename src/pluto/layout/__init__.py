"""Text and a paper in, placed glyphs and bars out."""

from pluto.layout.composer import Composer
from pluto.layout.design import Design
from pluto.layout.piece import Addressee, Piece

__all__ = ["Addressee", "Composer", "Design", "Piece"]
