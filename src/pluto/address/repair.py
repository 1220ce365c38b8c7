"""Reads an address that has a mistake in it, where there is one good answer, or else lists the near ones."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pluto.address.characters import UNREADABLE
from pluto.address.folding import Folded, is_number, place_key
from pluto.address.locate import Reading, best_readings, lot_follows, read_town
from pluto.address.postal.areas import Area, Kind, without_county
from pluto.address.postal.index import LONGEST_TOWN, City, Index
from pluto.address.postal.notes import note_names

_LONGEST_HEAD = 16  # prefecture, county and municipality
_OPTIONAL = re.compile("[ノケツ・]|[町リ]$|(?<=条)通$")  # On keys: 霞関 for 霞が関, 山下 for 山下町.
_DOUBTFUL = "doubtful"  # In place of a repair: a candidate only.
_TELLING = set("東西南北上下中新前後内外左右甲乙大小元本")  # These tell real neighbours apart.


def repair(
    index: Index, folded: Folded, given: list[Area], readings: list[Reading]
) -> tuple[list[Reading], list[Area]]:
    """Better readings than those found as written, or the same ones; and areas that the text comes near."""
    towns = [area for area in given if area.kind in (Kind.TOWN, Kind.FLOOR)]
    if any(reading.areas for reading in readings):
        return _further(index, folded, given, towns, readings), []
    for attempt in (
        _repeated(index, folded, given, readings),
        _town_by_code(folded, towns, readings or _cities_of(index, folded, towns)),
        _wrong_prefecture(index, folded, given),
        _city_by_code(index, folded, towns, readings),
    ):
        if reading := next(attempt, None):
            return [reading], []
    if readings and lot_follows(folded, readings[0].city_end):
        return readings, []
    near = [each for reading in readings for each in _near_towns(folded, reading)]
    if len(readings) != 1:
        near += _towns_elsewhere(index, folded, readings)
    sure = [reading for reading in near if reading.repair != _DOUBTFUL]
    spelt = [reading for reading in sure if not reading.repair]
    # A valid code that says otherwise, even a catch-all, outweighs a likeness.
    trusted = spelt or ([] if any(reading.has_city(given) for reading in readings) else sure)
    if len(trusted) == 1 and (spelt or len(near) == 1 or trusted[0].repair != "character_repaired"):
        return trusted, []
    return readings, [area for reading in sure + near for area in reading.areas if area.kind != Kind.FLOOR]


def _further(
    index: Index, folded: Folded, given: list[Area], towns: list[Area], readings: list[Reading]
) -> list[Reading]:
    """A town matched by chance if a repaired reading reaches further: 焼津 in 焼津市焼津市小土."""
    first = readings[0]
    fixed = list(_town_by_code(folded, towns, readings))
    if not folded.key.endswith(
        place_key(first.city.name)[-2:], 0, first.city_end
    ):  # The city was not named in full.
        fixed += (*_wrong_prefecture(index, folded, given), *_city_by_code(index, folded, towns, []))
        fixed += _mistyped_ward(folded, given, first)
    fixed = [each for each in fixed if lot_follows(folded, each.town_end)]
    fixed += _repeated(index, folded, given, readings)
    return [each for each in fixed if each.areas and each.town_end > first.town_end][:1] or readings


def _mistyped_ward(folded: Folded, given: list[Area], reading: Reading) -> Iterator[Reading]:
    """A ward's name with a mistake begins like a town of that ward: 仙台市太白句日本平."""
    ward = place_key(reading.city.name.partition("市")[2])
    end = reading.city_end + len(ward)
    if ward and _distance(folded.key[reading.city_end : end], ward) == 1:
        yield replace(read_town(reading.city, folded, end, given), repair="city_repaired")


def _distance(one: str, other: str) -> int:
    """0, 1, or 2 for anything more. Two characters swapped count as one mistake."""
    from rapidfuzz.distance import OSA

    return OSA.distance(one, other, score_cutoff=1)


def _name_ends(folded: Folded, start: int) -> Iterator[int]:
    """Where a town's name may end: before a lot, a space or 字, and at the end of the text."""
    for end in range(start + 1, min(len(folded.key), start + LONGEST_TOWN) + 1):
        at = folded.offsets[end]
        if lot_follows(folded, end):
            yield end
            if not folded.text.startswith(("条", "線"), folded.offsets[min(end + 1, len(folded.key))]):
                return
        elif (
            end == len(folded.key) or folded.text[at].isspace() or folded.text.startswith(("字", "小字"), at)
        ):
            yield end


def _cities_of(index: Index, folded: Folded, given: list[Area]) -> list[Reading]:
    prefecture, start = index.prefecture_at(folded.key, 0)
    cities = dict.fromkeys(index.city_of(area) for area in given if prefecture in ("", area.prefecture))
    return [Reading(city, start, start, start) for city in cities]


def _repeated(index: Index, folded: Folded, given: list[Area], readings: list[Reading]) -> Iterator[Reading]:
    """東京都東京都世田谷区…, 世田谷区世田谷区…"""
    prefecture, after_prefecture = index.prefecture_at(folded.key, 0)
    first = readings[0].city_end if readings else after_prefecture
    again, start = index.prefecture_at(folded.key, first)
    if first and (readings or again == prefecture):
        found = [
            read_town(city, folded, end, given)
            for city, end in index.cities_at(folded.key, start)
            if (
                any(city is reading.city for reading in readings)
                if readings
                else city.prefecture == prefecture
            )
        ]
        found = best_readings(found, given)
        if len(found) == 1:
            yield replace(found[0], repair="place_repeated")


def _town_by_code(folded: Folded, given: list[Area], readings: list[Reading]) -> Iterator[Reading]:
    """The code's own town, spelt loosely, with one mistake, or by a name from its note."""
    key = folded.key
    for reading in readings:
        city, start = reading.city, reading.city_end
        for area in given:
            if not city.has(area):
                continue
            town = place_key(area.town)
            found = Reading(city, start, start, start, city.areas(town))
            for end in _name_ends(folded, start):
                if _OPTIONAL.sub("", key[start:end]) == _OPTIONAL.sub("", town):
                    yield replace(found, town_end=end)
                elif _distance(key[start:end], town) == 1 and (len(town) > 1 or key[start] in UNREADABLE):
                    yield replace(found, town_end=end, repair="character_repaired")
            written = key[start : start + len(town)]
            if len(town) == len(written) > 2 and written[-1] == town[-1] and _distance(written, town) == 1:
                yield replace(found, town_end=start + len(town), repair="character_repaired")
            if area.kind == Kind.TOWN and any(key.startswith(name, start) for name in note_names(area)):
                yield replace(found, areas=[area])


def _wrong_prefecture(index: Index, folded: Folded, given: list[Area]) -> Iterator[Reading]:
    """A city and its town after something else: 神奈川県町田市…, 北海度旭川市…, 東京世田谷区…"""
    prefecture, after_prefecture = index.prefecture_at(folded.key, 0)
    for start in [after_prefecture] if prefecture else range(2, 5):
        found = [
            read_town(city, folded, end, given)
            for city, end in index.cities_at(folded.key, start)
            if prefecture or _distance(folded.key[:start], place_key(city.prefecture)) < 2
        ]
        found = best_readings([reading for reading in found if reading.areas], given)
        if len(found) == 1 and found[0].city.prefecture != prefecture:
            shortened = place_key(found[0].city.prefecture)[:-1] == folded.key[:start]
            yield replace(found[0], repair="prefecture_added" if shortened else "prefecture_repaired")


def _city_by_code(
    index: Index, folded: Folded, given: list[Area], readings: list[Reading]
) -> Iterator[Reading]:
    """The code and the town agree, but the municipality is mistyped, or has merged or been renamed."""
    key = folded.key
    prefecture, start = index.prefecture_at(key, 0)
    for area in given:
        city, town = index.city_of(area), place_key(area.town)
        if prefecture not in ("", area.prefecture) or not _may_be_outdated(readings, city):
            continue
        for begin in range(min(max(_name_ends(folded, start), default=0), _LONGEST_HEAD) - 1, start, -1):
            names = (area.city, without_county(area.city), area.prefecture + area.city)
            mistyped = any(_distance(key[start:begin], place_key(name)) < 2 for name in names)
            if key.startswith(town, begin) and (mistyped or key[begin - 1] in "市区町村郡"):
                reading = read_town(city, folded, begin, given)
                if reading.has_code(given) and not key.startswith(("区", "市"), reading.town_end):
                    unreadable = re.search(f"[{UNREADABLE}]", key[:begin])
                    yield replace(reading, repair="character_repaired" if unreadable else "city_repaired")
        for end in _name_ends(folded, start):
            if town in _merged_names(key[start:end]):
                yield Reading(city, start, start, end, city.areas(town), "city_merged")


def _may_be_outdated(readings: list[Reading], city: City) -> bool:
    """A municipality that exists today is not taken for another, but wards are redrawn and mixed up."""
    parent = city.name.partition("市")[0]
    return not readings or (
        city.name.endswith("区") and any(each.city.name.startswith(f"{parent}市") for each in readings)
    )


def _merged_names(written: str) -> Iterator[str]:
    """What a town may be called since its municipality merged: 北会津町中荒井 for 北会津郡北会津村中荒井."""
    written = written[written.find("郡") + 1 :]
    for unit in re.finditer("(?<=.)[市町村](?=.)", written):
        for joint in dict.fromkeys((unit[0], "町", "区", "")):
            yield written[: unit.start()] + joint + written[unit.end() :]


def _near_towns(folded: Folded, reading: Reading) -> Iterator[Reading]:
    """The towns of the reading's city that are one mistake away, or that end or begin as written."""
    city, start = reading.city, reading.city_end
    for end in _name_ends(folded, start):
        written = folded.key[start:end]
        loose = _OPTIONAL.sub("", written)
        for town in city.towns:
            if len(written) < 2 or not (written[0] in town or written[1] in town):
                continue
            if _OPTIONAL.sub("", town) == loose:
                verdict = ""
            elif _distance(written, town) == 1:
                verdict = "character_repaired" if _is_slip(written, town) else _DOUBTFUL
            elif written in town:
                verdict = _DOUBTFUL
            else:
                continue
            yield Reading(city, start, start, end, city.areas(town), verdict)


def _is_slip(written: str, town: str) -> bool:
    """Whether one differing character is more likely a mistake than another, unlisted town."""
    differing = set(written) ^ set(town)
    if len(written) != len(town) and any(map(is_number, town)):
        return False  # It may be part of the number: 十〓条.
    if not differing.isdisjoint(UNREADABLE):
        return True
    return len(town) > 2 and differing.isdisjoint(_TELLING) and not any(map(is_number, differing))


def _towns_elsewhere(index: Index, folded: Folded, readings: list[Reading]) -> list[Reading]:
    """Looks for the town in the whole country, where the city is left out, mistyped or no more."""
    key = folded.key
    prefecture, start = index.prefecture_at(key, 0)
    ends = list(_name_ends(folded, start))
    found: dict[City, Reading] = {}

    def search(town: str, begin: int, end: int, code: str) -> None:
        for city in index.cities_with(town):
            if prefecture not in ("", city.prefecture) or (
                readings and all(city is not each.city for each in readings)
            ):
                continue
            akin = begin == start or readings or _is_akin(key[start:begin], city)
            if akin or end in ends:
                found[city] = Reading(city, begin, begin, end, city.areas(town), code if akin else _DOUBTFUL)

    for begin in range(start + 2, min(len(key), _LONGEST_HEAD)):
        if key[begin - 1] in "市区町村" + UNREADABLE:
            for end in range(begin + 1, max(ends, default=0) + 1):
                if end in ends or end > begin + 1:
                    search(key[begin:end], begin, end, "city_repaired")
    for end in [] if readings else ends:
        search(key[start:end], start, end, "city_inferred")
        for town in _merged_names(key[start:end]):
            search(town, start, end, "city_merged")
    return list(found.values())


def _is_akin(written: str, city: City) -> bool:
    """篠山市 for 丹波篠山市, 岩手郡滝沢村 for 滝沢市, or one mistake."""
    name = place_key(without_county(city.name))
    stem = written[written.find("郡") + 1 : -1]
    return (len(stem) > 1 and stem in name) or (
        len(name) > 2 and _distance(written, place_key(city.name)) < 2
    )
