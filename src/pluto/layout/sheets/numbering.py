"""Sets a piece's running number and bundle mark."""

from functools import lru_cache
from string import digits

from pluto.fonts import Chain
from pluto.layout.geometry import Box
from pluto.layout.piece import Pen, Run
from pluto.layout.text.fit import Slot, Track
from pluto.layout.text.lines import Codebook, Setter, hang

_SIZE = 6.5
_FLOOR = 3.0  # a running number is never held, so it shrinks further than an address


class Numbering:
    """The pieces of a bundle differ only in their digits, so the rest is set once."""

    def __init__(self, box: Box, chain: Chain, setter: Setter) -> None:
        self._track, self._setter = Track(box, False, _FLOOR, 0), setter
        self._digits = Codebook(chain, False, str)
        self._widest = max(digits, key=lambda digit: setter.line(digit).advance)
        self._opening = lru_cache(16)(self._find_opening)

    def set(self, number: int, mark: str) -> list[Run]:
        figures = f"{number:06}"
        glyphs = self._digits.encode(figures)
        if glyphs and (opening := self._opening(mark, len(figures))):
            return [(opening[0], opening[1] + glyphs)]
        return self._runs(mark, figures)

    def _find_opening(self, mark: str, count: int) -> tuple[Pen, bytes] | None:
        """All that comes before so many digits, if one run holds both."""
        match self._runs(mark, self._widest * count):
            case [(pen, bytes(glyphs))]:
                return pen, glyphs[: -4 * count]
        return None

    def _runs(self, mark: str, figures: str) -> list[Run]:
        track, line = self._track, self._setter.line(f"{mark}  {figures}".lstrip())
        pen = track.fit(Slot(track.depth / 2, 0, track.length, _SIZE, 1), line.advance)
        return hang(line, pen) if pen else []
