"""Finds the city and the town that an address names, in any spelling but without mistakes."""

import re

from pluto.address.characters import DASHES
from pluto.address.folding import FoldedText, is_number
from pluto.address.place.matches import Match, best_matches, lot_follows
from pluto.address.postal.areas import PostalArea, without_county
from pluto.address.postal.index import City, PostalIndex
from pluto.address.postal.notes import note_names
from pluto.text import compile_late

# Kyoto gives a crossing before the town, as in 寺町通御池上る上本能寺前町, and that may count blocks.
_BEFORE_KYOTO_LOT = compile_late(r"(?:\D|\d+(?=[丁町筋条]))*+")
_CROSSING = compile_late(r"(?!.*(?:[区郡]|京都)).*?(?:通|[上下][るルがﾙ]|[東西]入|[上下].+町)", re.DOTALL)
_THREE_NUMBERS = compile_late(rf"(?:\d+[{DASHES}]){{2}}\d\d?(?!\w)")
_MUNICIPALITY_GOES_ON = compile_late("[^-\U000f0000-\U000fffff]{0,3}[市郡区県]")


def locate(index: PostalIndex, folded: FoldedText, given: list[PostalArea]) -> list[Match]:
    """The best matches: none if no city is named, several if they are equally good."""
    prefecture, start = index.prefecture_at(folded.key, 0)
    matches = [
        match_town(city, folded, end, given)
        for city, end in index.cities_at(folded.key, start)
        if prefecture in ("", city.prefecture)
    ]
    if len(matches) == 1 and prefecture and not given and not _is_thin(folded, matches[0]):
        return matches  # Nothing is left to weigh.
    if any(match.has_code(given) for match in matches):
        return best_matches(matches, given)
    # There are two 府中市. If the code says which, a town of the other does not move the address there.
    prefectures = {match.city.prefecture for match in matches if match.has_city(given)}
    matches = [match for match in matches if not prefectures or match.city.prefecture in prefectures]
    named = matches[0].city_end if matches else 0
    matches = [Match(each.city, named, named, named) if _is_thin(folded, each) else each for each in matches]
    if not prefecture and named and not any(match.has_city(given) for match in matches):
        matches = [match for match in matches if not _may_be_town(index, folded, match)]
    return best_matches(matches + _without_city(index, folded, given, named), given)


def match_town(city: City, folded: FoldedText, start: int, given: list[PostalArea]) -> Match:
    """The match of a town that follows its city at `start`."""
    key = folded.key
    if city.name.startswith("京都市") and (match := _after_crossing(city, folded, start, given)):
        return match
    matches = []
    for end in city.towns_at(key, start):
        match = Match(city, start, start, end, city.areas(key[start:end]))
        if not _cuts_lot(folded, match):
            matches.append(match)
    if not matches:
        return Match(city, start, start, start)
    longest, *shorter = matches
    if not shorter or longest.has_code(given):
        return longest
    if key[longest.town_end - 1] == "-" and is_number(key[longest.town_end - 2]):
        # 東茨戸1-2-3 is a lot in 東茨戸, but a fourth number that is no room makes the first a 条.
        counted = _THREE_NUMBERS.match(folded.text, folded.offsets[longest.town_end])
        return longest if counted and not shorter[0].has_code(given) else shorter[0]
    # The longer name may only happen to begin a 字 name of a shorter town: 生野屋西 in 生野屋西村.
    whole = lot_follows(folded, longest.town_end)
    for match in shorter:
        end = match.town_end
        names = (name for area in match.areas for name in note_names(area) if key.startswith(name, end))
        reach = end + max(map(len, names), default=0)
        if reach > longest.town_end or (match.has_code(given) and (not whole or reach == longest.town_end)):
            return match
    return longest


def cities_of_code(index: PostalIndex, folded: FoldedText, given: list[PostalArea]) -> list[Match]:
    """Matches without a town yet, for a text that leaves the city to the postal code."""
    prefecture, start = index.prefecture_at(folded.key, 0)
    cities = dict.fromkeys(index.city_of(area) for area in given if prefecture in ("", area.prefecture))
    return [Match(city, start, start, start) for city in cities]


def _cuts_lot(folded: FoldedText, match: Match) -> bool:
    """Whether the name ends in what is really the lot's first number: the town 中央一 in 中央1-2."""
    return (
        folded.text[folded.offsets[match.town_end] - 1].isdecimal()
        and not match.areas[0].town[-1].isdecimal()
    )


def _is_thin(folded: FoldedText, match: Match) -> bool:
    """Whether the town is one character that runs on, too little to choose a ward by: 南 in 新潟市南口."""
    short = match.town_end - match.town_start == 1
    return short and not match.names_city(folded.key) and not lot_follows(folded, match.town_end)


def _may_be_town(index: PostalIndex, folded: FoldedText, match: Match) -> bool:
    """Whether a municipality's bare name is also a town's elsewhere: hundreds are called 栄町."""
    name = folded.key[: match.city_end]
    if name[-1] not in "町村" or "郡" in name:
        return False
    ends = range(match.town_end, match.town_end + 6)
    return any(city is not match.city for end in ends for city in index.cities_with(folded.key[:end]))


def _without_city(index: PostalIndex, folded: FoldedText, given: list[PostalArea], named: int) -> list[Match]:
    """Matches of a text that begins with the town. `named` is the end of what seemed a city's name, or 0."""

    def holds(match: Match) -> bool:
        end = match.town_end
        if not lot_follows(folded, end) and _MUNICIPALITY_GOES_ON.match(folded.key, end):
            return False  # 篠山 in 篠山市網掛
        if not named:
            return True
        # 川崎町 may be a town of the code's city, but 岡谷市 is not the town that 岡谷市 has for its bare lots.
        likely = match.has_code(given) or not match.city_end
        begins_text = match.town_start == match.city_end and end >= named
        return likely and begins_text and match.areas[0].town != without_county(match.city.name)

    matches = [
        match_town(each.city, folded, each.city_end, given) for each in cities_of_code(index, folded, given)
    ]
    return [match for match in matches if match.areas and holds(match)]


def _after_crossing(city: City, folded: FoldedText, start: int, given: list[PostalArea]) -> Match | None:
    """The town that ends last before the lot, where a crossing comes first."""
    names = _BEFORE_KYOTO_LOT.match(folded.text, folded.offsets[start])
    if not (names and _CROSSING.match(names[0])):
        return None
    key = folded.key[: sum(offset <= names.end() for offset in folded.offsets) - 1]
    # Digits straight after a town are its lot, although 3丁目 is also a spelling of the town 三町目.
    ends = city.towns_at(key, start) if key.endswith(city.name_end, 0, start) else []
    lots = [end for end in ends if folded.text[folded.offsets[end] :][:1].isdecimal()]
    matches = [
        Match(city, start, begin, end, city.areas(key[begin:end]))
        for begin in range(start, len(key))
        for end in city.towns_at(key, begin)
        if begin == start or (begin not in lots and re.search("[通上下入角]", key[start:begin]))
    ]
    # A street is often named like a town: 大和大路通, 三条.
    towns = [each for each in matches if not re.search("[上下]ル|[東西]入|^通", key[each.town_end :])]
    # The crossing may also follow the town.
    towns = towns or [
        each
        for each in matches
        if each.town_start == start and re.match("町(?!通)", key[each.town_end - 1 :])
    ]
    return max(
        towns,
        key=lambda each: (each.town_end, each.town_start == start, each.has_code(given), -each.town_start),
        default=Match(city, start, start, start),
    )
