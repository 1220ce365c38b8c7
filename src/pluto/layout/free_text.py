"""Sets the design's free text, with each row's cells in its `{column}` fields."""

import re
from collections.abc import Sequence

from pluto.findings import Finding, UsageError
from pluto.layout.block import Entry, set_block
from pluto.layout.design import Design
from pluto.layout.fit import Track
from pluto.layout.geometry import Box
from pluto.layout.lettering import Lettering
from pluto.layout.piece import Run

_FIELD = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
_FLOOR = 5.0
_LONGEST = 4000


class FreeText:
    def __init__(self, design: Design, box: Box, lettering: Lettering, vertical: bool) -> None:
        self._template, self._size = design.text.replace("\\n", "\n"), design.text_size
        self._lettering = lettering
        self._track = Track(box, vertical and box.height > box.width, _FLOOR, design.min_condense)
        if re.search("[{}]", _FIELD.sub("", self._template)):
            raise UsageError("text_braces", text=design.text)
        self.fields = tuple(dict.fromkeys(name.strip() for name in _FIELD.findall(self._template) if name))
        bare = self._filled([""] * len(self.fields))
        lettering.fixed_line(bare, self._track.vertical)
        if any(finding.code == "text_too_long" for finding in self.set([""] * len(self.fields))[1]):
            raise UsageError("part_too_long", part="text", paper=design.paper)

    def set(self, cells: Sequence[str]) -> tuple[list[Run], list[Finding]]:
        text = self._filled(cells)
        if len(text) <= _LONGEST:
            lines = [self._lettering.line(line, self._track.vertical) for line in text.splitlines()]
            runs = set_block(self._track, [Entry(line, self._size) for line in lines])
            if runs is not None:
                return runs, [finding for line in lines for finding in line.findings]
        return [], [Finding("text_too_long", text[:200])]

    def _filled(self, cells: Sequence[str]) -> str:
        values = dict(zip(self.fields, cells, strict=False))
        return _FIELD.sub(
            lambda field: values.get(field[1].strip(), "") if field[1] else field[0][0], self._template
        )
