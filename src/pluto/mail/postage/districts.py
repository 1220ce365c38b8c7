"""Delivery districts (郵便区番号): the first five digits of a code if those are on the list, and otherwise three."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path

from pluto.address import five_digit_districts
from pluto.findings import Refusal
from pluto.mail.postage.options import PostageOptions
from pluto.tables import read_sheets
from pluto.text import compile_late, fold

# Pieces by their district, which is empty for those without a code, and by whether they have a barcode.
Counts = Mapping[tuple[str, bool], int]

_MOST_CELLS = 2_000_000
_NUMBER = compile_late(r"〒?(?:([0-9]{1,3})[-‐‑–—―−ー]([0-9]{2})|([0-9]{1,5}))")
_BETWEEN = compile_late(r"[\s,、・/;]+")
_HEADERS = (re.compile("区番号|district"), re.compile("郵便番号|postal|zip"))


class Districts:
    """`listed` is the post office's list. Raises `Refusal` if it cannot be read."""

    def __init__(self, listed: Path | None = None) -> None:
        self._long = read_districts(listed) if listed else five_digit_districts()

    def of(self, digits: str) -> str:
        """The district of a code, or of its first five digits."""
        return digits[:5] if digits[:5] in self._long else digits[:3]


def count_pieces(options: PostageOptions, pieces: Iterable[tuple[str, bool]]) -> Counts:
    """Each piece is its postal code, and whether its address has barcode data."""
    districts, counts = Districts(options.districts), Counter[tuple[str, bool]]()
    for (code, barcoded), count in Counter(pieces).items():
        counts[districts.of(code.replace("-", "")), barcoded and options.barcode] += count
    return counts


def district_number(text: str) -> str | None:
    """`509-02`, `50902` or `509`, also after a spreadsheet has dropped the leading zeros."""
    match = _NUMBER.fullmatch(fold(text))
    if not match:
        return None
    return match[3].zfill(3 if len(match[3]) <= 3 else 5) if match[3] else match[1].zfill(3) + match[2]


def read_districts(path: Path) -> frozenset[str]:
    """The numbers in a table's column of districts, on every sheet that has one."""
    found = set[str]()
    try:
        for sheet in read_sheets(path):
            found.update(_numbers(_column_of_districts(sheet.rows())))
    except Refusal as cause:
        raise cause.within("districts_unreadable", file=path.name) from None
    if not found:
        raise Refusal("districts_none", file=path.name)
    return frozenset(found)


def _column_of_districts(rows: Iterable[list[str]]) -> dict[int, str]:
    """Its cells by row. It is the one whose header says so, or else the one that looks most like districts."""
    columns: dict[int, dict[int, str]] = {}
    cells = 0
    for row, line in enumerate(rows, 1):
        if (cells := cells + len(line)) > _MOST_CELLS:
            raise Refusal("districts_too_large", limit=f"{_MOST_CELLS:,}")
        for at, cell in enumerate(line):
            if cell.strip():
                columns.setdefault(at, {})[row] = fold(cell)

    def likeness(column: dict[int, str]) -> tuple[bool, list[bool], bool, int]:
        numbers = [one for cell in column.values() for one in _in_cell(cell) or ()]
        top = [cell for cell in list(column.values())[:5] if len(cell) <= 12]
        serial = len(numbers) > 1 and list(map(int, numbers)) == list(range(1, len(numbers) + 1))
        headed = [any(map(header.search, top)) for header in _HEADERS]
        return bool(numbers) and not serial, headed, any(len(one) == 5 for one in numbers), len(numbers)

    return max(columns.values(), key=likeness, default={})


def _numbers(column: dict[int, str]) -> list[str]:
    """Titles and notes are passed over, but not a cell among the numbers that is a broken one."""
    numbers: list[str] = []
    for row, cell in column.items():
        if (found := _in_cell(cell)) is not None:
            numbers += found
        elif numbers and re.match("〒?[0-9]", cell):
            raise Refusal("districts_bad_cell", row=row, text=cell[:40])
    return numbers


def _in_cell(cell: str) -> list[str] | None:
    numbers = [district_number(word) for word in _BETWEEN.split(cell) if word]
    return None if None in numbers else list(filter(None, numbers))
