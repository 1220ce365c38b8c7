"""Chooses among a town's codes by Japan Post's notes: ranges of 丁目 and 番地, 字 names, streets, floors."""

import re
from functools import lru_cache
from typing import NamedTuple

from pluto.address.characters import NUMERALS, arabic
from pluto.address.folding import place_key
from pluto.address.postal.areas import AreaKind, PostalArea
from pluto.text import compile_late, fold_width

_MOST_CHOME = 50
_ENDLESS = (10**9,)
_ITEM = compile_late(r"(?:[^、・「]|「[^」]*」)+")
_QUOTED = compile_late(r"「([^」]*)」(以外)?|〔.*〕")
_UNITS = "丁目|番地|地割|以上|以降|以下|以内|[-~番号の第区線条]"
_NUMBERED = compile_late(rf"(\D*?)第?(\d(?:\d|{_UNITS})*)")
_DIRECTION = compile_late("(?<=[上下入])[ケ]?ル|(?<=通)リ|通")  # On keys: 上る, 上ル and 上がる are one.
_FLOOR = compile_late(rf"(?<![\d下])(?<!(?<!タワー)B)(\d{{1,3}}|[{NUMERALS}]{{1,3}})(?:階|F(?![A-Z]))")
_BANCHI = re.compile(r"\d+番").match
_REST = ("", "その他", "次のビルを除く")


class Whereabouts:
    """What an address says besides its town. `street` stands before the town: in Kyoto the crossing."""

    __slots__ = ("_keys", "aza", "building", "has_chome", "lot", "numbers", "sides", "street")

    def __init__(self, street: str, aza: str, lot: str, plain_lot: str, building: str) -> None:
        self.street, self.aza, self.lot, self.building = street, aza, lot, building
        self.sides = plain_lot.split("-")
        """The lot's parts, names among them: the 南 of 7丁目南3番."""
        self.numbers = tuple(map(int, filter(str.isdecimal, self.sides)))
        self.has_chome: bool | None = "丁" in lot or "町目" in lot
        """Whether the lot begins with a 丁目; None where bare numbers leave it open."""
        if not self.has_chome and () < self.numbers < (_MOST_CHOME,) and not _BANCHI(lot):
            self.has_chome = None
        self._keys: tuple[str, str] | None = None

    def holds(self, name: str) -> bool:
        """Whether this key is written. A short one counts only right after the town: 原 is not in 大原."""
        if self._keys is None:
            self._keys = (
                self.street and _street_key(self.street),
                _street_key(self.aza + self.lot + self.building),
            )
        street, after_town = self._keys
        if name in self.sides or name in street:
            return True
        return name in after_town if len(name) > 3 else after_town.startswith(name)


class _NoteItem(NamedTuple):
    """One entry of a note: a name, a range of lots, or a range within a name."""

    name: str
    low: tuple[int, ...] = ()
    high: tuple[int, ...] = ()
    chome: bool = False
    unit: str = ""
    """One that the lot must have, such as 区."""
    unless: "tuple[_NoteItem, ...]" = ()

    def fit(self, where: Whereabouts) -> int:
        """0 if the address is outside; otherwise the more exact the entry, the higher."""
        if (self.name and not where.holds(self.name)) or (self.unless and _best_fit(self.unless, where)):
            return 0
        if not self.high:
            return 1 + 4 * len(self.name)
        numbers = where.numbers
        if not numbers or self.unit not in where.lot or where.has_chome is (not self.chome):
            return 0
        inside = self.low <= numbers[: len(self.low)] and numbers[: len(self.high)] <= self.high
        return inside * (1 + 4 * len(self.name) + max(len(self.low), 1) + (self.low == self.high))


def best_areas(areas: list[PostalArea], where: Whereabouts) -> list[PostalArea]:
    """The areas of one town that suit the address equally well. A high-rise's floors are left out."""
    areas = areas[: _first_floor(areas)]
    if len(areas) < 2:
        return areas
    fits = [fit(area.note, where) for area in areas]
    if best := max(fits):
        return [area for area, each in zip(areas, fits, strict=True) if each == best]
    return [area for area in areas if area.note in _REST] or _by_crossing(areas, where) or areas


def fit(note: str, where: Whereabouts) -> int:
    """How exactly an area's note names the address; 0 if it does not."""
    if note in _REST:
        return 0
    if note in ("丁目", "番地", "大字", "大字、番地"):
        chome = len(where.numbers) > 2 if where.has_chome is None else where.has_chome
        return int(chome == (note == "丁目"))
    return _best_fit(_items(note), where)


def _best_fit(items: tuple[_NoteItem, ...], where: Whereabouts) -> int:
    best = 0
    for item in items:
        if (each := item.fit(where)) > best:
            best = each
    return best


def rules_out(area: PostalArea, where: Whereabouts) -> bool:
    """Whether the address is surely not in this area. Names never are: people leave 字 names and streets out."""
    if area.note in _REST or not where.numbers or fit(area.note, where):
        return False
    return all(item.high and not item.name for item in _items(area.note))


def note_names(area: PostalArea) -> list[str]:
    """The keys of the places that a note names."""
    return [] if area.note in _REST else [item.name for item in _items(area.note) if item.name]


def floor_area(areas: list[PostalArea], building: str) -> PostalArea | None:
    """The area of the high-rise floor that `building` names, if it has a code of its own."""
    floors = areas[_first_floor(areas) :]
    floor = floors and _FLOOR.search(fold_width(building).upper())
    if not floor:
        return None
    number = floor[1] if floor[1].isdecimal() else arabic(floor[1])
    key = _building_key(building)
    named = [
        area
        for area in floors
        if area.note.endswith(f":{number}") and _building_key(area.note.split(":")[0]) in key
    ]
    return max(named, key=lambda area: len(area.note), default=None)


def _first_floor(areas: list[PostalArea]) -> int:
    """Where the floors begin among a town's areas."""
    at = 0
    while at < len(areas) and areas[at].kind != AreaKind.FLOOR:
        at += 1
    return at


def _building_key(name: str) -> str:
    return place_key(re.sub("[・･]|(?<=ビル)(?:ディ|ヂ)ング", "", name))


def _street_key(text: str) -> str:
    return _DIRECTION.sub("", place_key(text))


def _by_crossing(areas: list[PostalArea], where: Whereabouts) -> list[PostalArea]:
    """The areas whose notes have the same two streets, as Kyoto's do not list every way to give a crossing."""
    written = _street_key(where.street)

    def lists_crossing(area: PostalArea) -> bool:
        crossings = re.findall("([^、]+?)通([^、]+?)(?:[上下]る|[東西]入)", area.note)
        return any(_street_key(one) in written and _street_key(other) in written for one, other in crossings)

    return list(filter(lists_crossing, areas)) if written else []


@lru_cache(maxsize=4096)
def _items(note: str) -> tuple[_NoteItem, ...]:
    if note.endswith("を除く"):
        return (_NoteItem("", unless=_items(note.removesuffix("を除く"))),)
    items: list[_NoteItem] = []
    for text in _ITEM.findall(note.replace("及び", "、")):
        items.append(_item(text, items[-1] if items else _NoteItem("")))
    for at in range(len(items) - 2, -1, -1):  # In 1、2丁目 the unit comes last.
        if (
            items[at + 1].chome
            and len(items[at + 1].low) == len(items[at].low) == 1
            and items[at].high < (_MOST_CHOME,)
        ):
            items[at] = items[at]._replace(chome=True)
    return tuple(items)


def _item(text: str, previous: _NoteItem) -> _NoteItem:
    bare = _QUOTED.sub("", text)
    numbered = _NUMBERED.fullmatch(bare)
    if not numbered or "通" in bare:
        item = _NoteItem(_street_key(bare))
    else:
        name, span = _street_key(numbered[1]), numbered[2]
        item = _NoteItem(
            name, *_bounds(span), chome="丁目" in span, unit="".join(re.findall("[区条線]", span)[:1])
        )
        if not name and len(previous.low) > 1 and previous.chome and not item.chome:  # 2丁目863、1451番地
            chome = previous.low[:1]
            item = _NoteItem(previous.name, chome + item.low, chome + item.high, chome=True)
        elif not name and previous.high:  # 前川原232〜244、311
            item = item._replace(name=previous.name)
    exceptions = [inner for inner, other in _QUOTED.findall(text) if other or inner.endswith("を除く")]
    within = item.low if item.chome or "地割" in bare else ()  # 1丁目「11を除く」
    unless = [each for inner in exceptions for each in _items(inner.removesuffix("を除く"))]
    return item._replace(
        unless=tuple(
            each._replace(low=within + each.low, high=within + each.high, chome=item.chome) for each in unless
        )
    )


def _bounds(span: str) -> tuple[tuple[int, ...], tuple[int, ...]]:
    first, is_range, last = span.partition("~")
    low, high = (tuple(map(int, re.findall(r"\d+", end))) for end in (first, last))
    if re.search("以[下内]", span):
        return (), low
    if re.search("以[上降]", span) or (is_range and not high):
        return low, low[:-1] + _ENDLESS
    if not is_range:
        return low, low
    if len(high) < len(low) and (high < low[: len(high)] or ("丁目" in first and "丁目" not in last)):
        high = low[: -len(high)] + high  # 4丁目1〜14番, 1770-1〜2
    return low, high
