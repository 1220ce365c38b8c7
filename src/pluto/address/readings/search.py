"""Finds the city and the town among an address's words, in Western or Japanese order."""

import re
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from pluto.address.folding import place_key
from pluto.address.postal.areas import PostalArea
from pluto.address.postal.index import City, PostalIndex
from pluto.address.readings.lots import LOT_ONLY
from pluto.address.readings.names import Rank, town_sounds, unit_names
from pluto.address.readings.sounds import marked, rough_key, sound_key
from pluto.address.readings.words import Words

_AZA = re.compile("(?:o+|ko)?aza").fullmatch
_AZA_FOLLOWS = re.compile(r"字|あざ|アザ|(?i:aza)\b").match
_OLD_WARD = re.compile(".{3,12}(?:ku|ward)").fullmatch
_CROSSING = re.compile(".+(?:agaru|iru|[dt]o[ou]?ri)").fullmatch  # in Kyoto
_MOST_HEADS, _MOST_CITIES = 150, 16  # More come only from names that are repeated over and over.
_ORDER = list(Rank).index


class Head(NamedTuple):
    """A run of prefecture, county, city and ward, in any order. The positions are pieces of `Words`."""

    start: int
    end: int
    ranks: tuple[Rank, ...]
    cities: set[City]

    @property
    def names_city(self) -> bool:
        return Rank.CITY in self.ranks or Rank.WARD in self.ranks


class Likeness(IntEnum):
    """How well some words fit a town's reading."""

    SIMILAR = 0  # a letter or two apart
    BEGINS = 1  # but other words run on from them
    ROUGH = 2  # but for what people misread
    EXACT = 3


class TownMatch(NamedTuple):
    """A town that some words name, beside a head."""

    head: Head
    city: City
    town: str
    """Its key."""
    start: int
    end: int
    likeness: Likeness
    closeness: int
    """Higher where the length of the vowels fits too."""
    agrees: bool
    """Whether the postal code means this town."""
    skipped: tuple[int, int] | None = None
    """A ward that is no more, between the head and the town."""

    @property
    def merit(self) -> tuple[int, ...]:
        """What is written exactly wins over the code; otherwise the code does."""
        exact = self.likeness == Likeness.EXACT
        length = self.head.end - self.head.start + self.end - self.start
        if exact:
            return (True, not self.skipped, length, self.closeness, self.agrees)
        return (False, self.agrees, self.likeness, self.closeness, length)


def find_heads(index: PostalIndex, words: Words) -> list[Head]:
    """Every run of units that lie in one another."""
    names, found_at = unit_names(index), dict[int, list[Head]]()

    def units_at(start: int) -> list[Head]:
        if start not in found_at:
            found_at[start] = [
                Head(start, end, ranks, cities)
                for end in words.reach(start)
                if words.kinds[end - 1] in ("kana", "romaji") or words.may_end_unit(end)
                for key in {words.place_key(start, end), *map(sound_key, words.sounds(range(start, end)))}
                for ranks, cities in names.get(key, {}).items()
                if words.may_end_unit(end)
            ]
        return found_at[start]

    starts = [at for at in range(words.count) if words.is_edge(at) and words.kinds[at] != "number"]
    heads = [unit for at in starts for unit in units_at(at)]
    for head in heads:  # The list grows as it is read.
        if len(heads) > _MOST_HEADS:
            return []
        for unit in units_at(head.end) if len(head.ranks) < 5 else ():
            repeated = set(head.ranks) & set(unit.ranks) - {Rank.PREFECTURE}
            # In kana without spaces the units come in order, and a town may begin like its prefecture.
            upward = not words.is_edge(head.end) and _ORDER(unit.ranks[0]) <= _ORDER(head.ranks[-1])
            if not (repeated or upward) and (cities := head.cities & unit.cities):
                heads.append(Head(head.start, unit.end, head.ranks + unit.ranks, cities))
    return heads


def find_towns(
    index: PostalIndex, words: Words, heads: list[Head], given: list[PostalArea]
) -> list[TownMatch]:
    """The towns that the words may name, the best first."""
    coded = {(index.city_of(area), place_key(area.town)) for area in given if area.town}
    own = {city for city, _ in coded}
    # A name that a longer head explains is no town, unless the code says so: Chuo, Osaka.
    longest = [head for head in heads if not any(_holds(other, head) for other in heads if other.names_city)]
    searches = [(head, head.cities) for head in longest if head.names_city]
    if len(searches) > _MOST_CITIES:
        return []
    searches += [(head, head.cities & own) for head in heads if head not in longest or not head.names_city]
    searches.append((Head(0, 0, (), own), own))
    found: list[TownMatch] = []
    for head, cities in searches:
        sure = head.names_city and head in longest
        if not sure and any(each.agrees and each.likeness == Likeness.EXACT for each in found):
            break
        found += (each for each in _beside(words, head, cities, coded) if sure or each.agrees)
    if not any(each.likeness == Likeness.EXACT for each in found):
        found += (
            each
            for head in longest
            if head.names_city and (own or words.kinds[head.end - 1] != "kanji")
            for each in _similar_towns(words, head, coded)
        )
    return sorted(found, key=lambda each: each.merit, reverse=True)


def _holds(one: Head, other: Head) -> bool:
    return one.start <= other.start and other.end <= one.end and one[:2] != other[:2]


def _beside(words: Words, head: Head, cities: set[City], coded: set[tuple[City, str]]) -> Iterator[TownMatch]:
    """The matches of these cities' towns before and after the head."""
    ordered = sorted(cities, key=lambda city: (city.prefecture, city.name))
    for start, end, skipped in _spans(words, head) if cities else ():
        whole = _is_whole(words, start, end, after=start >= head.end)
        sounds, kanji = _sounds(words, start, end), words.place_key(start, end)
        keys = [(sound_key(sound), sound) for sound in sounds]
        # 東光1-2-3 is in 東光1条, but no lot's number is ever more than a guess at a name.
        counted = words.kinds[end - 1] == "number"
        for city in ordered:
            for town, likeness, closeness in _fits(city, keys, kanji, whole=whole, exact=not counted):
                kana = words.kinds[start] == "kana"
                closeness = (
                    closeness
                    if kana or any(":" in marked(sound) for sound in sounds[:1])
                    else min(closeness, 1)
                )
                if head.ranks or likeness >= Likeness.ROUGH:
                    yield TownMatch(
                        head, city, town, start, end, likeness, closeness, (city, town) in coded, skipped
                    )


def _is_whole(words: Words, start: int, end: int, *, after: bool) -> bool:
    """Whether no other word runs on from this name, on the side away from the head. A marked 字 name does not."""
    if after:
        return words.is_break(end) or bool(_AZA_FOLLOWS(words.text, words.starts[end]))
    return words.is_break(start) or any(map(_AZA, words.sounds([start - 1])))


def _fits(
    city: City, keys: list[tuple[str, str]], kanji: str, *, whole: bool, exact: bool
) -> Iterator[tuple[str, Likeness, int]]:
    """The city's towns that fit these sounds, or this name in Japanese."""
    best = Likeness.BEGINS if not whole else Likeness.EXACT if exact else Likeness.ROUGH
    if kanji and kanji in city.towns and exact:
        yield kanji, best, 2
    towns = town_sounds(city)
    for key, sound in keys:
        for town, reading in towns.exact.get(key, ()):
            one, other = marked(sound), marked(reading)
            yield town, best, (one == other) + (one.replace(":", "") == other.replace(":", ""))
        if whole and exact and len(key) > 2 and key not in towns.exact:
            yield from ((town, Likeness.ROUGH, 0) for town, _ in towns.rough.get(rough_key(key), ()))


def _similar_towns(words: Words, head: Head, coded: set[tuple[City, str]]) -> Iterator[TownMatch]:
    """The towns that are a letter or two from a whole name beside the head, the nearest of each name first."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    for start, end, skipped in _spans(words, head):
        if words.kinds[end - 1] == "number" or not words.is_break(end if start >= head.end else start):
            continue
        for key in map(sound_key, words.sounds(range(start, end))[:1]):
            for city in sorted(head.cities, key=lambda city: (city.prefecture, city.name)):
                towns = town_sounds(city).exact
                for near, distance, _ in extract(
                    key, list(towns), scorer=OSA.distance, score_cutoff=min(len(key) // 4, 2)
                ):
                    for town, _ in towns[near]:
                        agrees = (city, town) in coded
                        yield TownMatch(
                            head, city, town, start, end, Likeness.SIMILAR, -int(distance), agrees, skipped
                        )


def _sounds(words: Words, start: int, end: int) -> list[str]:
    sounds = words.sounds(range(start, end))
    if words.kinds[end - 1] == "number":
        return [f"{sound}zyou" for sound in sounds]
    for middle in range(start + 1, end):
        if "," in words.before(middle):  # Oda, Hayato-cho is 隼人町小田.
            sounds += words.sounds([*range(middle, end), *range(start, middle)])
    return sounds


def _spans(words: Words, head: Head) -> Iterator[tuple[int, int, tuple[int, int] | None]]:
    """Where a town's name may stand, each with the old ward that parts it from the head, if any."""
    for start in range(words.count):
        if head.start <= start < head.end or _is_in_lot(words, start):
            continue
        after = start >= head.end
        if not (
            words.is_edge(start)
            or (after and head.ranks and words.kinds[start] == "kana")
            or start == head.end
            or words.written(start - 1, start) == "字"
        ):
            continue
        if after and (gap := _gap(words, head, head.end, start)) is None:
            continue
        for end in words.reach(start):
            if not after and (end > head.start or not (words.is_edge(end) or end == head.start)):
                continue
            if words.kinds[end - 1] == "number" and (end == start + 1 or not _is_in_lot(words, end)):
                continue
            if not after and (gap := _gap(words, head, end, head.start)) is None:
                continue
            yield start, end, ((head.end, start) if after else (end, head.start)) if gap else None


def _is_in_lot(words: Words, at: int) -> bool:
    """Whether this is a number that a dash joins to the one before it."""
    joined = 0 < at < words.count and words.kinds[at - 1] == words.kinds[at] == "number"
    return joined and words.before(at).strip(" 　,、\n") != ""


def _gap(words: Words, head: Head, start: int, end: int) -> bool | None:
    """None if these pieces cannot stand between a head and its town; otherwise whether they are an old ward."""
    if start == end or not head.ranks or LOT_ONLY(words.written(start, end)):
        return False
    if set(words.kinds[start:end]) == {"kanji"}:
        return False if words.written(start, end) in ("大字", "字") else None
    sound = "".join(words.sounds(range(start, end))[:1])
    if not sound:
        return None
    if _AZA(sound) or (_CROSSING(sound) and any(city.name.startswith("京都市") for city in head.cities)):
        return False
    if (
        Rank.WARD in head.ranks
        or not head.names_city
        or not any(city.name[-1] == "区" for city in head.cities)
    ):
        return None
    rest = (at for at in range(start, end) if words.is_edge(at))
    wards = (
        "".join(words.sounds(range(at, end))[:1])
        for at in rest
        if at == start or LOT_ONLY(words.written(start, at))
    )
    return True if _OLD_WARD(sound) or any(map(_OLD_WARD, wards)) else None
