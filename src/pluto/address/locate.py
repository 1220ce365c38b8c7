"""Finds the city and the town that an address names, in any spelling but without mistakes."""

import re
from dataclasses import dataclass, field

from pluto.address.folding import Folded, place_key
from pluto.address.lot import LOT
from pluto.address.postal.areas import Area, without_county
from pluto.address.postal.index import City, Index
from pluto.address.postal.notes import note_names

# Kyoto gives a crossing before the town: 寺町通御池上る上本能寺前町. The lot is the first number that is no part of it.
_BEFORE_KYOTO_LOT = re.compile(r"(?:\D|\d+(?=[丁町筋条]))*+")
_SPACE = re.compile(r"\s*")


@dataclass(slots=True)
class Reading:
    """One way to read the start of an address. The positions are in the folded key."""

    city: City
    city_end: int
    town_start: int
    town_end: int
    areas: list[Area] = field(default_factory=list)
    """Those of the town; none if no town was found."""
    repair: str = ""
    """The code of the finding, if the text must be changed to be read so."""

    def has_code(self, given: list[Area]) -> bool:
        return bool(given) and any(area.code == given[0].code for area in self.areas)

    def names_city(self, key: str) -> bool:
        """Whether the text has the city's own name, so that it is not merely inferred."""
        return key.endswith(place_key(self.city.name[-2:]), 0, self.city_end)

    def has_city(self, given: list[Area]) -> bool:
        return any(map(self.city.has, given))


def lot_follows(folded: Folded, position: int) -> bool:
    """Whether a lot number begins at this position of the key."""
    return bool(LOT.match(folded.text, skip_space(folded.text, folded.offsets[position])))


def skip_space(text: str, start: int) -> int:
    space = _SPACE.match(text, start)
    return space.end() if space else start


def locate(index: Index, folded: Folded, given: list[Area]) -> list[Reading]:
    """The best readings: none if no city is named, several if they are equally good."""
    prefecture, start = index.prefecture_at(folded.key, 0)
    readings = [
        read_town(city, folded, end, given)
        for city, end in index.cities_at(folded.key, start)
        if prefecture in ("", city.prefecture)
    ]
    if given and not any(reading.has_code(given) for reading in readings):
        readings += _without_city(index, folded, given, readings[0].city_end if readings else 0)
    return best_readings(readings, given)


def best_readings(readings: list[Reading], given: list[Area]) -> list[Reading]:
    """Those that explain most of the text, and then agree best with the postal code."""
    if len(readings) < 2:
        return readings
    ranks = [
        (bool(each.areas), each.has_code(given), each.town_end, each.has_city(given)) for each in readings
    ]
    best = max(ranks)
    return [reading for reading, rank in zip(readings, ranks, strict=True) if rank == best]


def read_town(city: City, folded: Folded, start: int, given: list[Area]) -> Reading:
    """The reading of a town that follows its city at `start`."""
    key = folded.key
    if city.name.startswith("京都市") and (reading := _after_street(city, folded, start, given)):
        return reading
    readings = [
        Reading(city, start, start, end, city.areas(key[start:end])) for end in city.towns_at(key, start)
    ]
    readings = [reading for reading in readings if not _cuts_lot(folded, reading)]
    if not readings:
        return Reading(city, start, start, start)
    longest, *shorter = readings
    if not shorter or longest.has_code(given):
        return longest
    # The longer name may only happen to begin a 字 name of a shorter town: 生野屋西 in 生野屋西村.
    whole = lot_follows(folded, longest.town_end)
    for reading in shorter:
        end = reading.town_end
        names = (name for area in reading.areas for name in note_names(area) if key.startswith(name, end))
        reach = end + max(map(len, names), default=0)
        if reach > longest.town_end or (reading.has_code(given) and (not whole or reach == longest.town_end)):
            return reading
    return longest


def _cuts_lot(folded: Folded, reading: Reading) -> bool:
    """Whether the name ends in what is really the lot's first number: the town 中央一 in 中央1-2."""
    return (
        folded.text[folded.offsets[reading.town_end] - 1].isdecimal()
        and not reading.areas[0].town[-1].isdecimal()
    )


def _without_city(index: Index, folded: Folded, given: list[Area], named: int) -> list[Reading]:
    """Local lists begin with the town, and leave the city to the postal code.

    `named` is the end of what seemed to be a city's name, if anything did.
    """
    prefecture, start = index.prefecture_at(folded.key, 0)
    cities = dict.fromkeys(index.city_of(area) for area in given if prefecture in ("", area.prefecture))
    readings = [read_town(city, folded, start, given) for city in cities]
    return [
        reading
        for reading in readings
        if reading.areas
        and not _is_municipality(folded, reading)
        and (not named or _is_town_after_all(reading, given, start, named))
    ]


def _is_town_after_all(reading: Reading, given: list[Area], start: int, named: int) -> bool:
    """川崎町 may be a town of the code's city, but 岡谷市 is not the town that 岡谷市 has for its bare lots."""
    likely = reading.has_code(given) or (reading.town_end == named and not start)
    begins_text = reading.town_start == start and reading.town_end >= named
    return likely and begins_text and reading.areas[0].town != without_county(reading.city.name)


def _is_municipality(folded: Folded, reading: Reading) -> bool:
    """Whether the supposed town only begins the name of a municipality: 篠山 in 篠山市網掛."""
    following = folded.key[reading.town_end : reading.town_end + 4]
    return not lot_follows(folded, reading.town_end) and bool(
        re.match(r"[^-\U000f0000-\U000fffff]*[市郡区県]", following)
    )


def _after_street(city: City, folded: Folded, start: int, given: list[Area]) -> Reading | None:
    """The town that ends last before the lot, where a street comes first."""
    street = _BEFORE_KYOTO_LOT.match(folded.text, folded.offsets[start])
    if (
        not street
        or re.search("[区郡]|京都", street[0])
        or not re.search("通|[上下][るルがﾙ]|[東西]入|[上下].+町", street[0])
    ):
        return None
    key = folded.key[: sum(offset <= street.end() for offset in folded.offsets) - 1]
    readings = [
        Reading(city, start, begin, end, city.areas(key[begin:end]))
        for begin in range(start, len(key))
        for end in city.towns_at(key, begin)
        if begin == start or re.search("[通上下入角]", key[start:begin])
    ]
    # A street is often named like a town: 大和大路通, 三条.
    readings = [each for each in readings if not re.search("[上下]ル|[東西]入|^通", key[each.town_end :])]
    if not readings:
        return Reading(city, start, start, start)
    return max(
        readings,
        key=lambda each: (each.town_end, each.town_start == start, each.has_code(given), -each.town_start),
    )
