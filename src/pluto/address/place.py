"""Settles which place an address names, and how its text must change to say so."""

import re
from typing import NamedTuple

from pluto.address.code import Given
from pluto.address.folding import Folded, place_key
from pluto.address.locate import Reading, locate, lot_follows
from pluto.address.postal.areas import Area, Kind
from pluto.address.postal.index import City, Index
from pluto.address.repair import repair
from pluto.findings import Finding

_ONLY_LOT = re.compile(r"\d(?:(?![A-Za-z]{4})[^都道府県市区町村条線])*")
_SPELLING = str.maketrans(
    "０１２３４５６７８９", "0123456789", "\n"
)  # Digits' width and columns are no spelling.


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
    if _ONLY_LOT.fullmatch(text) and len(given) == 1 and _names_nothing(text, given[0]) and not code.padded:
        name = "".join(given[0][1:4])
        return Place(
            index.city_of(given[0]), given, "", 0, name, [Finding("place_from_code", text, name + text)], []
        )
    folded = Folded(text)
    readings = locate(index, folded, given)
    near: list[Area] = []
    if not _is_settled(folded, readings, given):
        readings, near = repair(index, folded, given, readings)
    if len(readings) == 1:
        return _spell(folded, readings[0], near)
    near = [area for reading in readings for area in reading.areas if area.kind != Kind.FLOOR] or near
    end = folded.offsets[readings[0].town_end] if readings else 0
    return Place(None, [], "", end, text[:end], [], near)


def _names_nothing(text: str, area: Area) -> bool:
    """In Hokkaido even 15号 may be a town."""
    return area.kind == Kind.TOWN and not place_key(text).startswith(place_key(area.town))


def _is_settled(folded: Folded, readings: list[Reading], given: list[Area]) -> bool:
    if not readings or not readings[0].areas:
        return False
    first = readings[0]
    if first.names_city(folded.key):
        return first.has_code(given) or lot_follows(folded, first.town_end)
    return first.town_start == first.city_end and lot_follows(folded, first.town_end)


def _spell(folded: Folded, reading: Reading, near: list[Area]) -> Place:
    text, city = folded.text, reading.city
    city_end, town_start, end = (
        folded.offsets[at] for at in (reading.city_end, reading.town_start, reading.town_end)
    )
    areas, town = reading.areas, ""
    if areas and end > town_start:
        # Folding can make one key of two towns (一ノ宮, 一の宮), and it drops the last character of 十文字.
        exact = [area for area in areas if text.endswith(area.town, 0, end + area.town.endswith("字"))]
        areas = exact or areas
        town = areas[0].town
        end += bool(exact) and town.endswith("字")
    head, street, written = text[:city_end], text[city_end:town_start], text[:end]
    full_city = city.prefecture + city.name
    official = full_city + street + town
    if written == official:
        return Place(city, areas, street, end, written, [], near)

    code = reading.repair
    if code == "city_merged" or (code == "character_repaired" and _names_city(head, city)):
        repaired = (_completed(head, city) if code == "character_repaired" else full_city) + street + town
    elif code:
        repaired = full_city + text[city_end:end]
    else:
        repaired = _completed(head, city) + text[city_end:end]
        code = "prefecture_added" if repaired == city.prefecture + written and head else "city_added"
    findings = (
        []
        if repaired == written
        else [Finding(code.replace("city_merged", "city_repaired"), written, repaired)]
    )
    if repaired.translate(_SPELLING) != official.translate(_SPELLING):
        findings.append(Finding("spelling_differs", written, official))
    return Place(city, areas, street, end, repaired, findings, near)


def _names_city(head: str, city: City) -> bool:
    """Whether the mistake lies after `head`."""
    key = place_key(head).removeprefix(place_key(city.prefecture))
    return key in place_key(city.name)


def _completed(head: str, city: City) -> str:
    """The written prefecture and city, with what was left out; but a county may be."""
    folded = Folded(head)
    prefecture = Folded(city.prefecture).key
    if folded.key.startswith(prefecture):
        split = folded.offsets[len(prefecture)]
        written_prefecture, written_city = head[:split], head[split:]
    else:
        written_prefecture, written_city = city.prefecture, head
    if not written_city or (
        city.name.endswith("区") and len(Folded(written_city).key) < len(Folded(city.name).key)
    ):
        written_city = city.name
    return written_prefecture + written_city
