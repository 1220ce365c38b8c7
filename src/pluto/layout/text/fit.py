"""Fits lines into a box by arithmetic: shrink to the floor, then condense."""

from functools import lru_cache
from typing import NamedTuple

from pluto.fonts import EM
from pluto.layout.geometry import PT, Box
from pluto.layout.piece import Pen


class Slot(NamedTuple):
    """The room for one line: `across` is its centre, and `align` runs from 0 (start) to 1 (end)."""

    across: float
    start: float
    length: float
    size: float
    align: float = 0
    role: str = ""


class Track(NamedTuple):
    """A box as its lines see it: they run *along* it, and follow each other *across* it."""

    box: Box
    vertical: bool
    floor: float
    least_squeeze: float
    font: int = 0

    @property
    def length(self) -> float:
        return self.box.height if self.vertical else self.box.width

    @property
    def depth(self) -> float:
        return self.box.width if self.vertical else self.box.height

    def scale(self, advance: float, length: float, size: float) -> tuple[float, float] | None:
        """The size and the squeeze at which `advance` takes at most `length`; None if there are none."""
        if advance <= 0:
            return size, 1
        fitting = length / (advance / EM * PT)
        floor = min(self.floor, size)
        if fitting >= floor:
            return min(size, fitting), 1
        return (floor, fitting / floor) if fitting / floor >= self.least_squeeze else None

    def fit(self, slot: Slot, advance: int) -> Pen | None:
        """The pen for a line of this advance; None if it cannot fit."""
        return _fit(self, slot, advance)

    def pen_kept(self, along: float, across: float, size: float) -> Pen:
        """A plain pen, and the same object each time, since pens that are shared are written faster."""
        return _kept(self, along, across, size)

    def pen(
        self, along: float, across: float, size: float, squeeze: float = 1, spacing: float = 0, role: str = ""
    ) -> Pen:
        box, font = self.box, self.font
        if self.vertical:
            return Pen(
                box.right - across, box.top + along, size, True, 1, squeeze, spacing, role=role, font=font
            )
        return Pen(box.left + along, box.top + across, size, False, squeeze, 1, spacing, role=role, font=font)


_kept = lru_cache(2048)(Track.pen)


@lru_cache(8192)
def _fit(track: Track, slot: Slot, advance: int) -> Pen | None:
    scale = track.scale(advance, slot.length, slot.size)
    if scale is None:
        return None
    size, squeeze = scale
    spare = slot.length - advance / EM * size * PT * squeeze
    return track.pen(slot.start + spare * slot.align, slot.across, size, squeeze, role=slot.role)
