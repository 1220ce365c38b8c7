"""What goes into layout (an `Addressee`) and what comes out (a `Piece`). A piece is plain data, and knows no PDF."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from pluto.findings import Finding
from pluto.layout.barcode import Gauge
from pluto.layout.geometry import Box

Side = Literal["front", "back"]
Ink = Literal["black", "red", "blue"] | tuple[float, ...]  # or RGB, or CMYK, each from 0 to 1


class Addressee(Struct, frozen=True, gc=False):
    """One recipient, as the list spells it. `lot_start` is where the place name ends in `line1`.

    `cells` has the row's cell for each of the composer's `columns`, or None where the list has no such column.
    """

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
    cells: tuple[str | None, ...] = ()
    breaks: tuple[str, ...] = ()  # a new line starts at each of these texts


class Pen(Struct, eq=False, gc=False):
    """Where a run of glyphs starts, on its centre line, and how it is set. Many pieces share one pen.

    `wide` and `tall` scale the glyphs, `spacing` is in ems, and `turned` lays horizontal glyphs down the page.
    """

    x: float
    y: float
    size: float
    vertical: bool = False
    wide: float = 1
    tall: float = 1
    spacing: float = 0
    turned: bool = False
    gaps: tuple[int, ...] = ()  # after each glyph but the last, in thousandths of an em
    role: str = ""  # which of the recipient's lines it sets
    font: int = 0  # which of the design's fonts
    face: int = 0  # this and `text` are those of a `Glyph`
    text: str = ""

    @property
    def apparent_size(self) -> float:
        return self.size * min(self.wide, self.tall)


# A glyph is its number, as four hex digits. For a pen with `gaps` the glyphs stand apart, and otherwise joined.
Run = tuple[Pen, bytes | tuple[bytes, ...]]


class Stroke(NamedTuple):
    """The outline of a box, or of the ellipse in it. A box without width or height is a rule."""

    box: Box
    weight: float = 0.2
    round: bool = False


class Picture(NamedTuple):
    """A page of a PDF, or an image, stretched over `box`. Only what lies in `clip` shows."""

    name: str
    template: str  # from which a row's cells made the name
    page: int
    box: Box
    clip: Box


class Modules(NamedTuple):
    """The squares or bars of a code, which fill `box`: row after row of `columns` bytes, 0 where it is dark.

    `clear` is the box with its quiet zone, in which nothing shows through.
    """

    box: Box
    columns: int
    cells: bytes
    clear: Box


class Drawing(Struct, frozen=True, eq=False):
    """One part of a piece, in one ink. Pieces on which it looks the same share the object."""

    runs: Sequence[Run] = ()
    strokes: Sequence[Stroke] = ()
    ink: Ink = "black"
    picture: Picture | None = None
    modules: Modules | None = None
    findings: Sequence[Finding] = ()
    role: str = ""
    side: Side = "front"
    box: Box | None = None  # None if the part is not on this piece


class Placement(NamedTuple):
    side: Side
    box: Box


class Piece(Struct, gc=False):
    """One card, envelope or label. The drawings lie over each other in their order, and the recipient over them."""

    runs: Sequence[Run]  # the recipient, with the postal code
    bars: tuple[Pen, bytes] | None  # the customer barcode, with a letter for each symbol
    drawings: Sequence[Drawing]  # one for each of the composer's parts
    findings: tuple[Finding, ...]
    smallest: float  # the recipient's smallest type, in points
    extent: Callable[[Run], Box]  # the box around a run's glyphs
    gauge: Gauge | None  # of the bars

    def placements(self) -> dict[str, Placement]:
        """Where each part lies, by its role: `name`, `line1`, `sender`, `element 2` and so on."""
        found = {one.role: Placement(one.side, one.box) for one in self.drawings if one.box}
        for run in self.runs:
            role, box = run[0].role, self.extent(run)
            found[role] = Placement("front", box.joined(found[role].box) if role in found else box)
        if bars := self.bars_box():
            found["barcode"] = Placement("front", bars)
        return found

    def bars_box(self) -> Box | None:
        if not (self.bars and self.gauge):
            return None
        pen, length, height = self.bars[0], self.gauge.length, self.gauge.height
        if pen.turned:
            return Box(pen.x - height / 2, pen.y, height, length)
        return Box(pen.x, pen.y - height / 2, length, height)
