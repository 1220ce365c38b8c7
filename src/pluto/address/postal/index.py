"""Looks up areas by code and by name. Rows stay packed until they are asked for, so loading takes no time."""

import re
import zlib
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

import msgspec

from pluto.address.postal.areas import PostalArea

FIELD, AREA, ENTRY = "\t", "|", "\n"
LONGEST_CITY, LONGEST_TOWN = 12, 24
_VALUE_BITS = 0xFFFFFF
_before_digit = re.compile("[0-9０-９]").split


class PackedCity(msgspec.Struct, array_like=True, gc=False):
    """A city as it is stored."""

    prefecture: str
    name: str
    kana: str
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
    simple: dict[str, str]
    """Code → prefecture, city and town, where the code and the town mean each other and nothing else."""
    others: dict[str, str]
    """Every other code → its areas."""
    sharing: dict[str, str]
    """Full name → code, prefecture, city and town, for towns that are simple but for sharing their code."""
    names: memoryview
    """Hashed: the full name of each simple code's town → that code."""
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


def _values(table: memoryview, name: str) -> Iterator[int]:
    """The values of a name in a sorted array of `hashed` numbers, and those of any name with the same hash."""
    least = hashed(name, 0)
    for entry in table[bisect_left(table, least) :]:
        if entry - least > _VALUE_BITS:
            return
        yield entry - least


@lru_cache(maxsize=8192)
def _unpack_areas(prefecture: str, city: str, packed: str) -> list[PostalArea]:
    """The areas in a town's entry. Callers share the list, and must not change it."""
    rows = (row.split(FIELD) for row in packed.split(AREA) if row)
    return [PostalArea(code, prefecture, city, town, kind, note) for code, town, kind, note in rows]


class City:
    """A municipality, or a ward of a designated city."""

    def __init__(self, packed: PackedCity) -> None:
        self.prefecture = packed.prefecture
        self.name = packed.name
        self.kana = packed.kana
        self._packed = packed

    def has(self, area: PostalArea) -> bool:
        return area.city == self.name and area.prefecture == self.prefecture

    @cached_property
    def towns(self) -> dict[str, str]:
        """Key → packed areas. The empty key has the codes that belong to no town."""
        return _unpack(self._packed.towns)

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
        return [
            end for end in range(min(len(key), start + LONGEST_TOWN), start, -1) if key[start:end] in towns
        ]


class PostalIndex:
    """The whole national data."""

    def __init__(self, tables: IndexTables) -> None:
        self.tables = tables
        self._names = tables.names.cast("Q")
        self._towns = tables.towns.cast("Q")
        self.cities = list(map(City, tables.cities))
        self._by_name = {(city.prefecture, city.name): city for city in self.cities}

    def areas(self, code: str) -> list[PostalArea]:
        """What a code means; nothing if it is unknown."""
        if place := self.tables.simple.get(code):
            return [PostalArea(code, *place.split(FIELD))]
        return [
            PostalArea(code, *row.split(FIELD)) for row in self.tables.others.get(code, "").split(AREA) if row
        ]

    def sole_area(self, text: str) -> PostalArea | None:
        """The town with one code whose full name, in exactly Japan Post's spelling, is all before the first digit."""
        name = _before_digit(text, 1)[0]
        if area := self.tables.sharing.get(name):
            return PostalArea(*area.split(FIELD))
        for number in _values(self._names, name):
            areas = self.areas(f"{number // 10_000:03}-{number % 10_000:04}")
            if areas[0].name == name:
                return areas[0]
        return None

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

    def cities_with(self, town: str) -> list[City]:
        """The cities that have a town with this key."""
        cities = [self.cities[number] for number in _values(self._towns, town)]
        return [city for city in cities if town in city.towns]

    @cached_property
    def former_cities(self) -> dict[str, list[FormerCity]]:
        """By the key of their name, without a county. Empty unless e-Stat's list is loaded."""
        return msgspec.msgpack.decode(self.tables.former, type=dict[str, list[FormerCity]])
