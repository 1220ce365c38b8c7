"""Reads an edited `review.xlsx`."""

import unicodedata
from pathlib import Path

from pluto.findings import Problem, Refusal
from pluto.mail.review.sheet import (
    JAPANESE_HEADERS,
    ROWS_SHEET,
    STATE_SHEET,
    Carried,
    Cells,
    Fix,
    seal,
    unpack,
)
from pluto.mail.row_ids import ROWS_A_LIST
from pluto.tables import read_table
from pluto.text import fold

YES = {*"○◯〇●◎✓✔レ1yo可済", "ok", "yes", "true", "accept", "accepted", "はい", "承認", "印刷", "する"}
NO = {*"×✕✗✖☓n", "ng", "no", "いいえ", "不可", "保留", "しない", "除外"}  # "x" means yes abroad, no in Japan
BLANK = {"", "-", "0", "false"}  # a tick box that was left alone saves one of the last two
_KEYS = {header: key for key, header in JAPANESE_HEADERS.items()}


def read_review(path: Path) -> Carried:
    """The state of the earlier rounds, with this file's fixes added."""
    try:
        carried = unpack(row[0] for row in read_table(path, STATE_SHEET) if row)
        header, *rows = read_table(path, ROWS_SHEET)
        names = [_KEYS.get(name, name) for name in map(fold, header)]
        columns = [names.index(name) for name in ("row", "accept", "check", *Cells._fields)]
        list_column = names.index("list") if carried.lists else None
    except (Problem, ValueError):
        raise Refusal("corrections_unreadable", file=path.name) from None

    seen = set()
    for line, cells in enumerate(rows, 2):
        number, accept, check, *values = (cells[at].strip() if at < len(cells) else "" for at in columns)
        if not (number or check or any(values)):
            continue
        row = int(number) if number.isascii() and number.isdigit() and len(number) < 12 else -1
        if list_column is not None:
            name = "".join(cells[list_column:][:1])
            row = row + ROWS_A_LIST * carried.lists.index(name) if name in carried.lists else -1
        if not check.startswith(f"r{row}:") or row < 0 or row in seen:
            raise Refusal("corrections_row_changed", file=path.name, line=line)
        seen.add(row)
        answer = _answer(accept, path, line)
        accepted, declined = answer is True, answer is False
        earlier = carried.fixes.get(row, Fix(None, False, False))
        if seal(row, values) != check:
            code_typed = earlier.code_typed or not check.startswith(f"r{row}:{values[0]}:")
            carried.fixes[row] = Fix(Cells(*values), accepted, code_typed and values[0] != "", declined)
        elif answer is not None:
            carried.fixes[row] = Fix(earlier.cells, accepted, earlier.code_typed, declined)
    return carried


def _answer(cell: str, path: Path, line: int) -> bool | None:
    mark = unicodedata.normalize("NFKC", cell).lower().replace("\ufe0f", "")
    if mark not in YES | NO | BLANK:
        raise Refusal("corrections_accept_unclear", file=path.name, line=line, value=cell)
    return None if mark in BLANK else mark in YES
