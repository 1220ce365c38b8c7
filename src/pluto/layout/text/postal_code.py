"""Sets a postal code in its seven boxes."""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

from msgspec.structs import replace

from pluto.fonts import EM
from pluto.layout.geometry import PT, Box
from pluto.layout.piece import Pen, Run, Stroke
from pluto.layout.text.lines import Setter, hang
from pluto.text import fold_width

_CODE = re.compile("[0-9]{3}-[0-9]{4}")
_FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
_DIGIT_CENTRE = 0.015  # ems by which the middle of a digit lies below that of a kanji


def digits_of(code: str) -> str:
    """The seven digits of a code, however it is typed; empty if it is not one."""
    if _CODE.fullmatch(code):
        return code[:3] + code[4:]
    digits = re.sub(r"[\s〒‐-―−ー-]", "", fold_width(code))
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

    def __init__(self, boxes: Sequence[Box], setter: Setter, role: str = "code") -> None:
        size = min(boxes[0].height * 0.76, boxes[0].width * 1.1) / PT
        y = boxes[0].centre[1] - _DIGIT_CENTRE * size * PT
        self._lines = {digit: setter.line(digit) for digit in "0123456789"}
        self.findings = tuple(
            dict.fromkeys(found for line in self._lines.values() for found in line.findings)
        )
        self._em = size * PT
        self._pens = [
            {
                digit: Pen(box.centre[0] - line.advance / EM * self._em / 2, y, size, role=role)
                for digit, line in self._lines.items()
            }
            for box in boxes
        ]
        self._with_gaps = cache(lambda pen, gaps: replace(pen, gaps=gaps))
        # The two halves of a code, as they have been seen: there are at most 11,000.
        self._heads: dict[str, Run] = {}
        self._tails: dict[str, Run] = {}

    def runs(self, code: str) -> list[Run]:
        """For `123-4567`."""
        try:
            return [self._heads[code[:4]], self._tails[code[4:]]]
        except KeyError:
            digits = digits_of(code)
        if not (digits and all(line.glyphs for line in self._lines.values())):
            return [
                run
                for box, digit in enumerate(digits)
                for run in hang(self._lines[digit], self._pens[box][digit])
            ]
        head, tail = f"{digits[:3]}-", digits[3:]
        self._heads[head] = self._heads.get(head) or self._half(digits[:3], 0)
        self._tails[tail] = self._tails.get(tail) or self._half(tail, 3)
        return [self._heads[head], self._tails[tail]]

    def _half(self, digits: str, first: int) -> Run:
        placed = [(self._pens[box][digit], self._lines[digit]) for box, digit in enumerate(digits, first)]
        gaps = [
            round((following.x - pen.x) / self._em * EM) - line.advance
            for (pen, line), (following, _) in pairwise(placed)
        ]
        return self._with_gaps(placed[0][0], tuple(gaps)), tuple([line.glyphs for _, line in placed])
