"""Draws the postage mark (料金別納, 料金後納) and boxed words such as 親展."""

from math import sqrt

from pluto.findings import UsageError
from pluto.fonts import EM
from pluto.layout.design import Design
from pluto.layout.fit import Slot, Track
from pluto.layout.geometry import PT, Box
from pluto.layout.lettering import Lettering
from pluto.layout.lines import hang
from pluto.layout.piece import Drawing, Run, Stroke

_POSTAGE_SIZES = (20.0, 30.0)
_WEIGHT = 0.3
_RULE_GAP = 1.3  # Japan Post asks for 1 to 2 mm
_FLOOR = 5.0
_PADDING, _BETWEEN, _SPACING = 0.4, 0.4, 0.2  # in ems


def postage_mark(design: Design, box: Box, lettering: Lettering) -> Drawing:
    """The office above the rules, the kind of payment below them."""
    across = min(box.width, box.height, _POSTAGE_SIZES[1])
    if across < _POSTAGE_SIZES[0]:
        raise UsageError("postage_too_small", paper=design.paper)
    across = max(across - _WEIGHT, _POSTAGE_SIZES[0])
    x, y = box.centre
    is_round = design.postage_shape == "circle"

    def chord(level: float) -> float:
        return 2 * sqrt(max(0, (across / 2) ** 2 - (level - y) ** 2)) if is_round else across

    def centred(text: str, level: float, size: float) -> list[Run]:
        width = min(chord(level - size / 2), chord(level + size / 2)) - 1.5
        track = Track(Box(x - width / 2, level, width, 0), False, _FLOOR, design.min_condense)
        line = lettering.fixed_line(text)
        pen = track.fit(Slot(0, 0, width, size / PT, 0.5), line.advance)
        if pen is None:
            raise UsageError("part_too_long", part="postage", paper=design.paper)
        return hang(line, pen)

    rules = [y - across * 0.13 + _RULE_GAP * number for number in range(design.postage_rules)]
    strokes = [Stroke(Box(x - across / 2, y - across / 2, across, across), _WEIGHT, is_round)]
    strokes += [Stroke(Box(x - chord(level) / 2, level, chord(level), 0), _WEIGHT) for level in rules]
    room = y + across * 0.42 - rules[-1]
    size = min(across * 0.17, room / 2.9)
    kind = "料金別納" if design.postage in ("betsunou", "料金別納") else "料金後納"
    runs = centred(design.postage_office, rules[0] - across * 0.125, across * 0.135)
    runs += centred(kind, rules[-1] + room * 0.28, size) + centred("郵　便", rules[-1] + room * 0.66, size)
    return Drawing(runs, strokes)


def boxed_words(design: Design, box: Box, lettering: Lettering, size: float) -> Drawing:
    """Each in its own frame, one after the other along the box."""
    vertical = box.height > box.width
    track = Track(box.grown(-_WEIGHT), vertical, _FLOOR, 1)
    lines = [lettering.fixed_line(mark, vertical) for mark in design.marks if mark.strip()]
    lengths = [line.advance / EM + line.gaps * _SPACING + 2 * _PADDING for line in lines]
    total = sum(lengths) + _BETWEEN * (len(lines) - 1)
    depth = 1 + 1.5 * _PADDING
    em = min(size * PT, track.length / max(total, 1), track.depth / depth)
    if em < _FLOOR * PT:
        raise UsageError("part_too_long", part="marks", paper=design.paper)
    runs: list[Run] = []
    strokes = []
    along = 0 if vertical else track.length - total * em
    for line, length in zip(lines, lengths, strict=True):
        pen = track.pen(along + _PADDING * em, track.depth / 2, em / PT, spacing=_SPACING if line.gaps else 0)
        runs += hang(line, pen)
        if vertical:
            frame = Box(pen.x - depth * em / 2, pen.y - _PADDING * em, depth * em, length * em)
        else:
            frame = Box(pen.x - _PADDING * em, pen.y - depth * em / 2, length * em, depth * em)
        strokes.append(Stroke(frame, _WEIGHT))
        along += (length + _BETWEEN) * em
    return Drawing(runs, strokes, design.mark_color)
