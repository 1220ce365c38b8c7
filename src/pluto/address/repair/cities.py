"""Repairs of what stands before the town: prefecture, municipality and ward."""

from collections.abc import Iterator
from dataclasses import replace

from pluto.address.buildings import BUILDING
from pluto.address.characters import UNREADABLE
from pluto.address.folding import Folded, place_key
from pluto.address.locate import Reading, Repair, best_readings, read_town
from pluto.address.postal.areas import Area, Kind, without_county
from pluto.address.postal.index import City, Index
from pluto.address.repair.likeness import distance, is_akin, loose, merged_names, name_ends

_LONGEST_HEAD = 16  # prefecture, county and municipality


def repeated(index: Index, folded: Folded, given: list[Area], readings: list[Reading]) -> Iterator[Reading]:
    """東京都東京都世田谷区…, 世田谷区世田谷区…"""
    prefecture, after_prefecture = index.prefecture_at(folded.key, 0)
    again, start = index.prefecture_at(folded.key, readings[0].city_end if readings else after_prefecture)
    named = [reading.city for reading in readings]
    found = [
        read_town(city, folded, end, given)
        for city, end in index.cities_at(folded.key, start)
        if city in named or (not named and city.prefecture == prefecture == again)
    ]
    if len(found := best_readings(found, given)) == 1:
        yield replace(found[0], repair=Repair.REPEATED)


def restarted(index: Index, folded: Folded, reading: Reading) -> Iterator[Reading]:
    """A form has filled in the place, and its user has typed it again: 世田谷区若林東京都世田谷区若林…"""
    _, start = index.prefecture_at(folded.key, reading.town_end)
    for city, end in index.cities_at(folded.key, start):
        if city is reading.city and (again := read_town(city, folded, end, [])).areas == reading.areas:
            yield replace(again, repair=Repair.REPEATED)


def wrong_prefecture(index: Index, folded: Folded, given: list[Area]) -> Iterator[Reading]:
    """A city and its town after something else: 神奈川県町田市…, 北海度旭川市…, 東京世田谷区…"""
    prefecture, after_prefecture = index.prefecture_at(folded.key, 0)
    for start in [after_prefecture] if prefecture else range(2, 5):
        found = [
            read_town(city, folded, end, given)
            for city, end in index.cities_at(folded.key, start)
            if prefecture or distance(folded.key[:start], place_key(city.prefecture)) < 2
        ]
        found = best_readings([reading for reading in found if reading.areas], given)
        if len(found) == 1 and found[0].city.prefecture != prefecture:
            shortened = place_key(found[0].city.prefecture)[:-1] == folded.key[:start]
            yield replace(found[0], repair=Repair.SHORT_PREFECTURE if shortened else Repair.PREFECTURE)


def mistyped_ward(folded: Folded, given: list[Area], reading: Reading) -> Iterator[Reading]:
    """A ward's name with a mistake begins like a town of that ward: 仙台市太白句日本平."""
    ward = place_key(reading.city.name.partition("市")[2])
    end = reading.city_end + len(ward)
    if ward and end <= len(folded.key) and distance(folded.key[reading.city_end : end], ward) == 1:
        yield replace(read_town(reading.city, folded, end, given), repair=Repair.CITY)


def city_of_code(
    index: Index, folded: Folded, given: list[Area], readings: list[Reading]
) -> Iterator[Reading]:
    """The code and the town agree, but the municipality is mistyped, or has merged or been renamed."""
    key = folded.key
    prefecture, start = index.prefecture_at(key, 0)
    for area in given:
        city, town = index.city_of(area), place_key(area.town)
        is_town = area.kind in (Kind.TOWN, Kind.FLOOR)
        if not (is_town and prefecture in ("", area.prefecture) and _may_be_outdated(readings, city)):
            continue
        ends = name_ends(folded, start)
        for begin in range(min(max(ends, default=0), _LONGEST_HEAD) - 1, start, -1):
            if not key.startswith(town, begin):
                continue
            names = (area.city, without_county(area.city), area.prefecture + area.city)
            mistyped = any(distance(key[start:begin], place_key(name)) < 2 for name in names)
            reading = read_town(city, folded, begin, given)
            whole = reading.has_code(given) and not key.startswith(("区", "市"), reading.town_end)
            if whole and (mistyped or _is_municipality(folded, start, begin, area)):
                unreadable = not set(key[:begin]).isdisjoint(UNREADABLE)
                if loose(key[start:begin]) == loose(place_key(area.city)):  # 各務ヶ原市
                    yield reading
                yield replace(reading, repair=Repair.CITY_CHARACTER if unreadable else Repair.CITY)
        for end in ends:
            if town in merged_names(key[start:end]):
                yield Reading(city, start, start, end, city.areas(town), Repair.MERGED)


def _is_municipality(folded: Folded, start: int, end: int, area: Area) -> bool:
    """Whether this part of the key may be replaced: not if it holds more, as 架空様方世田谷区 does."""
    written = folded.key[start:end]
    before = written.removesuffix(place_key(area.city)).removesuffix(place_key(area.prefecture))
    is_place = not BUILDING.search(folded.text, folded.offsets[start], folded.offsets[end])
    return is_place and written[-1] in "市区町村郡" and before[-1:] in "都道府県郡市区町村"


def _may_be_outdated(readings: list[Reading], city: City) -> bool:
    """A municipality that exists today is not taken for another, but wards are redrawn and mixed up."""
    parent = city.name.partition("市")[0] + "市"
    return not readings or (
        city.name.endswith("区") and any(each.city.name.startswith(parent) for each in readings)
    )


def cities_of_town(index: Index, folded: Folded, wards: list[City]) -> list[Reading]:
    """Looks for the town in the whole country, or in these wards, where the city is left out, mistyped or no more."""
    key = folded.key
    prefecture, start = index.prefecture_at(key, 0)
    ends = name_ends(folded, start)
    last = max(ends, default=0)
    # Each way to take a town out of the text; in one city the one that reaches furthest counts, or the later.
    ways = [
        (key[begin:end], begin, end, Repair.CITY)
        for begin in range(min(last, _LONGEST_HEAD), start + 1, -1)
        if key[begin - 1] in "市区町村" + UNREADABLE
        for end in range(begin + 1, last + 1)
        if end in ends or end > begin + 1
    ]
    if not wards:
        ways += [(town, start, end, Repair.MERGED) for end in ends for town in merged_names(key[start:end])]
        ways += [(key[start:end], start, end, Repair.INFERRED) for end in ends]
    sure: dict[City, Reading] = {}
    doubtful: dict[City, Reading] = {}
    for town, begin, end, repair in sorted(ways, key=lambda way: way[2]):
        for city in index.cities_with(town):
            if prefecture not in ("", city.prefecture) or (wards and city not in wards):
                continue
            if begin == start or wards or is_akin(key[start:begin], city):
                sure[city] = Reading(city, begin, begin, end, city.areas(town), repair)
            elif end in ends:
                doubtful[city] = Reading(city, begin, begin, end, city.areas(town), Repair.DOUBTFUL)
    reach = max((reading.town_end for reading in sure.values()), default=0)
    return [reading for reading in (doubtful | sure).values() if reading.town_end >= reach]
