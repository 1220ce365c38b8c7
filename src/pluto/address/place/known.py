"""The place that an address was found to name, and how its text must change to say so."""

import re
from dataclasses import replace
from typing import NamedTuple

from pluto.address.folding import FoldedText, place_key
from pluto.address.place.matches import Match, Repair
from pluto.address.postal.areas import PostalArea
from pluto.address.postal.index import City
from pluto.findings import Finding

# The width of digits and the ends of columns are no matter of spelling.
_SPELLING = str.maketrans("０１２３４５６７８９", "0123456789", "\n")
_SPELT_OUT = re.compile("[A-Za-zＡ-Ｚａ-ｚÀ-žぁ-ゖァ-ヶｦ-ﾟ]{2}")
_KANJI_UNIT = re.compile("[市区町村]")
_FINDINGS = {
    Repair.REPEATED: "place_repeated",
    Repair.SHORT_PREFECTURE: "prefecture_added",
    Repair.PREFECTURE: "prefecture_repaired",
    Repair.CITY: "city_repaired",
    Repair.MERGED: "city_repaired",
    Repair.TOWN_LEFT_OUT: "town_from_code",
    Repair.INFERRED: "city_inferred",
    Repair.CITY_CHARACTER: "character_repaired",
    Repair.TOWN_CHARACTER: "character_repaired",
}


class KnownPlace(NamedTuple):
    """The known start of an address. The positions are in its text."""

    city: City | None
    areas: list[PostalArea]
    """Those of the town; none if it is unknown."""
    street: str
    """What stands between the city and the town."""
    end: int
    repaired: str
    """What `text[:end]` should be."""
    findings: list[Finding]
    near: list[PostalArea]
    """What the text may mean, where it is not clear."""

    @property
    def names(self) -> tuple[str, str, str]:
        """Prefecture, city and town."""
        town = self.areas[0].town if self.areas else ""
        return (self.city.prefecture, self.city.name, town) if self.city else ("", "", "")

    def may_be_spelt_out(self, text: str) -> bool:
        """Whether the names that are not known may be there in romaji or kana."""
        if not (self.city and self.end):
            return bool(_SPELT_OUT.search(text))
        if self.areas:
            mended = any(each.code in ("city_repaired", "character_repaired") for each in self.findings)
            doubtful = mended or (bool(self.findings) and not _KANJI_UNIT.search(text))
            return doubtful and bool(_SPELT_OUT.search(text, 0, self.end))
        return bool(_SPELT_OUT.match(text[self.end :].lstrip()))


def known_place(folded: FoldedText, match: Match, near: list[PostalArea]) -> KnownPlace:
    """The place of this match, with a finding for each way in which the text differs from its name."""
    text, city, areas = folded.text, match.city, match.areas
    city_end, start, end = (folded.offsets[at] for at in (match.city_end, match.town_start, match.town_end))
    town = ""
    if match.repair == Repair.TOWN_LEFT_OUT or (areas and match.repair == Repair.MERGED):
        town = areas[0].town
    elif areas and end > start:
        # Folding can make one key of two towns (一ノ宮, 一の宮), and it drops the last character of 十文字.
        exact = [area for area in areas if text.endswith(area.town, 0, end + area.town.endswith("字"))]
        areas = exact or areas
        town = areas[0].town
        end += bool(exact) and town.endswith("字")
    head, street, written = text[:city_end], text[city_end:start], text[:end]
    official = city.prefecture + city.name + street + town
    if written == official:
        return KnownPlace(city, areas, street, end, written, [], near)

    if match.repair == Repair.MERGED and place_key(town) == folded.key[match.town_start : match.town_end]:
        match = replace(match, repair=Repair.CITY)  # The town's own spelling stays.
    keeps_city = match.repair in (Repair.NONE, Repair.TOWN_CHARACTER, Repair.TOWN_LEFT_OUT)
    keeps_town = match.repair not in (Repair.MERGED, Repair.TOWN_CHARACTER, Repair.TOWN_LEFT_OUT)
    repaired = _completed(head, city) if keeps_city else city.prefecture + city.name
    repaired += text[city_end:end] if keeps_town else street + town
    findings = []
    if repaired != written:
        added = "prefecture_added" if head and repaired == city.prefecture + written else "city_added"
        findings.append(Finding(_FINDINGS.get(match.repair, added), written, repaired))
    if repaired.translate(_SPELLING) != official.translate(_SPELLING):
        findings.append(Finding("spelling_differs", written, official))
    return KnownPlace(city, areas, street, end, repaired, findings, near)


def _completed(head: str, city: City) -> str:
    """The written prefecture and city, with what was left out; but a county may be."""
    folded = FoldedText(head)
    prefecture = place_key(city.prefecture)
    length = len(prefecture) if folded.key.startswith(prefecture) else 0
    cut = folded.offsets[length]
    whole = folded.key[length:] == place_key(city.name) or (head[cut:] and not city.name.endswith("区"))
    return (head[:cut] or city.prefecture) + (head[cut:] if whole else city.name)
