"""Finds and orders people.

A search scans one folded text for each person. A trigram index could not find a name of two characters.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from typing import Literal, NamedTuple

from pluto.address import fold_name
from pluto.book.database import IN_LIST, Database, from_json, to_json
from pluto.book.settings import Settings
from pluto.findings import Level

Show = Literal["all", "ticked", "look", "held", "left_out"]

_TO_LOOK = f"SELECT person FROM findings WHERE level >= {Level.WARNING:d} AND NOT seen"
_SHOWN: dict[Show, str] = {
    "all": "1",
    "ticked": "checks.id IN ticks",
    "look": f"checks.id IN ({_TO_LOOK})",
    "held": "status = 'held'",
    "left_out": "status NOT IN ('printed', 'held')",
}
_ORDERS = {
    "name": "name_order",
    "postal_code": "postal_code",
    "address": "postal_code, address",
}  # all indexed
_ALIKE = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)} | dict.fromkeys(
    map(ord, "‐‑–—―−ー"), ord("-")
)
_BETWEEN_GROUPS = re.compile(r"\s*(?:[,、，;；\n]|:::)\s*")
_NUMBER = re.compile(r"-?\d[\d,]*(?:\.\d+)?")
MOST_WORDS = 12
FEW = 5_000  # people


class Query(NamedTuple):
    """Everything that is given must hold."""

    text: str = ""  # words, anywhere in the person's cells or checked address
    show: Show = "all"
    column: int | None = None  # with `value`: what that column holds
    value: str = ""
    marks: tuple[str, ...] = ()  # any of these, as `history.token` writes them
    without_marks: tuple[str, ...] = ()
    order: str | int = "id"  # a column's position, or a key of `_ORDERS`
    descending: bool = False


class Listed(NamedTuple):
    """What a list shows of one person, beside their cells."""

    id: int
    status: str  # a `verdicts.Standing`
    name: str
    postal_code: str
    address: str
    ticked: bool
    marks: str
    to_look: bool


class _Folds(dict[int, str]):
    """A table for `str.translate` that learns each character once."""

    def __missing__(self, code: int) -> str:
        return self.setdefault(code, fold_name(chr(code)).translate(_ALIKE))


_FOLDS = _Folds()


def fold_for_search(text: str) -> str:
    """Without differences of width, case, kana, dashes, spaces and variant kanji."""
    return unicodedata.normalize("NFC", text.translate(_FOLDS))  # half-width kana have their marks apart


class Search:
    """The last matches and the last column are kept, as a search goes on in the same order and group."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._last_matches, self._last_column = lru_cache(1)(self._matches), lru_cache(1)(self._column)

    def ids(self, query: Query) -> list[int]:
        terms: list[tuple[str, object]] = [
            ("instr(haystack, ?)", fold_for_search(word.lstrip("〒")))
            for word in query.text.split()[:MOST_WORDS]
        ]
        for test, marks in (("IN", query.marks), ("NOT IN", query.without_marks)):
            if marks:
                marked = "SELECT history.id FROM history, json_each(?) each WHERE instr(marks, each.value)"
                terms.append((f"checks.id {test} ({marked})", to_json(marks)))
        where = " AND ".join([_SHOWN[query.show], *(term for term, _ in terms)])
        ids = self._last_matches(self._database.edition, where, *(value for _, value in terms))
        if query.column is not None:
            cells, split = self._cells(query.column), self._splitter(query.column)
            wanted = {cell for cell in set(cells.values()) if query.value in split(cell)}
            ids = [person for person in ids if cells.get(person) in wanted]
        if isinstance(query.order, int):
            return _by_cell(ids, self._cells(query.order), query.descending)
        if query.order in _ORDERS:
            ids = self._ordered(ids, _ORDERS[query.order])
        return ids[::-1] if query.descending else ids.copy()

    def listed(self, ids: Sequence[int]) -> dict[int, Listed]:
        rows = self._database.rows(
            "SELECT checks.id, status, name, postal_code, address, checks.id IN ticks, coalesce(marks, ''),"
            f" EXISTS ({_TO_LOOK} AND person = checks.id)"
            f" FROM checks LEFT JOIN history USING (id) WHERE checks.id {IN_LIST}",
            to_json(ids),
        )
        return {row[0]: Listed(*row) for row in rows}

    def values(self, column: int, most: int = 200) -> list[tuple[str, int]]:
        """The commonest values of a column, each with its number of people."""
        counts, split = Counter[str](), self._splitter(column)
        for cell, count in Counter(self._cells(column).values()).items():
            counts.update(dict.fromkeys(split(cell), count))
        return counts.most_common(most)

    def filled(self, columns: Sequence[int]) -> list[int]:
        """Those of these columns in which somebody has a text."""
        return [
            at
            for at in columns
            if self._database.value(f"SELECT 1 FROM people WHERE {_cell(at)} != '' LIMIT 1")
        ]

    def hardest(self, each: int = 3) -> list[int]:
        """People to try a design on: the longest names and addresses, and those whom layout has trouble with."""
        longest = "SELECT id FROM checks WHERE status IN ('printed', 'held') ORDER BY length({}) DESC LIMIT ?"
        ids = [
            one
            for part in ("address", "name", "identity")
            for one in self._database.column(longest.format(part), each)
        ]
        ids += self._database.column(
            "SELECT min(person) FROM findings WHERE code GLOB 'line_*' OR code GLOB 'too_many_*'"
            " OR code GLOB 'glyph_*' OR code GLOB 'text_too_*' GROUP BY code"
        )
        return list(dict.fromkeys(ids))

    def _matches(self, _edition: object, where: str, *values: object) -> list[int]:
        return self._database.ids(f"SELECT id FROM checks WHERE {where} ORDER BY id", *values)

    def _ordered(self, ids: list[int], order: str) -> list[int]:
        """Many are picked out of the whole index, which is quicker than looking up each one's row."""
        if len(ids) <= FEW:
            sql = f"SELECT id FROM checks WHERE id {IN_LIST} ORDER BY {order}, id"
            return self._database.ids(sql, to_json(ids))
        everybody = self._database.ids(f"SELECT id FROM checks ORDER BY {order}, id")
        return everybody if len(everybody) == len(ids) else list(filter(set(ids).__contains__, everybody))

    def _cells(self, column: int) -> dict[int, str]:
        """One column, by person."""
        return self._last_column(self._database.edition, column)

    def _column(self, _edition: object, column: int) -> dict[int, str]:
        """As one JSON text, which costs half as much as a row for each person."""
        sql = f"SELECT json_group_array(id), json_group_array({_cell(column)}) FROM people"
        return dict(zip(*map(from_json, self._database.rows(sql)[0]), strict=True))

    def _splitter(self, column: int) -> Callable[[str], list[str]]:
        """Gives the values in a cell: a person can be in several groups."""
        if column in self._settings.columns.having("group"):
            return lambda cell: _BETWEEN_GROUPS.split(cell.strip())
        return lambda cell: [cell.strip()]


def _by_cell(ids: list[int], cells: dict[int, str], descending: bool) -> list[int]:
    """A column of numbers goes by their value. Empty cells come last either way."""
    by_text: defaultdict[str, list[int]] = defaultdict(list)
    for person in ids:
        by_text[cells.get(person, "")].append(person)
    empty = by_text.pop("", [])
    are_numbers = all(map(_NUMBER.fullmatch, by_text))
    texts = sorted(by_text, key=_number if are_numbers else None, reverse=descending)
    return [*chain.from_iterable(map(by_text.__getitem__, texts)), *empty]


def _number(text: str) -> float:
    return float(text.replace(",", ""))


def _cell(column: int) -> str:
    return f"coalesce(json_extract(cells, '$[{column:d}]'), '')"
