"""The postage mark (料金別納, 料金後納), boxed words such as 親展, a card's heading, and the postal code's frame."""

from collections.abc import Sequence
from functools import reduce
from math import sqrt

from pluto.findings import Finding, UsageError
from pluto.fonts import EM
from pluto.layout.design import Design
from pluto.layout.geometry import PT, Box
from pluto.layout.piece import Drawing, Ink, Run, Stroke
from pluto.layout.template import Cells, Template
from pluto.layout.text.fit import Slot, Track
from pluto.layout.text.lettering import Typeface
from pluto.layout.text.lines import hang
from pluto.layout.text.postal_code import outline

_POSTAGE_SIZES = (20.0, 30.0)
_WEIGHT = 0.3
_RULE_GAP = 1.3  # Japan Post asks for 1 to 2 mm
_FLOOR = 5.0
_PADDING, _BETWEEN, _SPACING = 0.4, 0.4, 0.2  # in ems
_HEADING_SPACING = 0.35


class PostageMark:
    """The office above the rules, the kind of payment below them."""

    def __init__(self, design: Design, box: Box, typeface: Typeface) -> None:
        across = min(box.width, box.height, _POSTAGE_SIZES[1])
        if across < _POSTAGE_SIZES[0]:
            raise UsageError("postage_too_small", part="postage", paper=design.paper)
        self._across = max(across - _WEIGHT, _POSTAGE_SIZES[0])
        self._design, self._typeface, self._office = design, typeface, Template(design.postage_office)
        self.box, self.columns = box, self._office.columns

    def draw(self, cells: Cells) -> Drawing:
        design, across, (x, y) = self._design, self._across, self.box.centre
        is_round = design.postage_shape == "circle"
        findings = [Finding("field_blank", column) for column in self._office.blank_columns(cells)]

        def chord(level: float) -> float:
            return 2 * sqrt(max(0, (across / 2) ** 2 - (level - y) ** 2)) if is_round else across

        def centred(text: str, level: float, size: float) -> list[Run]:
            width = min(chord(level - size / 2), chord(level + size / 2)) - 1.5
            track = Track(Box(x - width / 2, level, width, 0), False, _FLOOR, design.min_condense)
            line = self._typeface.line(text)
            pen = track.fit(Slot(0, 0, width, size / PT, 0.5), line.advance)
            findings.extend(line.findings if pen else [Finding("text_too_long", text[:200])])
            return hang(line, pen) if pen else []

        rules = [y - across * 0.13 + _RULE_GAP * number for number in range(design.postage_rules)]
        strokes = [Stroke(Box(x - across / 2, y - across / 2, across, across), _WEIGHT, is_round)]
        strokes += [Stroke(Box(x - chord(level) / 2, level, chord(level), 0), _WEIGHT) for level in rules]
        room = y + across * 0.42 - rules[-1]
        size = min(across * 0.17, room / 2.9)
        kind = "料金別納" if design.postage in ("betsunou", "料金別納") else "料金後納"
        runs = centred(self._office.fill(cells), rules[0] - across * 0.125, across * 0.135)
        runs += centred(kind, rules[-1] + room * 0.28, size) + centred(
            "郵　便", rules[-1] + room * 0.66, size
        )
        return Drawing(runs, strokes, findings=findings)


class BoxedWords:
    """Each word in its own frame, one after the other along the box. Horizontal ones stand at its end, or `centred`."""

    def __init__(
        self,
        words: Sequence[str],
        box: Box,
        typeface: Typeface,
        size: float,
        ink: Ink,
        *,
        centred: bool = False,
    ) -> None:
        self._words, self._align = [Template(word) for word in words], 0.5 if centred else 1
        self.box, self.columns = (
            box,
            tuple(dict.fromkeys(one for word in self._words for one in word.columns)),
        )
        self._track = Track(box.grown(-_WEIGHT), box.height > box.width, _FLOOR, 1)
        self._typeface, self._size, self._ink = typeface, size, ink

    def draw(self, cells: Cells) -> Drawing:
        track, vertical = self._track, self._track.vertical
        words = [text for word in self._words if (text := word.fill(cells)).strip()]
        lines = [self._typeface.line(word, vertical) for word in words]
        lengths = [line.advance / EM + line.gaps * _SPACING + 2 * _PADDING for line in lines]
        total = sum(lengths) + _BETWEEN * (len(lines) - 1)
        depth = 1 + 1.5 * _PADDING
        em = min(self._size * PT, track.length / max(total, 1), track.depth / depth)
        if em < _FLOOR * PT:
            return Drawing(findings=[Finding("text_too_long", " ".join(words)[:200])])
        runs: list[Run] = []
        strokes = []
        along = 0 if vertical else (track.length - total * em) * self._align
        for line, length in zip(lines, lengths, strict=True):
            pen = track.pen(
                along + _PADDING * em, track.depth / 2, em / PT, spacing=_SPACING if line.gaps else 0
            )
            runs += hang(line, pen)
            if vertical:
                frame = Box(pen.x - depth * em / 2, pen.y - _PADDING * em, depth * em, length * em)
            else:
                frame = Box(pen.x - _PADDING * em, pen.y - depth * em / 2, length * em, depth * em)
            strokes.append(Stroke(frame, _WEIGHT))
            along += (length + _BETWEEN) * em
        return Drawing(runs, strokes, self._ink, findings=[one for line in lines for one in line.findings])


class CardHeading:
    """郵便はがき, spaced out in the middle of its box."""

    columns = ()

    def __init__(self, text: str, box: Box, typeface: Typeface) -> None:
        self._text, self.box, self._typeface = text, box, typeface

    def draw(self, cells: Cells) -> Drawing:
        track = Track(self.box, self.box.height > self.box.width, _FLOOR, 1)
        line = self._typeface.line(self._text, track.vertical)
        length = line.advance / EM + line.gaps * _HEADING_SPACING
        em = min(track.depth * 0.85, track.length / length)
        if em < _FLOOR * PT:
            return Drawing(findings=[Finding("text_too_long", self._text)])
        spacing = _HEADING_SPACING if line.gaps else 0
        pen = track.pen((track.length - length * em) / 2, track.depth / 2, em / PT, spacing=spacing)
        return Drawing(hang(line, pen), findings=line.findings)


class CodeFramePart:
    """The seven red boxes, for stock that comes without them."""

    columns = ()

    def __init__(self, boxes: Sequence[Box]) -> None:
        self._boxes, self.box = boxes, reduce(Box.joined, boxes)

    def draw(self, cells: Cells) -> Drawing:
        return Drawing(strokes=outline(self._boxes), ink="red")
