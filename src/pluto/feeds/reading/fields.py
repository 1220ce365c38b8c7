"""The names that feeds give their values → Pluto's fields."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from pathlib import Path

IGNORED_KEPT = 50
_DECORATION = re.compile(r"\{[^}]*\}|[(\[【](?:必須|任意)[)\]】]|[\s_\-*※\ufeff]")  # {…} is an XML namespace


@cache
def default_names() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("fields.toml").read_text("utf-8"))


class Fields:
    """`extra` has the operator's names, which come before the usual ones, and may add fields."""

    def __init__(self, extra: Mapping[str, Sequence[str]]) -> None:
        self.ignored: set[str] = set()
        self._ranked: dict[str, tuple[int, str]] = {}
        for names in (extra, default_names(), {field: [field] for field in [*extra, *default_names()]}):
            for field, aliases in names.items():
                for alias in aliases:
                    self._ranked.setdefault(_fold(alias), (len(self._ranked), field))
        self._plan = lru_cache(16)(self._make_plan)

    def field_of(self, name: str) -> str | None:
        return found[1] if (found := self._ranked.get(_fold(name))) else None

    def columns(self, records: Sequence[Mapping[str, str]]) -> dict[str, list[str]]:
        """Each field's values, in the fields' order. Where several names give one, the name listed first wins."""
        columns: dict[str, list[str]] = {}
        for name, field in self._plan(frozenset().union(*records)):
            values = [record.get(name, "").strip() for record in records]
            if field in columns:
                values = [first or other for first, other in zip(columns[field], values, strict=True)]
            columns[field] = values
        return columns

    def _make_plan(self, names: frozenset[str]) -> list[tuple[str, str]]:
        ranked = {name: self._ranked.get(_fold(name)) for name in names}
        unknown = {
            name[:80] for name in names if name and not (ranked[name] or ranked.get(name.partition(".")[0]))
        }
        self.ignored = set(sorted(self.ignored | unknown)[:IGNORED_KEPT])
        known = sorted((*found, name) for name, found in ranked.items() if found)
        return [(name, field) for _, field, name in known]


def _fold(name: str) -> str:
    return _DECORATION.sub("", unicodedata.normalize("NFKC", name)).lower()
