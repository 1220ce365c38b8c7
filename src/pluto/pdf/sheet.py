"""Puts pieces together on a sheet, and records in each file how, so that a reprint can take them apart."""

from collections.abc import Iterable, Mapping
from typing import Literal

from msgspec import Struct

from pluto.layout.impose import Imposition
from pluto.layout.piece import Drawing
from pluto.pdf.content import BLACKS, drawn, origin

RECORD_KEY = "/PlutoPieces"
FIXED, BACK = b"/F Do\n", b"/K Do\n"
_BEGIN, _END = b"%piece\n", b"%end\n"


class Sheet(Struct, frozen=True):
    """All that the pages of a job have in common."""

    imposition: Imposition
    offset: tuple[float, float] = (0, 0)
    black: Literal["cmyk", "gray"] = "cmyk"
    rotate: int = 0


class Record(Struct, frozen=True):
    """A file's running numbers, in the order of its pieces; 0 stands for a slip."""

    format: Literal[1]
    sheet: Sheet
    first_file: bool
    numbers: list[int]


class Assembler:
    def __init__(self, sheet: Sheet) -> None:
        imposition, (right, down) = sheet.imposition, sheet.offset
        height = imposition.size[1]
        self._black = BLACKS[sheet.black].encode()
        self._fronts = [
            origin(cell.left + right, cell.top + down, height).encode() for cell in imposition.cells
        ]
        behind = map(imposition.behind, imposition.cells)
        self._backs = [origin(cell.left, cell.top, height).encode() for cell in behind]
        marks = drawn([Drawing(strokes=imposition.marks())])
        self._marks = f"q\n{origin(right, down, height)}{marks}Q\n".encode() if marks else b""
        # With one piece on a page, this and the piece are all of its content.
        self.opening = self._black + self._marks + self._fronts[0]

    def front(self, pieces: Mapping[int, bytes]) -> bytes:
        """`pieces` holds the content of each cell that has one."""
        placed = [
            b"q\n%b%b%b%bQ\n" % (self._fronts[cell], _BEGIN, piece, _END) for cell, piece in pieces.items()
        ]
        return b"".join([self._black, self._marks, *placed])

    def back(self, cells: Iterable[int]) -> bytes:
        return b"".join([b"q\n%b%bQ\n" % (self._backs[cell], BACK) for cell in cells])


def pieces_of(front: bytes) -> list[bytes]:
    """What `Assembler.front` was given, in its order."""
    return [part.partition(_END)[0] for part in front.split(_BEGIN)[1:]]
