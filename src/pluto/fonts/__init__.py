"""Characters in, glyphs and their metrics out."""

from pluto.fonts.chain import BUNDLED, Chain, Glyph, load_chain
from pluto.fonts.face import ASCENT, EM, Face
from pluto.fonts.installed import FontFamily, installed_families

__all__ = [
    "ASCENT",
    "BUNDLED",
    "EM",
    "Chain",
    "Face",
    "FontFamily",
    "Glyph",
    "installed_families",
    "load_chain",
]
