"""Text and a paper in, a laid-out piece out. Layout reads no list and writes no PDF."""

from pluto.layout.composer import Composer
from pluto.layout.design import Design
from pluto.layout.piece import Addressee, Piece

__all__ = ["Addressee", "Composer", "Design", "Piece"]
