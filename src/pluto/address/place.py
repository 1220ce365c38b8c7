"""Settles which place an address names, and how its text must change to say so."""

import re
from typing import NamedTuple

from pluto.address.code import Given
from pluto.address.folding import Folded, place_key
from pluto.address.locate import Reading, Repair, locate, lot_follows
from pluto.address.lot import LOT
from pluto.address.postal.areas import Area, Kind
from pluto.address.postal.index import City, Index
from pluto.address.repair import repair
from pluto.findings import Finding

_ONLY_LOT = re.compile(r"\d(?:(?![A-Za-z]{4})[^都道府県市区町村条線])*")
# The width of digits and the ends of columns are no matter of spelling.
_SPELLING = str.maketrans("０１２３４５６７８９", "0123456789", "\n")
_FINDINGS = {
    Repair.REPEATED: "place_repeated",
    Repair.SHORT_PREFECTURE: "prefecture_added",
    Repair.PREFECTURE: "prefecture_repaired",
    Repair.CITY: "city_repaired",
    Repair.MERGED: "city_repaired",
    Repair.INFERRED: "city_inferred",
    Repair.CITY_CHARACTER: "character_repaired",
    Repair.TOWN_CHARACTER: "character_repaired",
}


class Place(NamedTuple):
    """The known start of an address. The positions are in its text."""

    city: City | None
    areas: list[Area]
    """Those of the town; none if it is unknown."""
    street: str
    """What stands between the city and the town."""
    end: int
    repaired: str
    """What `text[:end]` should be."""
    findings: list[Finding]
    near: list[Area]
    """What the text may mean, where it is not clear."""

    @property
    def names(self) -> tuple[str, str, str]:
        """Prefecture, city and town."""
        town = self.areas[0].town if self.areas else ""
        return (self.city.prefecture, self.city.name, town) if self.city else ("", "", "")


def find_place(index: Index, text: str, code: Given) -> Place:
    """The code helps to choose among readings, but never overrules a town that the text names."""
    given = code.areas
    if _is_only_lot(text, code):
        name = given[0].name
        findings = [Finding("place_from_code", text, name + text)]
        return Place(index.city_of(given[0]), given, "", 0, name, findings, [])
    if place := _as_listed(index, text, given):
        return place
    folded = Folded(text)
    readings = locate(index, folded, given)
    near: list[Reading] = []
    if not _is_settled(folded, readings, given):
        readings, near = repair(index, folded, given, readings)
    if len(readings) == 1:
        return _spell(folded, readings[0], _areas(near))
    end = folded.offsets[readings[0].town_end] if readings else 0
    return Place(None, [], "", end, text[:end], [], _areas(readings) or _areas(near))


def _as_listed(index: Index, text: str, given: list[Area]) -> Place | None:
    """A town with one code, spelt as Japan Post does and followed by its lot, needs no folding."""
    area = index.sole_area(text)
    if not (area and LOT.match(text, len(area.name))):
        return None
    if given and not given[0].is_business and given[0].code != area.code:
        return None
    return Place(index.city_of(area), [area], "", len(area.name), area.name, [], [])


def _is_only_lot(text: str, code: Given) -> bool:
    """With a code that means one town. In Hokkaido, though, 15号 may be that town."""
    if len(code.areas) != 1 or code.padded or not _ONLY_LOT.fullmatch(text):
        return False
    return code.areas[0].kind == Kind.TOWN and not place_key(text).startswith(place_key(code.areas[0].town))


def _is_settled(folded: Folded, readings: list[Reading], given: list[Area]) -> bool:
    if not readings or not readings[0].areas:
        return False
    first = readings[0]
    if first.names_city(folded.key):
        comes_again = first.city.name[-3:] in folded.text[folded.offsets[first.town_end] :]
        return (first.has_code(given) and not comes_again) or lot_follows(folded, first.town_end)
    return first.town_start == first.city_end and lot_follows(folded, first.town_end)


def _areas(readings: list[Reading]) -> list[Area]:
    return [area for reading in readings for area in reading.areas if area.kind != Kind.FLOOR]


def _spell(folded: Folded, reading: Reading, near: list[Area]) -> Place:
    text, city, areas = folded.text, reading.city, reading.areas
    city_end, start, end = (
        folded.offsets[at] for at in (reading.city_end, reading.town_start, reading.town_end)
    )
    town = ""
    if areas and end > start:
        # Folding can make one key of two towns (一ノ宮, 一の宮), and it drops the last character of 十文字.
        exact = [area for area in areas if text.endswith(area.town, 0, end + area.town.endswith("字"))]
        areas = exact or areas
        town = areas[0].town
        end += bool(exact) and town.endswith("字")
    head, street, written = text[:city_end], text[city_end:start], text[:end]
    official = city.prefecture + city.name + street + town
    if written == official:
        return Place(city, areas, street, end, written, [], near)

    keeps_city = reading.repair in (Repair.NONE, Repair.TOWN_CHARACTER)
    keeps_town = reading.repair not in (Repair.MERGED, Repair.TOWN_CHARACTER)
    repaired = _completed(head, city) if keeps_city else city.prefecture + city.name
    repaired += text[city_end:end] if keeps_town else street + town
    findings = []
    if repaired != written:
        added = "prefecture_added" if head and repaired == city.prefecture + written else "city_added"
        findings.append(Finding(_FINDINGS.get(reading.repair, added), written, repaired))
    if repaired.translate(_SPELLING) != official.translate(_SPELLING):
        findings.append(Finding("spelling_differs", written, official))
    return Place(city, areas, street, end, repaired, findings, near)


def _completed(head: str, city: City) -> str:
    """The written prefecture and city, with what was left out; but a county may be."""
    folded = Folded(head)
    prefecture = place_key(city.prefecture)
    length = len(prefecture) if folded.key.startswith(prefecture) else 0
    cut = folded.offsets[length]
    whole = folded.key[length:] == place_key(city.name) or (head[cut:] and not city.name.endswith("区"))
    return (head[:cut] or city.prefecture) + (head[cut:] if whole else city.name)
