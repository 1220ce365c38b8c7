"""Looks up areas by code and by name. Rows stay packed until they are asked for, so loading takes no time."""

import zlib
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import msgspec

from pluto.address.folding import place_key
from pluto.address.postal.areas import AreaKind, PostalArea

FIELD, AREA, ENTRY = "\t", "|", "\n"
LONGEST_CITY, LONGEST_TOWN = 12, 24
_VALUE_BITS = 0xFFFFFF
_new = tuple.__new__  # A named tuple's own constructor takes twice as long.


class PackedCity(msgspec.Struct, array_like=True, gc=False):
    """A city as it is stored."""

    prefecture: str
    name: str
    kana: str
    stands_alone: bool
    """Whether the name means this city even without its prefecture."""
    longest: int
    """The length of the longest town's key."""
    stems: str
    """What stands before a number in the towns' keys: 北 for 北3条西. Each has an `ENTRY` on both sides."""
    irregular: str
    """Likewise the keys that several names share, and those of names whose end is open to doubt."""
    towns: memoryview
    """Packed: a town's key → its areas."""
    readings: memoryview
    """Packed: a town's key → its readings."""


class FormerCity(NamedTuple):
    """A municipality or ward of e-Stat's list that has merged or changed its name."""

    prefecture: str
    county: str
    """As a key."""
    successors: list[int]
    """Places in `IndexTables.cities`."""


class IndexTables(msgspec.Struct):
    """The index as it is stored."""

    date: str
    installed: bool
    """Whether `pluto postal update` supplied Japan Post's data."""
    town_rows: int
    business_rows: int
    merger_rows: int
    last_merger: str
    prefectures: dict[str, str]
    """Key → name."""
    prefecture_kana: dict[str, str]
    """Name → reading."""
    cities: list[PackedCity]
    city_names: dict[str, list[int]]
    """The key of each way to name a city → places in `cities`."""
    districts: dict[str, memoryview]
    """A code's first three digits → packed: code → its entry. See `PostalIndex.entry`."""
    towns: memoryview
    """Hashed: each town's key → its places in `cities`."""
    former: memoryview
    """In MessagePack: the key of a former name → each `FormerCity` that had it."""


def pack(entries: dict[str, str]) -> memoryview:
    """A dictionary in the form that is quickest to unpack."""
    return memoryview(
        ENTRY.join(f"{key}{ENTRY}{value}" for key, value in entries.items()).encode("utf-16-le")
    )


def _unpack(packed: memoryview) -> dict[str, str]:
    entries = iter(str(packed, "utf-16-le").split(ENTRY))
    return dict(zip(entries, entries, strict=False))


def hashed(name: str, value: int) -> int:
    """A number that sorts by a hash of the name, and carries the value. An array of them needs no unpacking."""
    return zlib.crc32(name.encode(errors="replace")) << 24 | value


def _values(table: memoryview, name: str) -> list[int]:
    """The values of a name in a sorted array of `hashed` numbers, and those of any name with the same hash."""
    least = hashed(name, 0)
    at, values = bisect_left(table, least), []
    while at < len(table) and (value := table[at] - least) <= _VALUE_BITS:
        values.append(value)
        at += 1
    return values


@lru_cache(maxsize=8192)
def _unpack_areas(prefecture: str, city: str, packed: str) -> list[PostalArea]:
    """The areas in a town's entry, a high-rise's floors last. Callers share the list, and must not change it."""
    areas = []
    for row in packed.split(AREA) if packed else ():
        code, town, kind, note = row.split(FIELD)
        areas.append(_new(PostalArea, (code, prefecture, city, town, kind, note)))
    return areas


@lru_cache(maxsize=4096)
def _unpack_shared(code: str, entry: str) -> list[PostalArea]:
    """The areas of a code that has several. Callers share the list, and must not change it."""
    return [_new(PostalArea, (code, *row.split(FIELD))) for row in entry.split(AREA)]


class City:
    """A municipality, or a ward of a designated city."""

    def __init__(self, packed: PackedCity) -> None:
        self.prefecture = packed.prefecture
        self.name = packed.name
        self.kana = packed.kana
        self.stands_alone = packed.stands_alone
        self.longest, self.stems, self.irregular = packed.longest, packed.stems, packed.irregular
        self._packed = packed

    def has(self, area: PostalArea) -> bool:
        return area.city == self.name and area.prefecture == self.prefecture

    @cached_property
    def towns(self) -> dict[str, str]:
        """Key → packed areas. The empty key has the codes that belong to no town."""
        return _unpack(self._packed.towns)

    @cached_property
    def key(self) -> str:
        return place_key(self.name)

    @cached_property
    def name_end(self) -> str:
        """The key of the name's last two characters."""
        return place_key(self.name[-2:])

    def readings(self) -> Iterator[tuple[str, str]]:
        """Each town's key with each of its readings, in katakana."""
        for key, readings in _unpack(self._packed.readings).items():
            for reading in readings.split(AREA):
                yield key, reading

    def areas(self, key: str) -> list[PostalArea]:
        """The areas of the town with this key."""
        return _unpack_areas(self.prefecture, self.name, self.towns.get(key, ""))

    def towns_at(self, key: str, start: int) -> list[int]:
        """The ends of the town names that begin at `start`, the longest first."""
        towns = self.towns
        last = min(len(key), start + self.longest)
        return [end for end in range(last, start, -1) if key[start:end] in towns]


class PostalIndex:
    """The whole national data."""

    def __init__(self, tables: IndexTables) -> None:
        self.tables = tables
        self.entries: dict[str, str] = {}
        """The entries of the districts that `entry` has unpacked so far."""
        self._districts = dict(tables.districts)
        self._towns = tables.towns.cast("Q")
        self.cities = list(map(City, tables.cities))
        self._by_name = {(city.prefecture, city.name): city for city in self.cities}

    def entry(self, code: str) -> str:
        """A code's areas, packed; "" if it is unknown.

        If the code and a town mean each other and nothing else, it is only prefecture, city and town.
        """
        if packed := self._districts.get(code[:3]):
            self.entries.update(_unpack(packed))
            self._districts.pop(code[:3], None)
        return self.entries.get(code, "")

    def areas(self, code: str) -> list[PostalArea]:
        """What a code means; nothing if it is unknown."""
        entry = self.entries.get(code) or self.entry(code)
        if AREA in entry:
            return _unpack_shared(code, entry)
        fields = entry.split(FIELD)
        if len(fields) == 3:
            return [_new(PostalArea, (code, *fields, AreaKind.TOWN, ""))]
        return [_new(PostalArea, (code, *fields))] if entry else []

    def all_areas(self) -> Iterator[PostalArea]:
        """Every area, by its code."""
        for packed in self.tables.districts.values():
            for code in _unpack(packed):
                yield from self.areas(code)

    def city_as_listed(self, text: str) -> tuple[City, int] | None:
        """The city whose name begins the text just as Japan Post spells it, and where that name ends."""
        for name, city in self._listed.get(text[:5]) or self._listed.get(text[:2]) or ():
            if text.startswith(name):
                return city, len(name)
        return None

    @cached_property
    def _listed(self) -> dict[str, list[tuple[str, City]]]:
        """The first characters of a city's name → names and cities. The prefecture may go where no doubt arises."""
        listed: dict[str, list[tuple[str, City]]] = {}
        for city in self.cities:
            name = city.prefecture + city.name
            listed.setdefault(name[:5], []).append((name, city))
            if city.stands_alone:
                listed.setdefault(city.name[:2], []).append((city.name, city))
        return listed

    def city_of(self, area: PostalArea) -> City:
        return self._by_name[area.prefecture, area.city]

    def prefecture_at(self, key: str, start: int) -> tuple[str, int]:
        """The prefecture that is named at `start`, if any, and where its name ends."""
        for end in (start + 3, start + 4):
            if name := self.tables.prefectures.get(key[start:end]):
                return name, end
        return "", start

    def cities_at(self, key: str, start: int) -> list[tuple[City, int]]:
        """The cities with the longest name that begins at `start`, and where that name ends."""
        names = self.tables.city_names
        for end in range(min(len(key), start + LONGEST_CITY), start + 1, -1):
            if key[end - 1] in "市区町村" and (numbers := names.get(key[start:end])):
                return [(self.cities[number], end) for number in numbers]
        return []

    def cities_with(self, town: str, prefecture: str = "") -> list[City]:
        """The cities that have a town with this key, in this prefecture or in any."""
        cities = map(self.cities.__getitem__, _values(self._towns, town))
        return [city for city in cities if prefecture in ("", city.prefecture) and town in city.towns]

    @cached_property
    def former_cities(self) -> dict[str, list[FormerCity]]:
        """By the key of their name, without a county. Empty unless e-Stat's list is loaded."""
        return msgspec.msgpack.decode(self.tables.former, type=dict[str, list[FormerCity]])
