"""Puts pieces together on a sheet, and records in each file how, so that a reprint can take them apart."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

from pluto.layout.geometry import PT, Box
from pluto.layout.piece import Drawing, Side
from pluto.layout.sheets.impose import Imposition
from pluto.pdf.content import BLACKS, origin
from pluto.pdf.drawings import drawn

RECORD_KEY = "/PlutoPieces"
_BEGIN, _END = b"%piece\n", b"%end\n"


class Sheet(Struct, frozen=True):
    """All that the pages of a job have in common."""

    imposition: Imposition
    offset: tuple[float, float] = (0, 0)
    black: Literal["cmyk", "gray"] = "cmyk"
    rotate: int = 0
    back_offset: tuple[float, float] = (0, 0)
    pdfx: bool = False

    def boxes(self, side: Side) -> dict[str, list[float]]:
        """A page's boxes for a press, in points: none unless it has a bleed or is PDF/X. They move with the pieces."""
        imposition = self.imposition
        if not (imposition.trimmed or self.pdfx):
            return {}
        media = trim = Box(0, 0, *imposition.size)
        if imposition.trimmed or imposition.stacked:
            offset = self.offset if side == "front" else self.back_offset
            trim = imposition.cells[0].joined(imposition.cells[-1]).moved(*offset)
        named = {"/MediaBox": media, "/BleedBox": trim.grown(imposition.bleed), "/TrimBox": trim}
        return {
            name: [
                round(edge / PT, 3)
                for edge in (on.left, media.height - on.bottom, on.right, media.height - on.top)
            ]
            for name, box in named.items()
            for on in [box.within(media)]
        }


class Record(Struct, frozen=True):
    """A file's running numbers, in the order of its pieces; 0 stands for a slip."""

    format: Literal[1, 2]  # in 1, all pieces have the same back
    sheet: Sheet
    first_file: bool
    numbers: list[int]
    sides: tuple[Side, ...] = ()  # the pages of each sheet

    @property
    def page_sides(self) -> tuple[Side, ...]:
        return self.sides or (("front", "back") if self.sheet.imposition.duplex else ("front",))


class Assembler:
    """Makes the content of a page from that of its pieces, and takes it apart again."""

    def __init__(self, sheet: Sheet) -> None:
        imposition, height = sheet.imposition, sheet.imposition.size[1]

        def origins(cells: Iterable[Box], right: float, down: float) -> list[bytes]:
            return [origin(cell.left + right, cell.top + down, height).encode() for cell in cells]

        self._origins = {
            "front": origins(imposition.cells, *sheet.offset),
            "back": origins(map(imposition.behind, imposition.cells), *sheet.back_offset),
        }
        black, marks = BLACKS[sheet.black].encode(), drawn(Drawing(strokes=imposition.marks()))
        front, back = (
            f"q\n{origin(*offset, height)}{marks}Q\n".encode() if marks else b""
            for offset in (sheet.offset, sheet.back_offset)
        )
        self._starts = {"front": black + front, "back": black + back * imposition.trimmed}
        self._one_up = len(imposition.cells) == 1
        # With one piece on a page, this and the piece are all of its front.
        self.opening = self._starts["front"] + self._origins["front"][0]

    def page(self, side: Side, pieces: Mapping[int, bytes]) -> bytes:
        """`pieces` holds the content of each cell that has one."""
        origins = self._origins[side]
        if self._one_up:
            return self._starts[side] + origins[0] + pieces[0]
        placed = [b"q\n%b%b%b%bQ\n" % (origins[cell], _BEGIN, pieces[cell], _END) for cell in sorted(pieces)]
        return b"".join([self._starts[side], *placed])

    def pieces(self, side: Side, page: bytes) -> list[bytes]:
        """What `page` was given, by cell."""
        if self._one_up:
            return [page.removeprefix(self._starts[side] + self._origins[side][0])]
        return [part.partition(_END)[0] for part in page.split(_BEGIN)[1:]]
