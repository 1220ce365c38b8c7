"""Looks up areas by code and by name. Rows stay packed in strings until they are asked for."""

import re
import zlib
from bisect import bisect_left
from functools import cached_property, lru_cache

import msgspec

from pluto.address.postal.areas import PostalArea

FIELD, AREA, ENTRY = "\t", "|", "\n"
_CODE_BITS = 0xFFFFFF
LONGEST_CITY, LONGEST_TOWN = 12, 24
_before_digit = re.compile("[0-9０-９]").split


class IndexTables(msgspec.Struct):
    """The index as it is stored."""

    date: str
    installed: bool
    """Whether `pluto postal update` supplied the data."""
    town_rows: int
    business_rows: int
    prefectures: dict[str, str]
    """Key → name."""
    cities: list[tuple[str, str, bytes]]
    """Prefecture, name, and in UTF-16 the entries: a town's key, its areas, the next key…"""
    city_names: dict[str, list[int]]
    """The key of each way to name a city → places in `cities`."""
    simple: dict[str, str]
    """Code → prefecture, city and town, where the code and the town mean each other and nothing else."""
    others: dict[str, str]
    """Every other code → its areas."""
    sharing: dict[str, str]
    """Full name → code, prefecture, city and town, for towns that are simple but for sharing their code."""
    names: bytes
    """The sorted `name_entry` of each simple code, in 64 bits: a twentieth of the memory of a dictionary."""


def name_entry(name: str, code: str) -> int:
    """A number that sorts by a hash of a town's full name, and carries its code."""
    return zlib.crc32(name.encode(errors="replace")) << 24 | int(code.replace("-", ""))


@lru_cache(maxsize=8192)
def _unpack_areas(prefecture: str, city: str, packed: str) -> list[PostalArea]:
    """The areas in a town's entry. Callers share the list, and must not change it."""
    rows = (row.split(FIELD) for row in packed.split(AREA) if row)
    return [PostalArea(code, prefecture, city, town, kind, note) for code, town, kind, note in rows]


class City:
    """A municipality, or a ward of a designated city."""

    def __init__(self, prefecture: str, name: str, packed: bytes) -> None:
        self.prefecture = prefecture
        self.name = name
        self._packed = packed

    def has(self, area: PostalArea) -> bool:
        return area.city == self.name and area.prefecture == self.prefecture

    def unpack(self) -> list[str]:
        return self._packed.decode("utf-16-le").split(ENTRY) if self._packed else []

    @cached_property
    def towns(self) -> dict[str, str]:
        """Key → packed areas. The empty key has the codes that belong to no town."""
        entries = iter(self.unpack())
        return dict(zip(entries, entries, strict=True))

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
        self._names = memoryview(tables.names).cast("Q")
        self._cities = [City(*city) for city in tables.cities]
        self._by_name = {(city.prefecture, city.name): city for city in self._cities}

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
        at = bisect_left(self._names, name_entry(name, "000-0000"))
        digits = f"{self._names[at % len(self._names)] & _CODE_BITS:07}"
        areas = self.areas(f"{digits[:3]}-{digits[3:]}")
        return areas[0] if areas[0].name == name else None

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
                return [(self._cities[number], end) for number in numbers]
        return []

    def cities_with(self, town: str) -> list[City]:
        """The cities that have a town with this key."""
        return [self._cities[ord(number)] for number in self._nationwide.get(town, "")]

    @cached_property
    def _nationwide(self) -> dict[str, str]:
        """Town key → its cities, a character for each, which takes a third of the memory of lists."""
        cities: dict[str, str] = {}
        for number, city in enumerate(self._cities):
            mark = chr(number)
            for town in city.unpack()[::2]:
                cities[town] = cities.get(town, "") + mark
        return cities
