"""Repairs of the town's name, within a known city."""

import re
from collections.abc import Iterator

from msgspec.structs import replace

from pluto.address.characters import UNREADABLE
from pluto.address.folding import FoldedText, is_number, place_key
from pluto.address.place.matches import Match, Repair, lot_follows
from pluto.address.place.repair.likeness import distance, is_kanji_for_kana, is_slip, loose, name_ends
from pluto.address.postal.areas import AreaKind, PostalArea
from pluto.address.postal.index import City
from pluto.address.postal.notes import note_names
from pluto.text import compile_late

# A marked 字 name, or a mark of lots (甲12, イ12), is no part of a town's name.
_IS_APART = re.compile(r"\s|[大小]?字|[甲乙丙丁戊ぁ-んァ-ン][\d\s字部]").match
_KANA = compile_late("[ア-ン]")
_BRACKETED = compile_late(r"[^(]{1,12}\((?:通称:?)?([^()]+)\)")


def town_of_code(folded: FoldedText, given: list[PostalArea], matches: list[Match]) -> Iterator[Match]:
    """The code's own town, spelt loosely, with one mistake, or by a name from its note."""
    key = folded.key
    for city, start, area in ((each.city, each.city_end, area) for each in matches for area in given):
        if area.kind not in (AreaKind.TOWN, AreaKind.FLOOR) or not city.has(area):
            continue
        town = place_key(area.town)
        found = Match(city, start, start, start, city.areas(town))
        for end in name_ends(folded, start):
            if _has_other_number(key[start:end], town):
                continue
            if loose(key[start:end]) == loose(town) or is_kanji_for_kana(key[start:end], area.town):
                yield replace(found, town_end=end)
            elif distance(key[start:end], town) == 1 and (len(town) > 1 or key[start] in UNREADABLE):
                yield replace(found, town_end=end, repair=Repair.TOWN_CHARACTER)
        # Where a 字 name follows without a mark, only the town's own last character shows its end.
        end = start + len(town)
        ends_alike = (
            len(town) > 2 and key[end - 1 : end] == town[-1] and key[end : end + 1] not in set("市区町村")
        )
        if ends_alike and distance(key[start:end], town) == 1 and not _has_other_number(key[start:end], town):
            yield replace(found, town_end=end, repair=Repair.TOWN_CHARACTER)
        if area.kind == AreaKind.TOWN and any(key.startswith(name, start) for name in note_names(area)):
            yield replace(found, areas=[area])


def _has_other_number(written: str, town: str) -> bool:
    """Whether a repair would swallow a number, which may be the lot's, or put one in."""
    missing = set(town) - set(written) if len(town) > len(written) else set()
    return any(map(is_number, missing | (set(written) - set(town))))


def parted_town(folded: FoldedText, matches: list[Match]) -> Iterator[Match]:
    """Matches a town that has a 字 name before the mark of its lots: 福武字蔵ノ尾甲162 is in 福武甲."""
    key = folded.key
    for match in matches:
        city, start = match.city, match.city_end
        for end in name_ends(folded, start)[-1:]:
            for middle in range(end - 2, start, -1):
                if key[end - 1] in "甲乙丙丁戊" and (areas := city.areas(key[start:middle] + key[end - 1])):
                    yield Match(city, start, start, end, areas)


def bracketed_town(folded: FoldedText, given: list[PostalArea], matches: list[Match]) -> Iterator[Match]:
    """Matches a town that stands in brackets before the lot, as the name in common use: 字裏ノ(南栄町)99."""
    for match in matches:
        found = _BRACKETED.match(folded.key, match.city_end)
        if found and (areas := match.city.areas(found[1])) and lot_follows(folded, found.end()):
            inner = Match(match.city, match.city_end, match.city_end, found.end(), areas)
            if not match.areas or inner.has_code(given):
                yield inner


def longer_towns(folded: FoldedText, match: Match) -> Iterator[Match]:
    """The towns that the match's town, with the unmarked name after it, may be a misspelling of."""
    rest = folded.text[folded.offsets[match.town_end] :]
    if _IS_APART(rest) or match.town_start != match.city_end or lot_follows(folded, match.town_end):
        return
    if any(folded.key.startswith(name, match.town_end) for area in match.areas for name in note_names(area)):
        return
    longer = [near for near in near_towns(folded, match) if near.town_end > match.town_end]
    spelt = [near for near in longer if near.repair == Repair.NONE]  # 上屋敷町 for 上屋敷
    yield from spelt
    for near in [] if spelt else longer:
        written, town = folded.key[near.town_start : near.town_end], place_key(near.areas[0].town)
        if near.areas != match.areas and distance(written, town) == 1:
            yield replace(near, repair=Repair.DOUBTFUL) if set(written).isdisjoint(UNREADABLE) else near


def near_towns(folded: FoldedText, match: Match) -> Iterator[Match]:
    """The towns of the match's city that are spelt loosely, are one mistake away, or hold the written name."""
    city, start = match.city, match.city_end
    # To infer the ward from a town that is itself inferred would be a guess.
    mendable = match.names_city(folded.key)
    for end in name_ends(folded, start):
        written = folded.key[start:end]
        if len(written) < 2:
            continue
        bare = loose(written)
        for town in city.towns_with(written[:2]):
            if not (written[-1] in town or written[-2] in town or bare[-1:] in town):
                continue
            if (bare[-1:] in town and loose(town) == bare) or _has_kanji_for_kana(written, town, city):
                repair = Repair.NONE
            elif distance(written, town) == 1:
                repair = Repair.TOWN_CHARACTER if mendable and is_slip(written, town) else Repair.DOUBTFUL
            elif written in town:
                repair = Repair.DOUBTFUL
            else:
                continue
            yield Match(city, start, start, end, city.areas(town), repair)


def _has_kanji_for_kana(written: str, town: str, city: City) -> bool:
    may_be = 0 <= len(town) - len(written) < 3 and _KANA.search(town)
    return bool(may_be) and is_kanji_for_kana(written, city.areas(town)[0].town)
