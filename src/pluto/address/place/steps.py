"""The steps of finding a place: by its listed name, in any spelling, then with repairs."""

import re

from msgspec.structs import replace

from pluto.address.buildings import BUILDING
from pluto.address.folding import FoldedText, place_key
from pluto.address.place.known import KnownPlace, known_place
from pluto.address.place.listed import as_listed
from pluto.address.place.locate import locate
from pluto.address.place.matches import Match, lot_follows
from pluto.address.postal.areas import AreaKind, PostalArea
from pluto.address.postal.index import PostalIndex
from pluto.address.postal_code import GivenCode
from pluto.findings import Finding
from pluto.text import compile_late

_LEADING_NOTE = compile_late(
    r"[(（【\[［〔<＜]([^()（）【】\[\]［］〔〕<>＜＞]{1,20})[)）】\]］〕>＞]\s*(?=\w)"
)
_ONLY_LOT = compile_late(r"\d(?:(?![A-Za-z]{4})[^都道府県市区町村条線])*")


def find_place(index: PostalIndex, text: str, code: GivenCode) -> KnownPlace:
    """The place that the text begins with. The code chooses among matches, but never overrules a written town."""
    given = code.areas
    if place := as_listed(index, text, given):
        return place
    if text[0].isdecimal() and _is_only_lot(text, code):
        name = given[0].name
        findings = [Finding("place_from_code", text, name + text)]
        return KnownPlace(index.city_of(given[0]), given, "", 0, name, findings, [])
    if note := _LEADING_NOTE.match(text):
        place = find_place(index, text[note.end() :], code)
        if place.city:
            return _after_note(note, place)
    folded = FoldedText(text)
    matches = locate(index, folded, given)
    near: list[Match] = []
    if not _is_settled(folded, matches, given):
        from pluto.address.place.repair import repair

        matches, near = repair(index, folded, given, matches)
    if len(matches) == 1:
        return known_place(folded, matches[0], _areas(near) if near else [])
    end = folded.offsets[matches[0].town_end] if matches else 0
    return KnownPlace(None, [], "", end, text[:end], [], _areas(matches) or _areas(near))


def _after_note(note: re.Match[str], place: KnownPlace) -> KnownPlace:
    """The place that follows a note in brackets. The note is not printed, unless it names a building or a host."""
    place = replace(place, end=note.end() + place.end)
    if BUILDING.search(note[1]):
        return replace(place, repaired=note[0] + place.repaired)
    return replace(place, findings=[Finding("remark_moved", note[0].strip(), note[1]), *place.findings])


def _is_only_lot(text: str, code: GivenCode) -> bool:
    """Whether the text is a bare lot, and the code means one town. In Hokkaido, though, 15号 may be that town."""
    if len(code.areas) != 1 or code.padded or not _ONLY_LOT.fullmatch(text):
        return False
    return code.areas[0].kind == AreaKind.TOWN and not place_key(text).startswith(
        place_key(code.areas[0].town)
    )


def _is_settled(folded: FoldedText, matches: list[Match], given: list[PostalArea]) -> bool:
    if not matches or not matches[0].areas:
        return False
    first = matches[0]
    if first.names_city(folded.key):
        comes_again = first.city.name[-3:] in folded.text[folded.offsets[first.town_end] :]
        return (first.has_code(given) and not comes_again) or lot_follows(folded, first.town_end)
    return first.town_start == first.city_end and lot_follows(folded, first.town_end)


def _areas(matches: list[Match]) -> list[PostalArea]:
    return [area for match in matches for area in match.areas if area.kind != AreaKind.FLOOR]
