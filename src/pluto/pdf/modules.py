"""Draws a QR code or a barcode as one path of rectangles, which leaves no seams between its modules."""

import re
from functools import lru_cache

from pluto.layout.geometry import PT
from pluto.layout.piece import Modules
from pluto.pdf.content import number, rectangle

_DARK = re.compile(b"\x00+")


class _Rectangles(dict[tuple[int, int], str]):
    """The operator for each run of dark modules, by its span in rows of `stride` bytes."""

    def __init__(self, stride: int) -> None:
        self._stride = stride

    def __missing__(self, span: tuple[int, int]) -> str:
        (y, x), length = divmod(span[0], self._stride), span[1] - span[0]
        self[span] = f"{x} {y} {length} 1 re\n" if self._stride > 2 else f"0 {span[0]} 1 {length} re\n"
        return self[span]


_rectangles = lru_cache(8)(_Rectangles)


def filled(modules: Modules) -> str:
    """Its quiet zone is knocked out of whatever lies under it."""
    box, columns, cells, clear = modules
    rows = len(cells) // columns
    if columns > 1:  # a light module after each row keeps runs from going round the corner
        cells = b"\xff".join([cells[start : start + columns] for start in range(0, len(cells), columns)])
    path = "".join(map(_rectangles(columns + 1).__getitem__, map(re.Match.span, _DARK.finditer(cells))))
    scale = f"{number(box.width / columns / PT, 5)} 0 0 -{number(box.height / rows / PT, 5)}"
    return (
        f"q 1 g {rectangle(clear)} f Q\n{scale} {number(box.left / PT)} {number(-box.top / PT)} cm\n{path}f\n"
    )
