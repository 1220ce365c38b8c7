"""The operators that draw runs and strokes. The origin is the top left of a piece."""

from collections.abc import Sequence

from pluto.fonts import ASCENT, EM
from pluto.layout.geometry import PT, Box
from pluto.layout.piece import Pen, Run, Stroke

BLACKS = {"cmyk": "0 0 0 1 k 0 0 0 1 K\n", "gray": "0 g 0 G\n"}
_BASELINE = ASCENT / EM - 0.5  # ems from the centre line
_ARC = 0.5523  # the handles of a Bézier curve that draws a quarter circle
_MOST_PENS = 20_000


def number(value: float, places: int = 2) -> str:
    return f"{value:.{places}f}".rstrip("0").rstrip(".")


# For each pen that was seen lately, the operators of its runs, with `%b` for the glyphs.
_FORMATS: dict[Pen, bytes] = {}


def text(runs: Sequence[Run], bars: tuple[Pen, bytes] | None = None) -> bytes:
    shown = [b"BT\n"]
    for pen, glyphs in runs:
        shown.append((_FORMATS.get(pen) or _kept(pen, _text_format(pen))) % glyphs)
    if bars:
        pen, symbols = bars
        shown.append((_FORMATS.get(pen) or _kept(pen, _bars_format(pen))) % symbols)
    shown.append(b"ET\n")
    return b"".join(shown)


def _kept(pen: Pen, operators: str) -> bytes:
    if len(_FORMATS) >= _MOST_PENS:
        _FORMATS.clear()
    _FORMATS[pen] = encoded = operators.encode()
    return encoded


def origin(x: float, y: float, sheet_height: float) -> str:
    """Moves the origin to a point that is measured from the top left of the sheet."""
    return f"1 0 0 1 {number(x / PT, 3)} {number((sheet_height - y) / PT, 3)} cm\n"


def rectangle(box: Box) -> str:
    return " ".join(number(value / PT) for value in (box.left, -box.bottom, box.width, box.height)) + " re"


def _text_format(pen: Pen) -> str:
    """A glyph that does not say its own text has it in its font's name, until `Fonts` gives it a real one."""
    x, y, drop = pen.x / PT, -pen.y / PT, _BASELINE * pen.size * pen.tall
    wide, tall = number(pen.wide, 4), number(pen.tall, 4)
    if pen.turned:
        matrix = f"0 -{wide} {tall} 0 {number(x - drop)} {number(y)}"
    else:
        matrix = f"{wide} 0 0 {tall} {number(x)} {number(y if pen.vertical else y - drop)}"
    font = "V" if pen.vertical else "H"
    if pen.text:
        font = f"~{font}{pen.font}.{pen.face}~{pen.text.encode('utf-16-be').hex()}"
    elif pen.font:
        font += f"+{pen.font}"
    sign = -1 if pen.vertical else 1
    spacing = pen.spacing * pen.size * sign
    glyphs = "".join([f"%b>{-sign * gap}<" if gap else "%b" for gap in pen.gaps])
    return (
        f"/{font} {number(pen.size)} Tf {number(spacing) if spacing else 0} Tc {matrix} Tm[<{glyphs}%b>]TJ\n"
    )


def _bars_format(pen: Pen) -> str:
    matrix = "0 -1 1 0" if pen.turned else "1 0 0 1"
    return f"/B 10 Tf 0 Tc {matrix} {number(pen.x / PT)} {number(-pen.y / PT)} Tm(%b)Tj\n"


def stroked(stroke: Stroke) -> str:
    box = stroke.box
    left, top, right, bottom = box.left / PT, -box.top / PT, box.right / PT, -box.bottom / PT
    if stroke.round:
        x, y, a, b = (left + right) / 2, (top + bottom) / 2, (right - left) / 2, (top - bottom) / 2
        path = f"{_points(right, y)} m"
        for (dx, dy), (ex, ey) in (
            ((1, 0), (0, 1)),
            ((0, 1), (-1, 0)),
            ((-1, 0), (0, -1)),
            ((0, -1), (1, 0)),
        ):
            first = x + a * (dx + _ARC * ex), y + b * (dy + _ARC * ey)
            second = x + a * (ex + _ARC * dx), y + b * (ey + _ARC * dy)
            path += f" {_points(*first, *second, x + a * ex, y + b * ey)} c"
        path += " h"
    elif box.width and box.height:
        path = rectangle(box)
    else:
        path = f"{_points(left, top)} m {_points(right, bottom)} l"
    return f"{number(stroke.weight / PT)} w {path} S\n"


def _points(*values: float) -> str:
    return " ".join(map(number, values))
