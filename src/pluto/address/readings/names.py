"""The postal data's prefectures, cities and towns by their sound. It is worked out when first needed."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import Enum
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from pluto.address.folding import place_key
from pluto.address.postal.areas import without_county
from pluto.address.postal.index import City, PostalIndex
from pluto.address.readings.sounds import kana_sound, number_sounds, romaji_sounds, rough_key, sound_key


class Rank(Enum):
    """What kind of unit a name is of."""

    PREFECTURE = "都道府県"
    COUNTY = "郡島"
    CITY = "市町村"
    WARD = "区"


# What may follow a unit's name, or be left out. Japan Post's own reading is one of the first two.
_SUFFIXES = {
    "都": "to to prefecture pref metropolis metropolitan city",
    "道": "- - prefecture pref",
    "府": "fu fu prefecture pref",
    "県": "ken ken prefecture pref",
    "郡": "gun gun county district",
    "島": "jima shima island",
    "市": "shi shi city",
    "区": "ku ku ward city",
    "町": "chou machi town",
    "村": "mura son village",
}
_WARD = re.compile("(.+市)(.+区)")


class TownSounds(NamedTuple):
    """A city's towns by their sound. Each value has towns' keys, each with the sound of its reading."""

    exact: dict[str, list[tuple[str, str]]]
    """By `sound_key`."""
    rough: dict[str, list[tuple[str, str]]]
    """By `rough_key`."""


@lru_cache(maxsize=1)
def unit_names(index: PostalIndex) -> dict[str, dict[tuple[Rank, ...], set[City]]]:
    """A name's sound key or place key → the ranks that it covers → the cities that lie in it."""
    units: dict[tuple[str, str], set[City]] = defaultdict(set)
    names: dict[str, dict[tuple[Rank, ...], set[City]]] = {}
    wards = defaultdict(list)
    for city in index.cities:
        if city.kana and (ward := _WARD.fullmatch(city.name)):
            wards[ward[1]].append(city.kana)
    for city in index.cities:
        units[city.prefecture, index.tables.prefecture_kana.get(city.prefecture, "")].add(city)
        parts = _parts(city, wards)
        for part in parts:
            units[part].add(city)
        if len(parts) > 1 and city.kana:  # in one word
            ranks = tuple(_rank(name) for name, _ in parts)
            names.setdefault(sound_key(kana_sound(city.kana)), {}).setdefault(ranks, set()).add(city)
    for (name, kana), cities in units.items():
        for key in (place_key(name), *_keys(name, kana)):
            names.setdefault(key, {}).setdefault((_rank(name),), set()).update(cities)
    return names


@lru_cache(maxsize=2048)
def town_sounds(city: City) -> TownSounds:
    towns = TownSounds({}, {})
    for town, reading in city.readings():
        for sound in _said(kana_sound(reading)):
            key = sound_key(sound)
            towns.exact.setdefault(key, []).append((town, sound))
            towns.rough.setdefault(rough_key(key), []).append((town, sound))
    return towns


def _said(sound: str) -> Iterator[str]:
    """The reading with its digits spelt out. North 1 West is also said without its 条."""
    if sound.isalpha():
        yield sound
        return
    for form in dict.fromkeys((sound, re.sub(r"(?<=\d)zyou(?=(?:higasi|nisi|minami|kita)$)", "", sound))):
        parts = [number_sounds(part) if part.isdecimal() else (part,) for part in re.split(r"(\d+)", form)]
        yield from map("".join, product(*parts))


def _rank(name: str) -> Rank:
    return next((rank for rank in Rank if name[-1] in rank.value), Rank.CITY)


def _parts(city: City, wards: dict[str, list[str]]) -> list[tuple[str, str]]:
    """A city's name as its units, each with its reading. The postal data runs the readings together."""
    own, kana = without_county(city.name), city.kana
    if ward := _WARD.fullmatch(city.name):
        ends = (at + 1 for at, syllable in enumerate(kana) if syllable == "シ")
        cut = max(
            (end for end in ends if all(each.startswith(kana[:end]) for each in wards[ward[1]])), default=0
        )
        return [(ward[1], kana[:cut]), (ward[2], kana[cut:])]
    if own == city.name:
        return [(own, kana)]
    county = city.name.removesuffix(own)
    cut = (kana.rfind("グン", 0, -3) if county.endswith("郡") else kana.find("ジマ")) + 2
    return [(county, kana[:cut]), (own, kana[cut:])]


def _keys(name: str, kana: str) -> Iterator[str]:
    """The sound keys of a unit's name: with each suffix, and with none."""
    suffixes = [romaji_sounds(word)[0] for word in _SUFFIXES.get(name[-1], "-").split()]
    sound = kana_sound(kana)
    stem = next((sound.removesuffix(each) for each in suffixes[:2] if sound.endswith(each)), sound)
    for suffix in {"", *suffixes} if stem else ():
        yield sound_key(stem + suffix)
