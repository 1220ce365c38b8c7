"""Sets a plain table on A4 pages."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, zip_longest
from math import ceil

from pluto.fonts import EM
from pluto.layout.geometry import PT, Box
from pluto.layout.piece import Drawing, Run, Stroke
from pluto.layout.text.fit import Slot, Track
from pluto.layout.text.lettering import Typeface
from pluto.layout.text.lines import Line, hang
from pluto.layout.text.paragraphs import TextStyle, set_paragraphs

_AREA = Box(18, 18, 174, 261)
_TRACK = Track(_AREA, False, 5, 0)
_SIZE, _TITLE_SIZE = 9.5, 14
_NOTE = TextStyle(8.5, 1.6)
_ROW, _HEAD, _PADDING = 6.0, 12.0, 2.0
_ROWS = int((_AREA.height - _HEAD) / _ROW) - 2  # less the header and the page number


def set_table(
    typeface: Typeface, title: str, rows: Sequence[Sequence[str]], notes: Sequence[str] = ()
) -> Iterator[Drawing]:
    """A drawing for each page. The header is repeated, and columns of figures are aligned right.

    `notes` are paragraphs that follow the last row.
    """
    lines = [[typeface.line(cell) for cell in row] for row in rows] or [[]]
    columns = list(zip_longest(*lines, fillvalue=Line()))
    natural = [max(line.advance for line in column) / EM * _SIZE * PT + 2 * _PADDING for column in columns]
    widths = [width * _AREA.width / sum(natural) for width in natural]
    lefts = list(accumulate(widths, initial=0.0))
    figures = [
        all(cell.replace(",", "").replace(".", "").isdigit() for cell in column if cell)
        for column in zip_longest(*rows[1:])
    ] + [False] * len(columns)
    noted = [typeface.line(note).advance / EM * _NOTE.size * PT // (0.9 * _AREA.width) + 1 for note in notes]
    note_rows = min(ceil(sum(noted) * _NOTE.size * PT * _NOTE.leading / _ROW) + 1, _ROWS) if notes else 0
    starts = range(1, max(len(lines) + note_rows, 2), _ROWS)
    for page, start in enumerate(starts, 1):
        runs = _set(typeface.line(title), Slot(_TITLE_SIZE * PT / 2, 0, _AREA.width, _TITLE_SIZE))
        strokes = []
        for number, row in enumerate([lines[0], *lines[start : start + _ROWS]]):
            middle = _HEAD + _ROW * (number + 0.5)
            for line, left, width, right in zip(row, lefts, widths, figures, strict=False):
                padding = min(_PADDING, width / 4)
                runs += _set(line, Slot(middle, left + padding, width - 2 * padding, _SIZE, right))
            rule = Box(_AREA.left, _AREA.top + middle + _ROW / 2, _AREA.width, 0)
            strokes.append(Stroke(rule, 0.08 if number else 0.35))
        if notes and page == len(starts):
            top = rule.bottom + _ROW / 2
            track = Track(Box(_AREA.left, top, _AREA.width, _AREA.bottom - _ROW / 2 - top), False, 4, 1)
            done = set_paragraphs(track, typeface.scribe(False), _NOTE, "\n".join(notes))
            runs += done[0] if done else []
        runs += _set(typeface.line(f"{page} / {len(starts)}"), Slot(_AREA.height, 0, _AREA.width, _SIZE, 0.5))
        yield Drawing(runs, strokes)


def _set(line: Line, slot: Slot) -> list[Run]:
    pen = _TRACK.fit(slot, line.advance)
    return hang(line, pen) if pen else []
