"""Sets a postal code in its seven boxes."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import replace

from pluto.fonts import EM
from pluto.layout.geometry import PT, Box
from pluto.layout.lines import Setter, hang
from pluto.layout.piece import Pen, Run, Stroke

_FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
_DIGIT_CENTRE = 0.015  # ems by which the middle of a digit lies below that of a kanji


def digits_of(code: str) -> str:
    """The seven digits of a code, however it is typed; empty if it is not one."""
    digits = re.sub(r"[\s〒‐-―−ー-]", "", unicodedata.normalize("NFKC", code))
    return digits if re.fullmatch("[0-9]{7}", digits) else ""


def as_line(digits: str) -> str:
    """Without boxes, Japan Post asks for full-width digits and a hyphen, and no 〒."""
    return f"{digits[:3]}－{digits[3:]}".translate(_FULL_WIDTH)


def outline(boxes: Sequence[Box], heavy: float = 0.5, light: float = 0.3) -> list[Stroke]:
    """The frame itself. Its measures hold inside the lines."""
    weights = [heavy] * 3 + [light] * 4
    hyphen = Box(
        boxes[2].right + heavy, boxes[2].centre[1], boxes[3].left - boxes[2].right - heavy - light, 0
    )
    sides = [Stroke(box.grown(weight / 2), weight) for box, weight in zip(boxes, weights, strict=True)]
    return [*sides, Stroke(hyphen, heavy)]


class CodeBoxes:
    """Centres each digit in its box."""

    def __init__(self, boxes: Sequence[Box], setter: Setter) -> None:
        self._size = size = min(boxes[0].height * 0.76, boxes[0].width * 1.1) / PT
        self._centres = [box.centre[0] for box in boxes]
        self._y = boxes[0].centre[1] - _DIGIT_CENTRE * size * PT
        self._lines = {digit: setter.line(digit) for digit in "0123456789"}
        self.findings = tuple(
            dict.fromkeys(found for line in self._lines.values() for found in line.findings)
        )
        self._codes = {ord(digit): line.spans[0].codes for digit, line in self._lines.items() if line.spans}
        self._groups = self._even_groups()

    def runs(self, code: str) -> list[Run]:
        """For `123-4567`."""
        if self._groups and len(code) == 8 and code[3] == "-":
            codes = code.translate(self._codes)
            if len(codes) == 29:
                return [(self._groups[0], codes[:12]), (self._groups[1], codes[13:])]
        digits = digits_of(code)
        return [
            run for box, digit in enumerate(digits) for run in hang(self._lines[digit], self._pen(box, digit))
        ]

    def _pen(self, box: int, digit: str) -> Pen:
        return Pen(
            self._centres[box] - self._lines[digit].advance / EM * self._size * PT / 2, self._y, self._size
        )

    def _even_groups(self) -> tuple[Pen, ...]:
        """Where digits are equally wide and boxes evenly spaced, two pens do for all codes."""
        if self.findings or len({line.advance for line in self._lines.values()}) > 1:
            return ()
        pens = []
        for first, last in ((0, 2), (3, 6)):
            pitches = [self._centres[box + 1] - self._centres[box] for box in range(first, last)]
            if max(pitches) - min(pitches) > 0.001:
                return ()
            spacing = pitches[0] / (self._size * PT) - self._lines["0"].advance / EM
            pens.append(replace(self._pen(first, "0"), spacing=spacing))
        return tuple(pens)
