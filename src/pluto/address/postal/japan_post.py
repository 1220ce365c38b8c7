"""Reads the rows of Japan Post's own files: KEN_ALL in either edition, and JIGYOSYO."""

import re
import sys
from collections.abc import Iterable, Iterator
from datetime import date

from pluto.address.postal.rows import PostalData, PostalRow
from pluto.findings import Refusal
from pluto.text import fold_width

_TOWN_COLUMNS, _BUSINESS_COLUMNS = 15, 13
_PREFECTURES = 47
_CODE = re.compile("[0-9]{7}")
_NAMES = re.compile(r"[^\t\n|]*")


def read_postal_rows(table: Iterable[list[str]], name: str, day: date) -> PostalData:
    """The rows of the nationwide table in the file called `name`."""
    towns, businesses = [], []
    for line, cells in enumerate(table, 1):
        if len(cells) == _TOWN_COLUMNS and _CODE.fullmatch(cells[2]) and _are_names(cells[6:9] + cells[3:6]):
            prefecture, city, *kana = map(sys.intern, (*cells[6:8], *map(fold_width, cells[3:5])))
            towns.append(
                PostalRow(cells[2], prefecture, city, cells[8], False, kana[0], kana[1], fold_width(cells[5]))
            )
        elif len(cells) == _BUSINESS_COLUMNS and _CODE.fullmatch(cells[7]) and _are_names(cells[3:6]):
            businesses.append(
                PostalRow(cells[7], sys.intern(cells[3]), sys.intern(cells[4]), cells[5], cells[10] == "1")
            )
        elif any(cells):
            raise Refusal("postal_file_unknown", name=name, line=line)
    # A monthly difference, one prefecture's file or a cut-off copy would make most addresses unknown.
    count = len({row.prefecture for row in towns or businesses})
    if count < _PREFECTURES:
        raise Refusal("postal_file_partial", name=name, count=count)
    return PostalData(day.isoformat(), list(_rejoined(towns)), businesses)


def _are_names(cells: list[str]) -> bool:
    return bool(cells[0] and cells[1] and _NAMES.fullmatch("".join(cells)))


def _rejoined(rows: Iterable[PostalRow]) -> Iterator[PostalRow]:
    """Joins the rows over which the Shift_JIS edition continues a long note; only its open bracket shows that."""
    begun: PostalRow | None = None
    for row in rows:
        if begun:
            row = begun._replace(town=begun.town + row.town)
        begun = row if row.town.count("（") > row.town.count("）") else None
        if not begun:
            yield row
