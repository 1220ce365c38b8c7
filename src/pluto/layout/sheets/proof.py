"""What marks a piece as a proof: a stamp across it, and a caption in its margin."""

from math import atan2, hypot
from typing import NamedTuple

from pluto.fonts import EM
from pluto.layout.geometry import PT, Box
from pluto.layout.piece import Drawing
from pluto.layout.text.fit import Slot, Track
from pluto.layout.text.lettering import Typeface
from pluto.layout.text.lines import hang

_STAMP = "校正 PROOF"
_PALE_RED = (0, 0.45, 0.4, 0)
_CAPTION_SIZE, _CAPTION_AT = 6.0, 1.6


class ProofMarks(NamedTuple):
    """`stamp` is centred on the origin, to be turned by `angle` (radians) and outlined, which hides nothing."""

    stamp: Drawing
    angle: float
    caption: Drawing


def proof_marks(typeface: Typeface, page: Box, caption: str) -> ProofMarks:
    line, length = typeface.line(_STAMP), 0.7 * hypot(page.width, page.height)
    pen = Track(Box(-length / 2, 0, length, 0), False, 1, 1).pen(0, 0, length / (line.advance / EM * PT))
    words = typeface.line(caption)
    track = Track(Box(2, _CAPTION_AT, page.width - 4, 0), False, 3, 0)
    small = track.fit(Slot(0, 0, track.length, _CAPTION_SIZE, 0.5), words.advance)
    return ProofMarks(
        Drawing(hang(line, pen), ink=_PALE_RED),
        atan2(page.height, page.width),
        Drawing(hang(words, small) if small else [], ink="red"),
    )
