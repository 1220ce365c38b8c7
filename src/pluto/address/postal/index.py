"""Looks up areas by code and by name. Rows stay packed until they are asked for, so loading takes no time."""

import re
import zlib
from bisect import bisect_left
from codecs import utf_16_le_decode
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Final, NamedTuple

import msgspec

from pluto.address.postal.areas import PostalArea
from pluto.text import compile_late

FIELD, AREA, ENTRY = "\t", "|", "\n"
LONGEST_CITY, LONGEST_TOWN = 12, 24
_CITY_NAME = compile_late("(?s).+[市区町村]")
_is_code = re.compile("[0-9]{3}-[0-9]{4}").fullmatch
_VALUE_BITS = 0xFFFFFF
_new = tuple.__new__  # A named tuple's own constructor takes twice as long.


class Sequel:
    """What may follow an area's name, written in full beside its code, and leave the town beyond doubt."""

    NONE: Final = ""  # A number may belong to the name, or the area is no town of its own.
    LOT: Final = "l"
    AZA: Final = "a"  # a lot, or a 字 name that does not make it a longer town


class City(msgspec.Struct, array_like=True, eq=False, dict=True):
    """A municipality, or a ward of a designated city."""

    prefecture: str
    name: str
    key: str
    name_end: str
    """The key of the name's last two characters."""
    kana: str
    stands_alone: bool
    """Whether the name means this city even without its prefecture."""
    longest: int
    """The length of the longest town's key."""
    stems: str
    """What stands before a number in the towns' keys: 北 for 北3条西. Each has an `ENTRY` on both sides."""
    irregular: str
    """Likewise the keys that several names share, and those of names whose end is open to doubt."""
    packed_areas: memoryview
    """A town's key → its areas."""
    packed_readings: memoryview
    """A town's key → its readings."""

    def has(self, area: PostalArea) -> bool:
        return area.city == self.name and area.prefecture == self.prefecture

    @cached_property
    def towns(self) -> dict[str, str]:
        """Key → packed areas. The empty key has the codes that belong to no town."""
        return _unpack(self.packed_areas)

    @cached_property
    def _keys(self) -> str:
        return ENTRY.join(("", *self.towns, ""))

    def towns_with(self, characters: str) -> list[str]:
        """The keys of the towns that have any of these characters."""
        keys, starts = self._keys, set()
        for character in characters:
            at = -1
            while (at := keys.find(character, at + 1)) >= 0:
                starts.add(keys.rfind(ENTRY, 0, at) + 1)
        return [keys[start : keys.find(ENTRY, start)] for start in sorted(starts)]

    def readings(self) -> Iterator[tuple[str, str]]:
        """Each town's key with each of its readings, in katakana."""
        for key, readings in _unpack(self.packed_readings).items():
            for reading in readings.split(AREA):
                yield key, reading

    def areas(self, key: str) -> list[PostalArea]:
        """The areas of the town with this key."""
        return _unpack_areas(self.prefecture, self.name, self.towns.get(key, ""))

    def towns_at(self, key: str, start: int) -> list[int]:
        """The ends of the town names that begin at `start`, the longest first."""
        towns, name, ends = self.towns, key[start : start + self.longest], []
        while name:
            if name in towns:
                ends.append(start + len(name))
            name = name[:-1]
        return ends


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
    cities: list[City]
    city_names: dict[str, list[int]]
    """The key of each way to name a city → places in `cities`."""
    listed: dict[str, int]
    """A city's name after its prefecture's, and also alone where it `stands_alone` → its place in `cities`."""
    name_lengths: dict[str, bytes]
    """The first five characters of those names, or two without a prefecture → their lengths, the shortest first."""
    codes: memoryview
    """An array of every code as a number, in order."""
    thousands: memoryview
    """An array of where in `codes` each thousand begins, which leaves a search a few steps."""
    entry_starts: memoryview
    """An array of where each code's entry begins in `entries`, and where the last one ends."""
    entries: memoryview
    """In UTF-16. See `PostalIndex.entry`."""
    towns: memoryview
    """Hashed: each town's key → its places in `cities`."""
    former: memoryview
    """In MessagePack: the key of a former name → each `FormerCity` that had it."""


def pack(entries: dict[str, str]) -> memoryview:
    """A dictionary in the form that is quickest to unpack."""
    return memoryview(ENTRY.join(map(ENTRY.join, entries.items())).encode("utf-16-le"))


def _unpack(packed: memoryview) -> dict[str, str]:
    entries = iter(utf_16_le_decode(packed)[0].split(ENTRY))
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


class PostalIndex:
    """The whole national data."""

    def __init__(self, tables: IndexTables) -> None:
        self.tables = tables
        self.cities = tables.cities
        self._towns = tables.towns.cast("Q")
        self._codes, self._thousands = tables.codes.cast("I"), tables.thousands.cast("I")
        self._starts, self._entries = tables.entry_starts.cast("I"), tables.entries
        self.areas = lru_cache(maxsize=8192)(self._areas)
        """What a code means; nothing if it is unknown. Callers share the list, and must not change it."""

    def entry(self, code: str) -> list[list[str]]:
        """The fields of each area of a code, which is written as 123-4567.

        They are prefecture, city, town, kind and note; then its `Sequel`, whether the town has other codes,
        and the characters of a key with which longer towns go on from its name.
        """
        if not _is_code(code):
            return []
        number = int(code.replace("-", ""))
        end = self._thousands[number // 1000 + 1]
        at = bisect_left(self._codes, number, self._thousands[number // 1000], end)
        if at == end or self._codes[at] != number:
            return []
        entry = utf_16_le_decode(self._entries[self._starts[at] : self._starts[at + 1]])[0]
        return [area.split(FIELD) for area in entry.split(AREA)] if AREA in entry else [entry.split(FIELD)]

    def _areas(self, code: str) -> list[PostalArea]:
        return [_new(PostalArea, (code, *fields[:5])) for fields in self.entry(code)]

    def all_areas(self) -> Iterator[PostalArea]:
        """Every area, by its code."""
        for number in self._codes:
            yield from self._areas(f"{number // 10_000:03}-{number % 10_000:04}")

    def city_as_listed(self, text: str) -> tuple[City, int] | None:
        """The city whose name begins the text just as Japan Post spells it, and where that name ends."""
        lengths = self.tables.name_lengths
        for length in lengths.get(text[:5]) or lengths.get(text[:2]) or ():
            if (number := self.tables.listed.get(text[:length])) is not None:
                return self.cities[number], length
        return None

    def city_of(self, area: PostalArea) -> City:
        return self.cities[self.tables.listed[area.prefecture + area.city]]

    def prefecture_at(self, key: str, start: int) -> tuple[str, int]:
        """The prefecture that is named at `start`, if any, and where its name ends."""
        for end in (start + 3, start + 4):
            if name := self.tables.prefectures.get(key[start:end]):
                return name, end
        return "", start

    def cities_at(self, key: str, start: int) -> list[tuple[City, int]]:
        """The cities with the longest name that begins at `start`, and where that name ends."""
        names = self.tables.city_names
        end = start + LONGEST_CITY
        while name := _CITY_NAME.match(key, start, end):
            end = name.end()
            if numbers := names.get(name[0]):
                return [(self.cities[number], end) for number in numbers]
            end -= 1
        return []

    def cities_with(self, town: str, prefecture: str = "") -> list[City]:
        """The cities that have a town with this key, in this prefecture or in any."""
        cities = map(self.cities.__getitem__, _values(self._towns, town))
        return [city for city in cities if prefecture in ("", city.prefecture) and town in city.towns]

    @cached_property
    def former_cities(self) -> dict[str, list[FormerCity]]:
        """By the key of their name, without a county. Empty unless e-Stat's list is loaded."""
        return msgspec.msgpack.decode(self.tables.former, type=dict[str, list[FormerCity]])
