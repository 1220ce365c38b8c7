"""Puts pieces on sheets: one to a page, labels row by row, or several up in cut-and-stack order."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pluto.findings import UsageError
from pluto.layout.design import Design
from pluto.layout.geometry import Box
from pluto.layout.paper.places import Places
from pluto.layout.piece import Stroke
from pluto.layout.sheets.trim_marks import LENGTH, trim_marks
from pluto.text import fold

SHEETS = {"a4": (210.0, 297.0), "b4": (257.0, 364.0), "a3": (297.0, 420.0), "sra3": (320.0, 450.0)}
_MARK_GAP, _MARK_LENGTH, _MARK_WEIGHT = 3.0, 5.0, 0.1
_BLEED = 3.0
_BEYOND_MARKS = 2.0


class Imposition(NamedTuple):
    """`skipped` cells of the job's first sheet stay empty. `bleed` is how far artwork may leave a cell.

    A `trimmed` sheet is for a press: it has Japanese trim marks, and says where it is cut.
    """

    size: tuple[float, float]
    cells: tuple[Box, ...]
    duplex: bool = False
    skipped: int = 0
    stacked: bool = False
    crop_marks: bool = False
    bleed: float = 0
    trimmed: bool = False

    @property
    def sides(self) -> int:
        return 2 if self.duplex else 1

    def capacity(self, pages: int, first_file: bool) -> int:
        """How many pieces go on at most so many pages, but on at least one sheet."""
        return max(1, pages // self.sides) * len(self.cells) - self.skipped * first_file

    def sheets(self, count: int, first_file: bool) -> int:
        return -(-(count + self.skipped * first_file) // len(self.cells))

    def pages(self, count: int, first_file: bool) -> Sequence[int]:
        """The page of each piece's front, from 1."""
        if len(self.cells) == 1:
            return range(1, count * self.sides + 1, self.sides)
        return [sheet * self.sides + 1 for sheet, _ in self.positions(count, first_file)]

    def positions(self, count: int, first_file: bool) -> list[tuple[int, int]]:
        """The sheet and the cell of each piece. Stacked, each cell's pile carries on from the one before."""
        if self.stacked:
            sheets = self.sheets(count, first_file)
            return [(index % sheets, index // sheets) for index in range(count)]
        skipped = self.skipped * first_file
        return [divmod(index, len(self.cells)) for index in range(skipped, skipped + count)]

    def behind(self, cell: Box) -> Box:
        """The same cell when the sheet is turned over from left to right."""
        return cell._replace(left=self.size[0] - cell.right)

    def marks(self) -> list[Stroke]:
        """Crop marks in the margin, in line with every cut."""
        if not self.crop_marks:
            return []
        if self.trimmed:
            return trim_marks(self.cells, self.bleed)
        first, last = self.cells[0], self.cells[-1]
        xs = sorted({round(x, 3) for cell in self.cells for x in (cell.left, cell.right)})
        ys = sorted({round(y, 3) for cell in self.cells for y in (cell.top, cell.bottom)})
        reach = _MARK_GAP + _MARK_LENGTH
        rules = [Box(x, y, 0, _MARK_LENGTH) for x in xs for y in (first.top - reach, last.bottom + _MARK_GAP)]
        rules += [
            Box(x, y, _MARK_LENGTH, 0) for y in ys for x in (first.left - reach, last.right + _MARK_GAP)
        ]
        return [Stroke(rule, _MARK_WEIGHT) for rule in rules]


def impose(design: Design, places: Places) -> Imposition:
    page, labels = places.page, places.paper.labels
    duplex = design.has_back and design.backs == "duplex"
    if labels:
        if design.has_back or design.n_up > 1 or design.press_sheet:
            raise UsageError("labels_imposed", paper=design.paper)
        if design.bleed:
            raise UsageError("bleed_on_labels", paper=design.paper)
        cells = _grid(page.moved(*labels.first), labels.grid, labels.pitch)
        if design.start_position > len(cells):
            raise UsageError("start_position_invalid", paper=design.paper, count=len(cells))
        apart = labels.pitch[0] >= page.width and labels.pitch[1] >= page.height
        if not apart or not Box(0, 0, *labels.sheet).grown(0.1).holds(cells[-1]):
            raise UsageError("labels_off_sheet", paper=design.paper)
        return Imposition(labels.sheet, cells, skipped=design.start_position - 1)
    if design.start_position > 1:
        raise UsageError("start_position_invalid", paper=design.paper, count=1)
    bleed, marks = design.bleed, design.crop_marks
    if design.n_up == 1 and not design.press_sheet:
        margin = bleed + (LENGTH + _BEYOND_MARKS) * marks if bleed else 0
        size, cell = page.grown(margin)[2:], page.moved(margin, margin)
        return Imposition(
            size, (cell,), duplex, crop_marks=marks and bleed > 0, bleed=bleed, trimmed=bleed > 0
        )
    gutter = design.gutter if "gutter" in design.model_fields_set else 2 * bleed
    if gutter < 2 * bleed and design.n_up > 1:
        raise UsageError("gutter_under_bleed", gutter=f"{gutter:g}", least=f"{2 * bleed:g}")
    size, cells = _several_up(design, page, gutter)
    reach = bleed or (_BLEED if design.n_up == 1 else min(_BLEED, gutter / 2))
    return Imposition(size, cells, duplex, stacked=True, crop_marks=marks, bleed=reach, trimmed=bleed > 0)


def _several_up(design: Design, page: Box, gutter: float) -> tuple[tuple[float, float], tuple[Box, ...]]:
    """The first sheet that has room, upright or not. One that the user names may be too tight for marks."""
    pitch = (page.width + gutter, page.height + gutter)
    ample = design.bleed + LENGTH if design.bleed else _MARK_GAP + _MARK_LENGTH
    least = design.bleed
    if design.crop_marks and not design.press_sheet:
        least = ample if design.bleed else _MARK_GAP + 2
    grids = [
        (across, design.n_up // across) for across in range(1, design.n_up + 1) if design.n_up % across == 0
    ]
    for size in [_sheet(design.press_sheet)] if design.press_sheet else SHEETS.values():
        choices = []
        for width, height in (size, size[::-1]):
            for across, down in grids:
                left = (width - across * pitch[0] + gutter) / 2
                top = (height - down * pitch[1] + gutter) / 2
                choices.append((min(left, top, ample), (width, height), (left, top), (across, down)))
        margin, turned, corner, grid = max(choices, key=lambda choice: choice[0])
        if margin >= least:
            return turned, _grid(page.moved(*corner), grid, pitch)
    raise UsageError(
        "sheet_too_small", count=design.n_up, paper=design.paper, sheet=design.press_sheet or "sra3"
    )


def _sheet(name: str) -> tuple[float, float]:
    if fold(name) in SHEETS:
        return SHEETS[fold(name)]
    if size := re.fullmatch(r"([0-9]{2,4}(?:\.[0-9]+)?) ?[x×] ?([0-9]{2,4}(?:\.[0-9]+)?)", fold(name)):
        return float(size[1]), float(size[2])
    raise UsageError("sheet_unknown", sheet=name, names=", ".join(SHEETS))


def _grid(first: Box, grid: tuple[int, int], pitch: tuple[float, float]) -> tuple[Box, ...]:
    return tuple(first.moved(x * pitch[0], y * pitch[1]) for y in range(grid[1]) for x in range(grid[0]))
