"""Finds a place in one step where nothing is in doubt: the city as Japan Post spells it, then a town in any spelling.

It gives what the later steps would, or nothing.
"""

import re
from operator import itemgetter

from pluto.address.folding import LONGEST_PLACE, fold_part
from pluto.address.lot import lot_begins
from pluto.address.place.known import KnownPlace, changes
from pluto.address.postal.areas import BUSINESS_KINDS, PostalArea
from pluto.address.postal.index import PostalIndex

_code = itemgetter(0)
_NAMES = re.compile(r"\D*+").match
_MARKED_AZA = re.compile("[大小]?字[^甲乙丙丁戊(（]*$").match


def as_listed(index: PostalIndex, text: str, given: list[PostalArea]) -> KnownPlace | None:
    """The place, if the code does not speak against it, and the town's name plainly ends."""
    head = index.city_as_listed(text)
    if not head:
        return None
    city, start = head
    names = _NAMES(text, start, LONGEST_PLACE)
    key, tokens = fold_part(text, start, names.end() if names else start)
    if f"\n{key}\n" in city.stems:
        key, tokens = fold_part(text, start, LONGEST_PLACE)
    towns, whole = city.towns, key
    key = key[: city.longest]
    while key and key not in towns:
        key = key[:-1]
    if not key or f"\n{key}\n" in city.irregular:
        return None
    areas, end = city.areas(key), start + len("".join(tokens[: len(key)]))
    coded = bool(given) and given[0].code in map(_code, areas)
    # With some other town's code, a shorter name or another city may be meant.
    rival = bool(given) and not coded and not (given[0].kind in BUSINESS_KINDS and city.has(given[0]))
    if rival and (start == len(city.name) or len(city.towns_at(whole, 0)) > 1):
        return None
    if not lot_begins(text, end):
        # In Kyoto the town may be a street, and the whole place may be written twice.
        if rival or city.name.startswith("京都市") or city.name[-3:] in text[end:]:
            return None
        if not coded and (len(city.towns_at(whole, 0)) > 1 or not _MARKED_AZA(text, end)):
            return None
    written, official = text[:end], f"{city.prefecture}{city.name}{areas[0].town}"
    if written == official:
        return KnownPlace(city, areas, "", end, written, [], [])
    repaired = city.prefecture + written if start == len(city.name) else written
    return KnownPlace(
        city, areas, "", end, repaired, changes(written, repaired, official, "prefecture_added"), []
    )
