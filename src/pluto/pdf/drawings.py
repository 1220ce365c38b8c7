"""The operators that draw a whole `Drawing`."""

from collections.abc import Callable

from pluto.layout.piece import Drawing, Ink, Picture
from pluto.pdf.content import number, stroked, text
from pluto.pdf.modules import filled

# The red of a code frame may hold neither black nor cyan.
_INKS = {"black": "", "red": "0 1 1 0 k 0 1 1 0 K\n", "blue": "1 .6 0 0 k 1 .6 0 0 K\n"}


def drawn(drawing: Drawing, shown: Callable[[Picture], str] | None = None) -> str:
    """`shown` draws a picture."""
    if drawing.picture and shown:
        return shown(drawing.picture)
    marks = "".join(map(stroked, drawing.strokes)) + (text(drawing.runs).decode() if drawing.runs else "")
    marks += filled(drawing.modules) if drawing.modules else ""
    return f"q\n{_ink(drawing.ink)}{marks}Q\n" if marks else ""


def _ink(ink: Ink) -> str:
    if isinstance(ink, str):
        return _INKS[ink]
    shares, operator = " ".join(number(share, 4) for share in ink), "rg" if len(ink) == 3 else "k"
    return f"{shares} {operator} {shares} {operator.upper()}\n"
