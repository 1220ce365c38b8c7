"""What a part is, and how a composer draws one for its rows."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Protocol

from msgspec.structs import replace

from pluto.findings import Finding, Level, UsageError
from pluto.layout.geometry import Box
from pluto.layout.piece import Drawing, Side
from pluto.layout.template import Cells
from pluto.text import SPREADSHEET_ERROR, fold

_CACHED = 512  # distinct values of one part
_ANY = "*"
_is_damaged = re.compile(rf"{SPREADSHEET_ERROR}#*|\d(?:\.\d+)?E\+\d\d").fullmatch  # #N/A, 4.9E+12
_TEXT_FAULTS = ("text_too_long", "glyph_missing", "variant_unsupported")


class Part(Protocol):
    """One thing on a piece besides its recipient. With no `columns` it looks the same on every piece."""

    @property
    def box(self) -> Box: ...

    @property
    def columns(self) -> tuple[str, ...]: ...

    def draw(self, cells: Cells) -> Drawing:
        """The part for a row that has these cells. What is wrong goes into the drawing's findings."""


class PlacedPart:
    """A part with its role and side. It is drawn once for the job, or once for each distinct value of its columns.

    `when` keeps it to the rows that have one of the values in each column. With `strict`, all its columns must be
    in the list. Raises `UsageError` if it is wrong whatever the rows hold.
    """

    def __init__(
        self,
        part: Part,
        role: str,
        paper: str,
        side: Side = "front",
        when: Mapping[str, Sequence[str]] | None = None,
        *,
        strict: bool = False,
    ) -> None:
        self._part, self.role, self.side, self.box = part, role, side, part.box
        self._when = {column: frozenset(map(fold, values)) for column, values in (when or {}).items()}
        self.columns = tuple(dict.fromkeys((*part.columns, *self._when)))
        self.required = self.columns if strict else ()
        self._absent = Drawing(role=role, side=side)
        self._drawn = lru_cache(_CACHED)(self._draw)
        # With every cell blank, what is left is the design's own.
        self.bare = self._drawn(("",) * len(part.columns))
        for finding in self.bare.findings:
            if finding.code in _TEXT_FAULTS or (finding.level >= Level.ERROR and not part.columns):
                raise _design_fault(finding, role, paper)

    def draw(self, cells: Cells) -> Drawing:
        for column in self.required:
            if cells[column] is None:
                return replace(self._absent, findings=(Finding("field_absent", column),))
        for column, values in self._when.items():
            cell = fold(cells[column] or "")
            if cell not in values and not (cell and _ANY in values):
                return self._absent
        return self._drawn(tuple([cells[column] for column in self._part.columns]))

    def _draw(self, values: tuple[str | None, ...]) -> Drawing:
        for cell in values:
            if cell and _is_damaged(cell):
                return replace(self._absent, findings=(Finding("field_damaged", cell),))
        drawing = self._part.draw(dict(zip(self._part.columns, values, strict=True)))
        return replace(drawing, role=self.role, side=self.side, box=drawing.box or self.box)


def _design_fault(finding: Finding, part: str, paper: str) -> UsageError:
    match finding.code:
        case "text_too_long":
            return UsageError("part_too_long", part=part, paper=paper)
        case "glyph_missing" | "variant_unsupported":
            return UsageError("design_glyph_missing", part=part, character=finding.found)
        case "sender_code_unusable":
            return UsageError("sender_code_invalid", part=part, code=finding.found)
    cause_ja, cause_en = finding.message("ja"), finding.message("en")
    return UsageError("part_unusable", part=part, cause_ja=cause_ja, cause_en=cause_en)
