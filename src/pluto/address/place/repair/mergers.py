"""Finds today's city and town for an address in a municipality that has merged or changed its name.

e-Stat's list, where it is loaded, says which cities to look in. Without it they are guessed from the
traces that the old name has left in the postal data.
"""

from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from pluto.address.buildings import BUILDING
from pluto.address.folding import FoldedText, place_key
from pluto.address.place.matches import Match, Repair, lot_follows
from pluto.address.place.repair.likeness import loose, name_ends
from pluto.address.postal.areas import AreaKind, PostalArea
from pluto.address.postal.index import City, PostalIndex
from pluto.text import compile_late

_COUNTY = compile_late("[^市区]{1,4}?郡(?=.{1,6}[町村])")
_LONGEST_NAME = 9
_FEW_CITIES = 12
_QUARTERS = ("東", "西", "南", "北", "中央")
_PART_OF_TOWN = compile_late(".{1,5}?[町区](?=.)")


class Evidence(IntEnum):
    """What says that a city holds the old municipality's land."""

    NONE = 0  # It only has a town of the same name.
    RARE_NAME = 1  # But few other cities have one.
    TRACE = 2  # One of its other towns is named after the municipality.
    NEARBY = 3  # It shares a postal district with what is left of the county.
    CITY_NAME = 4  # It is named after the municipality or the county.
    TOWN_NAME = 5  # The town's own name begins with the municipality's.
    CODE = 6
    LISTED = 7  # e-Stat's list


class _Rank(NamedTuple):
    """How good a match is: the earlier fields count most."""

    listed: bool
    has_code: bool
    end: int
    evidence: Evidence
    closeness: int


class _OldName(NamedTuple):
    """A way to read the start of the key as a municipality. The names are keys."""

    county: str
    name: str
    start: int
    end: int

    @property
    def stem(self) -> str:
        """The name without its unit; for a ward, without its city."""
        return self.name[self.name.find("市", 1, -2) + 1 if self.name[-1] == "区" else 0 : -1]


def is_listed(index: PostalIndex, folded: FoldedText) -> bool:
    """Whether the text begins with a municipality of e-Stat's list."""
    prefecture, start = index.prefecture_at(folded.key, 0)
    return bool(index.former_cities) and any(
        _heirs(index, prefecture, old) for old in _old_names(folded, start)
    )


def merged_towns(
    index: PostalIndex, folded: FoldedText, given: list[PostalArea]
) -> tuple[list[Match], Evidence]:
    """The best matches of the text as an old municipality and its town, and what speaks for them."""
    prefecture, start = index.prefecture_at(folded.key, 0)
    found = [
        each for old in _old_names(folded, start) for each in _ranked(index, folded, given, prefecture, old)
    ]
    best = max((rank for rank, _ in found), default=None)
    matches = {(match.city, match.areas[0].town): match for rank, match in found if rank == best}
    return list(matches.values()), best.evidence if best else Evidence.NONE


def _ranked(
    index: PostalIndex, folded: FoldedText, given: list[PostalArea], prefecture: str, old: _OldName
) -> Iterator[tuple[_Rank, Match]]:
    """The matches of the towns that may follow this old name."""
    heirs = _heirs(index, prefecture, old)
    ends = name_ends(folded, old.end) or [old.end] * lot_follows(folded, old.end)
    if not old.county and _is_town_of_today(index, heirs, [folded.key[old.start : end] for end in ends]):
        return
    # Where a 字 name follows without a mark, the town may end anywhere.
    for end in range(old.end, max(ends, default=0) + 1):
        written = folded.key[old.end : end]
        towns = list(_towns(index, heirs, prefecture, old, written))
        towns += _towns_of_code(index, given, old, written) if end in ends else ()
        least = Evidence.NONE if end in ends else Evidence.TOWN_NAME if len(written) > 1 else Evidence.CODE
        for closeness, city, town in towns:
            if not (city in heirs if heirs else _may_be_heir(city, prefecture, old)):
                continue
            match = Match(city, old.end, old.end, end, city.areas(town), Repair.MERGED)
            coded = match.has_code(given)
            if heirs or coded:
                evidence = Evidence.LISTED if heirs else Evidence.CODE
            else:
                evidence = (
                    _guess(index, old, city, town, closeness) if closeness > 2 or not least else Evidence.NONE
                )
            if evidence >= least:
                yield _Rank(bool(heirs), coded and bool(written), end, evidence, closeness), match


def _may_be_heir(city: City, prefecture: str, old: _OldName) -> bool:
    """What stands before a city of today is no old name, and may be anything, such as a person's."""
    return prefecture in ("", city.prefecture) and bool(old.county or not old.name.endswith(city.key))


def _is_town_of_today(index: PostalIndex, heirs: list[City], names: list[str]) -> bool:
    """Whether the text may as well begin with a town, its city left out: 大和町中島."""
    return any(city not in heirs for name in names for city in index.cities_with(name))


def _old_names(folded: FoldedText, start: int) -> Iterator[_OldName]:
    key = folded.key
    county = _COUNTY.match(key, start)
    for begin in (start, county.end()) if county else (start,):
        for end in range(begin + 2, min(len(key), begin + _LONGEST_NAME) + 1):
            name = key[begin:end]
            if name[-1] not in "市区町村" or (county and begin == start and name[-1] != "市"):
                continue
            if BUILDING.search(folded.text, 0, folded.offsets[end]):
                return
            yield _OldName(key[start:begin], name, start, end)


def _heirs(index: PostalIndex, prefecture: str, old: _OldName) -> list[City]:
    """The cities that the list gives for this name. The prefecture and the county tell namesakes apart."""
    named = [each for each in index.former_cities.get(old.name, []) if prefecture in ("", each.prefecture)]
    if old.county:
        named = [each for each in named if each.county == old.county]
    return [index.cities[number] for each in named for number in each.successors]


def _towns(
    index: PostalIndex, heirs: list[City], prefecture: str, old: _OldName, written: str
) -> Iterator[tuple[int, City, str]]:
    """The towns that the written one may have become, each with a number that is higher for the likelier."""
    for closeness, town in _new_names(old, written):
        for city in (
            [city for city in heirs if town in city.towns] if heirs else index.cities_with(town, prefecture)
        ):
            yield closeness, city, town
    if len(written) > 1:
        spellings = {loose(written), loose(old.stem + written), loose(f"{old.stem}町{written}")}
        for city in heirs:
            for town in city.towns:
                if written[0] in town and loose(town) in spellings:
                    yield -2, city, town
                elif town.endswith(written):  # The city has set some other name before it.
                    yield -3, city, town


def _towns_of_code(
    index: PostalIndex, given: list[PostalArea], old: _OldName, written: str
) -> Iterator[tuple[int, City, str]]:
    """The code's towns that have kept the written name, with something before or after it: 上湧別屯田市街地."""
    for area in given:
        town = place_key(area.town)
        if (
            area.kind == AreaKind.TOWN
            and written
            and written.removesuffix("町") in town.removeprefix(old.stem)
        ):
            yield -4, index.city_of(area), town


def _new_names(old: _OldName, written: str) -> Iterator[tuple[int, str]]:
    """What mergers make of a town's name: the old municipality's goes before it, and 町 comes or goes."""
    bare = written.removesuffix("町")
    for penalty, town in enumerate((written, bare if bare != written else f"{written}町")):
        for joint in dict.fromkeys((old.name[-1], "町", "区")):
            yield 6 - penalty, old.stem + joint + town
        # 前原東 was a town beside 東 before 前原市 merged, and 中田町 one beside 中区's 田町.
        yield (0 if bare in _QUARTERS or old.name[-1] == "区" else 4) - penalty, old.stem + town
        if written and town:
            yield 2 - penalty, town
    if part := _PART_OF_TOWN.match(written):  # An earlier merger's name may go: 津久井町中野 is now 中野.
        yield 0, part[0][:-1] + written[part.end() :]
        yield -1, written[part.end() :]


def _guess(index: PostalIndex, old: _OldName, city: City, town: str, closeness: int) -> Evidence:
    stem, county = old.stem, old.county[:-1].lstrip("東西南北上下中")
    if closeness > 2 and (len(stem) > 1 or town.startswith(stem + "町")):
        return Evidence.TOWN_NAME
    name = city.key
    if (len(stem) > 1 and stem in name) or (len(county) > 1 and county in name):
        return Evidence.CITY_NAME
    left = _districts_of_county(index, city.prefecture, old.county) if old.county else frozenset()
    if left and not left.isdisjoint(packed[:3] for packed in city.towns.values()):
        return Evidence.NEARBY
    if len(stem) > 1 and any(key.startswith(stem) for key in city.towns):
        return Evidence.TRACE
    namesakes = [*index.cities_with(bare := town.removesuffix("町")), *index.cities_with(f"{bare}町")]
    alone = all(other is city or other.prefecture != city.prefecture for other in namesakes)
    far = left and city.areas(town)[0].code[:2] not in {district[:2] for district in left}
    return Evidence.RARE_NAME if alone and not far and len(namesakes) <= _FEW_CITIES else Evidence.NONE


@lru_cache(maxsize=256)
def _districts_of_county(index: PostalIndex, prefecture: str, county: str) -> frozenset[str]:
    """The first three digits of the codes in what is left of a county."""
    cities = [city for city in index.cities if city.prefecture == prefecture and city.key.startswith(county)]
    return frozenset(packed[:3] for city in cities for packed in city.towns.values())
