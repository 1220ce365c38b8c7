"""Columns that say whether a row is printed."""

from collections.abc import Iterable
from functools import lru_cache

from pluto.findings import Finding
from pluto.mail.lists.mapping import Flag
from pluto.mail.lists.shapes import mostly
from pluto.mail.lists.words import NEVER, NO, NOTHING, YES
from pluto.text import fold

_ANSWERS = YES | NO | NEVER


def holds_answers(cells: list[str]) -> bool:
    """A column headed 印刷 may hold the dates of printing instead."""
    return not cells or mostly(cells, lambda cell: _answer(cell) in _ANSWERS)


def is_marked(cell: str) -> bool:
    """Whether the cell says anything but no."""
    return bool(answer := _answer(cell)) and answer not in NO | NOTHING


def settle_blank(flag: Flag, cells: Iterable[str]) -> None:
    """An empty cell is the opposite of the only mark that the column uses."""
    answers = {_answer(cell) for cell in set(cells)}
    if not flag.skips and answers & YES:
        flag.blank = "doubt" if answers & (NO | NEVER) else "skip"


def judge(flag: Flag, header: str, cell: str) -> Finding | None:
    """Why the row is not simply printed. The code `print_flag_off` leaves it out."""
    answer = _answer(cell)
    if not answer:
        code = {"print": "", "skip": "print_flag_off", "doubt": "print_flag_blank"}[flag.blank]
    elif answer in NEVER or answer in (YES if flag.skips else NO):
        code = "print_flag_off"
    else:
        code = "" if answer in _ANSWERS else "print_flag_unclear"
    # Under 除外, a cross is a mark for some people and a "no" for others.
    if flag.skips and answer in ("×", "✕", "✖", "✗", "☓", "x"):
        code = "print_flag_unclear"
    return Finding(code, f"{header}: {cell}".strip()) if code else None


@lru_cache(maxsize=1024)  # such a column holds few different values
def _answer(cell: str) -> str:
    return fold(cell).removesuffix("\ufe0f").removesuffix(".0")
