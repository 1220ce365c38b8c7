"""Joins a list's address columns into one text."""

from collections.abc import Iterable

from pluto.findings import Finding
from pluto.text import compile_late

_UNITS = "都道府県郡市区町村"
_DIGIT = compile_late(r"\d")
_LONGEST_REPEAT = 24


def join_columns(cells: Iterable[str]) -> tuple[str, tuple[Finding, ...]]:
    """The cells as one text, without repeats. A line break stands where one must not run into the next."""
    text = ""
    findings: tuple[Finding, ...] = ()
    for cell in cells:
        cell = cell.strip()
        if not (text and cell):
            text = text or cell
        elif len(cell) > 3 and not cell.isascii() and text.endswith(cell) and _DIGIT.search(cell):
            findings += (Finding("place_repeated", f"{text} {cell}", text),)
        elif cell[:2] in text and (repeated := _repeated(text, cell)):
            findings += (Finding("place_repeated", text + cell, text + cell[repeated:]),)
            text += cell[repeated:]
        elif _DIGIT.search(text) and not (cell.startswith(text) and not cell[len(text) :][:1].isdecimal()):
            text = f"{text}\n{cell}"
        elif cell.startswith(text):
            findings += (Finding("place_repeated", text + cell, cell),)
            text = cell
        elif text[-1] in _UNITS or cell[0].isdecimal():
            text += cell
        else:
            text = f"{text}\n{cell}"
    return text, findings


def _repeated(text: str, cell: str) -> int:
    """The length of the whole units that end `text` and also begin `cell`."""
    for length in range(min(len(text) - 1, len(cell), _LONGEST_REPEAT), 1, -1):
        if not text.endswith(cell[:length]):
            continue
        before = text[-length - 1]
        # A town or a 丁目 counts only before its lot: 若林 and 若林ハイツ are two things.
        lot_follows = _DIGIT.match(cell, length)
        if text.endswith("丁目"):
            if lot_follows and length > 2 and not (before.isnumeric() and cell[0].isnumeric()):
                return length
        elif before in _UNITS and not _DIGIT.search(text) and (text[-1] in _UNITS or lot_follows):
            return length
    return 0
