"""Writes CSV whose cells stay text in a spreadsheet: a risky cell gets a leading apostrophe."""

import re
from collections.abc import Sequence

FORMULA_START = r"=+\-@\t\r＝＋－＠"  # Japanese Excel takes the full-width signs too
SHORT_LOT = r"[0-9０-９]\d?[-－]\d\d?(?:[-－]\d{1,4})?"  # 1-2-3 would open as 2001/2/3
YEAR_LIKE_LOT = r"(?:19|[2-9]\d)\d\d-(?:[1-9]|1[0-2])"  # 2045-3 would open as Mar-45
_GROUP = 25

# Apostrophes before a risky cell count as risky, or `unguard` could not tell them from its own.
_risky = re.compile(rf"'*(?:[{FORMULA_START}]|(?:{SHORT_LOT}|{YEAR_LIKE_LOT})\Z)").match
_may_be_risky = re.compile(rf",[{FORMULA_START}'0-9０-９](?:(?<!\d)|(?:\d|\d\d\d)?[-－]\d\d?(?!\d))").search
_needs_quotes = re.compile(r'[",\r\n]').search


def guard(cell: str) -> str:
    """The cell, escaped only if a spreadsheet would take it for a formula or turn it into a date."""
    return "'" + cell if _risky(cell) else cell


def unguard(cell: str) -> str:
    """The cell as it was before `guard`."""
    return cell[1:] if cell[:1] == "'" and _risky(cell) else cell


def csv_line(cells: Sequence[str]) -> str:
    """One line of guarded cells, quoted where needed, without a line end."""
    line = ",".join(cells)
    if _is_plain(line, len(cells)):
        return line
    return ",".join([_quote(guard(cell)) if cell else "" for cell in cells])


def csv_lines(rows: Sequence[Sequence[str]]) -> list[bytes]:
    """`csv_line` of each row, in UTF-8. One test clears a group of rows at a time."""
    lines: list[str] = []
    for start in range(0, len(rows), _GROUP):
        group = rows[start : start + _GROUP]
        joined = list(map(",".join, group))
        lines += joined if _is_plain(",".join(joined), sum(map(len, group))) else map(csv_line, group)
    return list(map(str.encode, lines))


def _is_plain(line: str, cells: int) -> bool:
    return not (
        '"' in line or "\n" in line or "\r" in line or line.count(",") >= cells or _may_be_risky("," + line)
    )


def _quote(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if _needs_quotes(cell) else cell
