"""The names that feeds give their values → Pluto's fields."""

import re
import tomllib
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from functools import cache, lru_cache
from itertools import zip_longest
from pathlib import Path

from pluto.feeds.posting import ALIGNED_FIELDS, PLACE_FIELDS, REPEAT
from pluto.feeds.reading.values import NamedColumns
from pluto.findings import UsageError
from pluto.text import fold

IGNORED_KEPT = 50
# Names that only group the parts of an address: <locations><location><city>.
PLACE_GROUPS = re.compile(r"(?:job|work)?(?:location|place|address|site)(?:e?s)?|勤務地|就業場所")
_DECORATION = re.compile(r"\{[^}]*\}|[(\[【](?:必須|任意)[)\]】]|[\s_\-*※\ufeff]")  # {…} is an XML namespace
_NUMBERED_PLACE = re.compile(r"(.+?)\(?[1-9]\d?\)?")  # 勤務地2

ChosenNames = dict[str, list[str]]  # a field → the names that `--column` gives it


@cache
def default_names() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("fields.toml").read_text("utf-8"))


@lru_cache(4096)
def fold_name(name: str) -> str:
    return _DECORATION.sub("", fold(name))


class FieldNames:
    """Knows which field each name in a feed stands for.

    `extra` has the operator's names, which come before the usual ones and may add fields. A field in
    `chosen` is read from those names alone.
    """

    def __init__(self, extra: Mapping[str, Sequence[str]], chosen: ChosenNames | None = None) -> None:
        self.ignored: set[str] = set()
        self.chosen = chosen or {}
        self._ranked: dict[str, tuple[int, str]] = {}
        for names in (extra, default_names(), {field: [field] for field in [*extra, *default_names()]}):
            for field, aliases in names.items():
                for alias in aliases:
                    self._ranked.setdefault(fold_name(alias), (len(self._ranked), field))
        self._plan, self._find = lru_cache(16)(self._make_plan), lru_cache(1024)(self._look_up)
        self.unread = lru_cache(256)(self._unread)

    def choose(self, column: Mapping[str, str]) -> None:
        """Take the ticket's `column`, whose keys are fields or any of their names."""
        for key, names in column.items():
            if not (found := self._find(key)):
                fields = sorted({field for _, field in self._ranked.values()})
                close = get_close_matches(key, fields, 3) or fields
                raise UsageError("feed_field_unknown", field=key, close=", ".join(close))
            self.chosen[found[1]] = [name.strip() for name in re.split("[+＋]", names) if name.strip()]

    def field_of(self, name: str) -> str | None:
        for field, names in self.chosen.items():
            if fold_name(name) in map(fold_name, names):
                return field
        return found[1] if (found := self._find(name)) and found[1] not in self.chosen else None

    def columns(self, named: NamedColumns) -> dict[str, list[str]]:
        """Each field's values. Where several names give one, the name listed first wins."""
        columns: dict[str, list[str]] = {}
        for name, field, joint in self._plan(frozenset(named)):
            values = list(map(str.strip, named[name]))
            if REPEAT in named and field not in ALIGNED_FIELDS:
                values = list(map(_on_lines, values))
            if field in columns:
                values = [_combined(*both, joint) for both in zip(columns[field], values, strict=True)]
            columns[field] = values
        return columns

    def _look_up(self, name: str) -> tuple[int, str] | None:
        """The name's rank and field."""
        folded = fold_name(name)
        if folded in self._ranked:
            return self._ranked[folded]
        *groups, last = folded.split(".")
        found = self._ranked.get(last) if all(map(PLACE_GROUPS.fullmatch, groups)) else None
        return (len(self._ranked) + found[0], found[1]) if found and found[1] in PLACE_FIELDS else None

    def _make_plan(self, names: frozenset[str]) -> list[tuple[str, str, str | None]]:
        """In order: a name, its field, and what joins it to the field's earlier names, if it adds to them."""
        plan: list[tuple[str, str, str | None]] = [
            (name, field, "" if field in PLACE_FIELDS else " ")
            for field, wanted in self.chosen.items()
            for one in wanted
            for name in sorted(names)
            if fold_name(name) == fold_name(one)
        ]
        rest = names - {name for name, *_ in plan}
        known = sorted((*found, name) for name in rest if (found := self._find(name)))
        plan += [(name, field, None) for _, field, name in known if field not in self.chosen]
        plan += [(name, "workplace", "\n") for name in sorted(rest) if self._is_another_workplace(name)]
        self.ignored = set(sorted(self.ignored.union(self._unread(names)))[:IGNORED_KEPT])
        return plan

    def _is_another_workplace(self, name: str) -> bool:
        numbered = None if self._find(name) else _NUMBERED_PLACE.fullmatch(fold_name(name))
        return bool(numbered and self.field_of(numbered[1]) == "workplace" and "workplace" not in self.chosen)

    def _unread(self, names: Iterable[str]) -> tuple[str, ...]:
        """Those of a record's names that give no field, but for keywords and the parts of a known name."""
        return tuple(
            name[:80]
            for name in names
            if name not in ("", REPEAT) and "@" not in name and not self._is_read(name)
        )

    def _is_read(self, name: str) -> bool:
        group, _, part = name.partition(".")
        return bool(self.field_of(name) or (part and self._find(group)) or self._is_another_workplace(name))


def _on_lines(value: str) -> str:
    return "\n".join(filter(None, dict.fromkeys(value.split(REPEAT)))) if REPEAT in value else value


def _combined(first: str, other: str, joint: str | None) -> str:
    if joint is not None:
        return joint.join(filter(None, (first, other)))
    if REPEAT in first and REPEAT in other:
        parts = zip_longest(first.split(REPEAT), other.split(REPEAT), fillvalue="")
        return REPEAT.join(one or two for one, two in parts)
    return first or other
