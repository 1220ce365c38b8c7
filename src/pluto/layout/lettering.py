"""The fonts of a job, ready to set text in either direction."""

from functools import cached_property

from pluto.findings import Level, UsageError
from pluto.fonts import load_chain
from pluto.layout.design import Design
from pluto.layout.lines import Line, Setter
from pluto.layout.spelling import Kind, Speller


class Lettering:
    def __init__(self, design: Design) -> None:
        self.chain = load_chain(design.font, design.font_file, design.font_index, design.fallback_fonts)
        self._spellers = {vertical: Speller(design, vertical) for vertical in (False, True)}
        self._horizontal = Setter(self.chain, vertical=False)

    def speller(self, vertical: bool) -> Speller:
        return self._spellers[vertical]

    def setter(self, vertical: bool) -> Setter:
        return self._vertical if vertical else self._horizontal

    def line(self, text: str, vertical: bool = False, kind: Kind = "name") -> Line:
        return self.setter(vertical).line(self._spellers[vertical].spell(text, kind))

    def fixed_line(self, text: str, vertical: bool = False, kind: Kind = "name") -> Line:
        """Text of the design itself. It stands on every piece, so a wrong character stops the job."""
        line = self.line(text, vertical, kind)
        for finding in line.findings:
            if finding.level >= Level.ERROR or finding.code == "variant_unsupported":
                raise UsageError("design_glyph_missing", character=finding.found)
        return line

    @cached_property
    def _vertical(self) -> Setter:
        return Setter(self.chain, vertical=True)
