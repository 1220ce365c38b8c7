"""Characters in, glyphs and their metrics out."""

from pluto.fonts.chain import Chain, Glyph, load_chain
from pluto.fonts.face import ASCENT, EM, Face

__all__ = ["ASCENT", "EM", "Chain", "Face", "Glyph", "load_chain"]
