"""Draws the measuring sheet: a cross at a known distance from two edges, for anyone with a ruler."""

from pluto.findings import Lang, phrase
from pluto.layout.geometry import Box
from pluto.layout.piece import Drawing, Stroke
from pluto.layout.text.block import BlockLine, set_block
from pluto.layout.text.fit import Track
from pluto.layout.text.lettering import Typeface

TARGET = 20  # mm from the left and the top edge
_ARM, _WEIGHT, _RING = 14, 0.15, 2
_SCALE = 50  # mm: a line that shows whether the sheet was printed at 100%


def measuring_sheet(width: float, typeface: Typeface, lang: Lang) -> Drawing:
    left, top = TARGET - 6, TARGET + _ARM + 6
    strokes = [
        Stroke(Box(TARGET - _ARM, TARGET, 2 * _ARM, 0), _WEIGHT),
        Stroke(Box(TARGET, TARGET - _ARM, 0, 2 * _ARM), _WEIGHT),
        Stroke(Box(TARGET, TARGET, 0, 0).grown(_RING), _WEIGHT, round=True),
        Stroke(Box(left, top + 44, _SCALE, 0), _WEIGHT),
        *(Stroke(Box(x, top + 42.5, 0, 3), _WEIGHT) for x in (left, left + _SCALE)),
    ]
    notes = phrase("layout.measuring", lang, target=TARGET, scale=_SCALE).splitlines()
    lines = [BlockLine(typeface.line(note), 9) for note in notes]
    return Drawing(
        set_block(Track(Box(left, top, width - left - 6, 40), False, 0.5, 0), lines) or [], strokes
    )
