"""Sets a few lines of small text in a box: the sender, free text, a slip."""

from collections.abc import Sequence
from typing import NamedTuple

from pluto.layout.geometry import PT
from pluto.layout.piece import Run
from pluto.layout.text.fit import Slot, Track
from pluto.layout.text.lines import Line, hang

_LEADING = 1.35


class BlockLine(NamedTuple):
    line: Line
    size: float
    align: float = 0


def set_block(track: Track, entries: Sequence[BlockLine], anchor: float = 0) -> list[Run] | None:
    """Shrinks the lines together until they fit; `anchor` places them across the box, from 0 to 1."""
    natural = sum(entry.size for entry in entries) * PT * _LEADING
    scale = min(1, track.depth / natural) if entries else 1
    if any(entry.size * scale < min(track.floor, entry.size) - 0.01 for entry in entries):
        return None
    runs: list[Run] = []
    edge = (track.depth - natural * scale) * anchor
    for line, size, align in entries:
        depth = size * scale * PT * _LEADING
        pen = track.fit(Slot(edge + depth / 2, 0, track.length, size * scale, align), line.advance)
        if pen is None:
            return None
        runs += hang(line, pen)
        edge += depth
    return runs
