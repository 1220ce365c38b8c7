"""Finds the city and the town that an address names, in any spelling but without mistakes."""

import re
from dataclasses import dataclass, field
from enum import Enum, auto

from pluto.address.folding import Folded, place_key
from pluto.address.lot import LOT, skip_space
from pluto.address.postal.areas import Area, without_county
from pluto.address.postal.index import City, Index
from pluto.address.postal.notes import note_names

# Kyoto gives a crossing before the town, as in 寺町通御池上る上本能寺前町, and that may count blocks.
_BEFORE_KYOTO_LOT = re.compile(r"(?:\D|\d+(?=[丁町筋条]))*+")
_CROSSING = re.compile(r"(?!.*(?:[区郡]|京都)).*?(?:通|[上下][るルがﾙ]|[東西]入|[上下].+町)", re.DOTALL)
_MUNICIPALITY_GOES_ON = re.compile("[^-\U000f0000-\U000fffff]{0,3}[市郡区県]")


class Repair(Enum):
    """What must change in the text for a reading to hold."""

    NONE = auto()
    REPEATED = auto()
    SHORT_PREFECTURE = auto()
    PREFECTURE = auto()
    CITY = auto()
    CITY_CHARACTER = auto()
    TOWN_CHARACTER = auto()
    MERGED = auto()  # The old municipality's name has become part of the town's.
    INFERRED = auto()  # No municipality is named.
    DOUBTFUL = auto()  # Too much: the reading is only a candidate.


@dataclass(slots=True)
class Reading:
    """One way to read the start of an address. The positions are in the folded key."""

    city: City
    city_end: int
    town_start: int
    town_end: int
    areas: list[Area] = field(default_factory=list)
    """Those of the town; none if no town was found."""
    repair: Repair = Repair.NONE

    def has_code(self, given: list[Area]) -> bool:
        return bool(given) and any(area.code == given[0].code for area in self.areas)

    def has_city(self, given: list[Area]) -> bool:
        return any(map(self.city.has, given))

    def names_city(self, key: str) -> bool:
        """Whether the text has the city's own name, so that it is not merely inferred."""
        return key.endswith(place_key(self.city.name[-2:]), 0, self.city_end)


def locate(index: Index, folded: Folded, given: list[Area]) -> list[Reading]:
    """The best readings: none if no city is named, several if they are equally good."""
    prefecture, start = index.prefecture_at(folded.key, 0)
    readings = [
        read_town(city, folded, end, given)
        for city, end in index.cities_at(folded.key, start)
        if prefecture in ("", city.prefecture)
    ]
    if any(reading.has_code(given) for reading in readings):
        return best_readings(readings, given)
    # There are two 府中市. If the code says which, a town of the other does not move the address there.
    prefectures = {reading.city.prefecture for reading in readings if reading.has_city(given)}
    readings = [reading for reading in readings if not prefectures or reading.city.prefecture in prefectures]
    named = readings[0].city_end if readings else 0
    readings = [
        Reading(each.city, named, named, named) if _is_thin(folded, each) else each for each in readings
    ]
    if not prefecture and named and not any(reading.has_city(given) for reading in readings):
        readings = [reading for reading in readings if not _may_be_town(index, folded, reading)]
    return best_readings(readings + _without_city(index, folded, given, named), given)


def best_readings(readings: list[Reading], given: list[Area]) -> list[Reading]:
    """Those that have a town, agree with the postal code, and explain most of the text."""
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
    if city.name.startswith("京都市") and (reading := _after_crossing(city, folded, start, given)):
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


def cities_of_code(index: Index, folded: Folded, given: list[Area]) -> list[Reading]:
    """Readings without a town yet, for a text that leaves the city to the postal code."""
    prefecture, start = index.prefecture_at(folded.key, 0)
    cities = dict.fromkeys(index.city_of(area) for area in given if prefecture in ("", area.prefecture))
    return [Reading(city, start, start, start) for city in cities]


def lot_follows(folded: Folded, position: int) -> bool:
    """Whether a lot number begins at this position of the key."""
    return bool(LOT.match(folded.text, skip_space(folded.text, folded.offsets[position])))


def _cuts_lot(folded: Folded, reading: Reading) -> bool:
    """Whether the name ends in what is really the lot's first number: the town 中央一 in 中央1-2."""
    return (
        folded.text[folded.offsets[reading.town_end] - 1].isdecimal()
        and not reading.areas[0].town[-1].isdecimal()
    )


def _is_thin(folded: Folded, reading: Reading) -> bool:
    """One character that runs on into other text is too little to choose a ward by: 南 in 新潟市南口."""
    short = reading.town_end - reading.town_start == 1
    return short and not reading.names_city(folded.key) and not lot_follows(folded, reading.town_end)


def _may_be_town(index: Index, folded: Folded, reading: Reading) -> bool:
    """Without prefecture and county, 栄町 is one of hundreds of towns rather than the municipality."""
    name = folded.key[: reading.city_end]
    if name[-1] not in "町村" or "郡" in name:
        return False
    ends = range(reading.town_end, reading.town_end + 6)
    return any(city is not reading.city for end in ends for city in index.cities_with(folded.key[:end]))


def _without_city(index: Index, folded: Folded, given: list[Area], named: int) -> list[Reading]:
    """Local lists begin with the town. `named` is the end of what seemed to be a city's name, or 0."""

    def holds(reading: Reading) -> bool:
        end = reading.town_end
        if not lot_follows(folded, end) and _MUNICIPALITY_GOES_ON.match(folded.key, end):
            return False  # 篠山 in 篠山市網掛
        if not named:
            return True
        # 川崎町 may be a town of the code's city, but 岡谷市 is not the town that 岡谷市 has for its bare lots.
        likely = reading.has_code(given) or not reading.city_end
        begins_text = reading.town_start == reading.city_end and end >= named
        return likely and begins_text and reading.areas[0].town != without_county(reading.city.name)

    readings = [
        read_town(each.city, folded, each.city_end, given) for each in cities_of_code(index, folded, given)
    ]
    return [reading for reading in readings if reading.areas and holds(reading)]


def _after_crossing(city: City, folded: Folded, start: int, given: list[Area]) -> Reading | None:
    """The town that ends last before the lot, where a crossing comes first."""
    names = _BEFORE_KYOTO_LOT.match(folded.text, folded.offsets[start])
    if not (names and _CROSSING.match(names[0])):
        return None
    key = folded.key[: sum(offset <= names.end() for offset in folded.offsets) - 1]
    readings = [
        Reading(city, start, begin, end, city.areas(key[begin:end]))
        for begin in range(start, len(key))
        for end in city.towns_at(key, begin)
        if begin == start or re.search("[通上下入角]", key[start:begin])
    ]
    # A street is often named like a town: 大和大路通, 三条.
    towns = [each for each in readings if not re.search("[上下]ル|[東西]入|^通", key[each.town_end :])]
    # The crossing may also follow the town.
    towns = towns or [
        each
        for each in readings
        if each.town_start == start and re.match("町(?!通)", key[each.town_end - 1 :])
    ]
    return max(
        towns,
        key=lambda each: (each.town_end, each.town_start == start, each.has_code(given), -each.town_start),
        default=Reading(city, start, start, start),
    )
