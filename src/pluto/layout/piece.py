"""What goes into layout, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from msgspec import Struct

from pluto.findings import Finding
from pluto.layout.geometry import Box

Ink = Literal["black", "red", "blue"]


class Addressee(Struct, frozen=True, gc=False):
    """One recipient, as the list spells it. `lot_start` is where the place name ends in `line1`."""

    postal_code: str = ""
    line1: str = ""
    line2: str = ""
    lot_start: int = 0
    company: str = ""
    department: str = ""
    title: str = ""
    name: str = ""
    honorific: str = ""
    joint: tuple[tuple[str, str], ...] = ()
    barcode: str = ""
    fields: tuple[str, ...] = ()


@dataclass(slots=True)
class Pen:
    """Where a run of glyphs starts, on its centre line, and how it is set. Many pieces share one pen.

    `wide` and `tall` scale the glyphs, `spacing` is in ems, and `turned` lays horizontal glyphs down the
    page. `face` and `text` are those of a `Glyph`. `memo` belongs to whoever draws with the pen.
    """

    x: float
    y: float
    size: float
    vertical: bool = False
    wide: float = 1
    tall: float = 1
    spacing: float = 0
    turned: bool = False
    face: int = 0
    text: str = ""
    memo: str = field(default="", compare=False, repr=False)

    @property
    def apparent_size(self) -> float:
        return self.size * min(self.wide, self.tall)


Run = tuple[Pen, str]  # four hex digits for each glyph; for a barcode, a letter for each symbol


def kern(gap: int, vertical: bool = False) -> str:
    """Between the codes of a run, a gap in thousandths of an em."""
    return f">{gap if vertical else -gap}<" if gap else ""


class Piece(Struct, gc=False):
    """All that differs from one recipient to the next. A slip carries none of the fixed parts."""

    runs: Sequence[Run]
    bars: Run | None = None
    findings: tuple[Finding, ...] = ()
    smallest: float = 0
    is_slip: bool = False


class Stroke(NamedTuple):
    """The outline of a box, or of the ellipse in it. A box without width or height is a rule."""

    box: Box
    weight: float = 0.2
    round: bool = False


class Drawing(NamedTuple):
    """Text and strokes in one ink."""

    runs: Sequence[Run] = ()
    strokes: Sequence[Stroke] = ()
    ink: Ink = "black"
