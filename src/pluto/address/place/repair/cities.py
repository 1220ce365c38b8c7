"""Repairs of what stands before the town: prefecture, municipality and ward."""

from collections.abc import Iterator

from msgspec.structs import replace

from pluto.address.buildings import BUILDING
from pluto.address.characters import UNREADABLE
from pluto.address.folding import FoldedText, place_key
from pluto.address.place.locate import match_town
from pluto.address.place.matches import Match, Repair, best_matches
from pluto.address.place.repair.likeness import distance, is_akin, loose, name_ends
from pluto.address.postal.areas import AreaKind, PostalArea, without_county
from pluto.address.postal.index import City, PostalIndex

_LONGEST_HEAD = 16  # prefecture, county and municipality


def repeated(
    index: PostalIndex, folded: FoldedText, given: list[PostalArea], matches: list[Match]
) -> Iterator[Match]:
    """Matches a prefecture or city that is written twice: 東京都東京都世田谷区…, 世田谷区世田谷区…"""
    prefecture, after_prefecture = index.prefecture_at(folded.key, 0)
    again, start = index.prefecture_at(folded.key, matches[0].city_end if matches else after_prefecture)
    named = [match.city for match in matches]
    found = [
        match_town(city, folded, end, given)
        for city, end in index.cities_at(folded.key, start)
        if city in named or (not named and city.prefecture == prefecture == again)
    ]
    if len(found := best_matches(found, given)) == 1:
        yield replace(found[0], repair=Repair.REPEATED)


def restarted(index: PostalIndex, folded: FoldedText, match: Match) -> Iterator[Match]:
    """Matches a whole place that is written twice: 世田谷区若林東京都世田谷区若林…"""
    _, start = index.prefecture_at(folded.key, match.town_end)
    for city, end in index.cities_at(folded.key, start):
        if city is match.city and (again := match_town(city, folded, end, [])).areas == match.areas:
            yield replace(again, repair=Repair.REPEATED)


def wrong_prefecture(index: PostalIndex, folded: FoldedText, given: list[PostalArea]) -> Iterator[Match]:
    """Matches a city and its town after a wrong prefecture: 神奈川県町田市…, 北海度旭川市…, 東京世田谷区…"""
    prefecture, after_prefecture = index.prefecture_at(folded.key, 0)
    for start in [after_prefecture] if prefecture else range(2, 5):
        found = [
            match_town(city, folded, end, given)
            for city, end in index.cities_at(folded.key, start)
            if prefecture or distance(folded.key[:start], place_key(city.prefecture)) < 2
        ]
        found = best_matches([match for match in found if match.areas], given)
        if len(found) == 1 and found[0].city.prefecture != prefecture:
            shortened = place_key(found[0].city.prefecture)[:-1] == folded.key[:start]
            yield replace(found[0], repair=Repair.SHORT_PREFECTURE if shortened else Repair.PREFECTURE)


def mistyped_ward(folded: FoldedText, given: list[PostalArea], match: Match) -> Iterator[Match]:
    """Matches a mistyped ward, which may begin like one of its towns: 仙台市太白句日本平."""
    ward = place_key(match.city.name.partition("市")[2])
    end = match.city_end + len(ward)
    if ward and end <= len(folded.key) and distance(folded.key[match.city_end : end], ward) == 1:
        yield replace(match_town(match.city, folded, end, given), repair=Repair.CITY)


def city_of_code(
    index: PostalIndex, folded: FoldedText, given: list[PostalArea], matches: list[Match]
) -> Iterator[Match]:
    """Matches the code's town after a municipality that is mistyped, merged or renamed."""
    key = folded.key
    prefecture, start = index.prefecture_at(key, 0)
    for area in given:
        city, town = index.city_of(area), place_key(area.town)
        is_town = area.kind in (AreaKind.TOWN, AreaKind.FLOOR)
        if not (is_town and prefecture in ("", area.prefecture) and _may_be_outdated(matches, city)):
            continue
        ends = name_ends(folded, start)
        for begin in range(min(max(ends, default=0), _LONGEST_HEAD) - 1, start, -1):
            if not key.startswith(town, begin):
                continue
            names = (area.city, without_county(area.city), area.prefecture + area.city)
            mistyped = any(distance(key[start:begin], place_key(name)) < 2 for name in names)
            match = match_town(city, folded, begin, given)
            whole = match.has_code(given) and not key.startswith(("区", "市"), match.town_end)
            if whole and (mistyped or _is_municipality(folded, start, begin, area)):
                unreadable = not set(key[:begin]).isdisjoint(UNREADABLE)
                if loose(key[start:begin]) == loose(place_key(area.city)):  # 各務ヶ原市
                    yield match
                yield replace(match, repair=Repair.CITY_CHARACTER if unreadable else Repair.CITY)


def _is_municipality(folded: FoldedText, start: int, end: int, area: PostalArea) -> bool:
    """Whether this part of the key may be replaced: not if it holds more, as 架空様方世田谷区 does."""
    written = folded.key[start:end]
    before = written.removesuffix(place_key(area.city)).removesuffix(place_key(area.prefecture))
    is_place = not BUILDING.search(folded.text, folded.offsets[start], folded.offsets[end])
    return is_place and written[-1] in "市区町村郡" and before[-1:] in "都道府県郡市区町村"


def _may_be_outdated(matches: list[Match], city: City) -> bool:
    """Whether the written city may stand for this one: only if it is unknown, or another ward of the same city."""
    parent = city.name.partition("市")[0] + "市"
    return not matches or (
        city.name.endswith("区") and any(each.city.name.startswith(parent) for each in matches)
    )


def cities_of_town(index: PostalIndex, folded: FoldedText, wards: list[City]) -> list[Match]:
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
        ways += [(key[start:end], start, end, Repair.INFERRED) for end in ends]
    sure: dict[City, Match] = {}
    doubtful: dict[City, Match] = {}
    for town, begin, end, repair in sorted(ways, key=lambda way: way[2]):
        for city in index.cities_with(town):
            if prefecture not in ("", city.prefecture) or (wards and city not in wards):
                continue
            if begin == start or wards or is_akin(key[start:begin], city):
                sure[city] = Match(city, begin, begin, end, city.areas(town), repair)
            elif end in ends:
                doubtful[city] = Match(city, begin, begin, end, city.areas(town), Repair.DOUBTFUL)
    reach = max((match.town_end for match in sure.values()), default=0)
    return [match for match in (doubtful | sure).values() if match.town_end >= reach]
