"""The place that an address was found to name, and how its text must change to say so."""

from msgspec import Struct

from pluto.address.folding import FoldedText, place_key
from pluto.address.place.matches import Match, Repair
from pluto.address.postal.areas import PostalArea
from pluto.address.postal.index import City
from pluto.findings import Finding
from pluto.text import compile_late

_SPELLING = str.maketrans("０１２３４５６７８９", "0123456789", "\n")
_NO_SPELLING = compile_late("[０-９\n]")
_SPELT_OUT = compile_late("[A-Za-zＡ-Ｚａ-ｚÀ-žぁ-ゖァ-ヶｦ-ﾟ]{2}")
_KANJI_UNIT = compile_late("[市区町村]")
_RENAMING = (Repair.MERGED, Repair.TOWN_LEFT_OUT)
_CHANGING_TOWN = (*_RENAMING, Repair.TOWN_CHARACTER)
_KEEPING_CITY = (Repair.NONE, Repair.TOWN_CHARACTER, Repair.TOWN_LEFT_OUT)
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


class KnownPlace(Struct, gc=False):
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

    def may_be_spelt_out(self, text: str) -> bool:
        """Whether the names that are not known may be there in romaji or kana."""
        if not (self.city and self.end):
            return bool(_SPELT_OUT.search(text))
        if self.areas:
            if not (self.findings and _SPELT_OUT.search(text, 0, self.end)):
                return False
            mended = any(each.code in ("city_repaired", "character_repaired") for each in self.findings)
            return mended or not _KANJI_UNIT.search(text)
        return bool(_SPELT_OUT.match(text[self.end :].lstrip()))


def known_place(folded: FoldedText, match: Match, near: list[PostalArea]) -> KnownPlace:
    """The place of this match, with a finding for each way in which the text differs from its name."""
    text, offsets, city, areas, repair = folded.text, folded.offsets, match.city, match.areas, match.repair
    city_end, start, end = offsets[match.city_end], offsets[match.town_start], offsets[match.town_end]
    town = ""
    if repair in _RENAMING and areas:
        town = areas[0].town
    elif areas and end > start:
        # Folding can make one key of two towns (一ノ宮, 一の宮), and it drops the last character of 十文字.
        exact = [area for area in areas if text.endswith(area.town, 0, end + (area.town[-1] == "字"))]
        areas = exact or areas
        town = areas[0].town
        end += bool(exact) and town[-1] == "字"
    head, street, written = text[:city_end], text[city_end:start], text[:end]
    official = f"{city.prefecture}{city.name}{street}{town}"
    if written == official:
        return KnownPlace(city, areas, street, end, written, [], near)

    if repair is Repair.MERGED and place_key(town) == folded.key[match.town_start : match.town_end]:
        repair = Repair.CITY  # The town's own spelling stays.
    repaired = _completed(head, city) if repair in _KEEPING_CITY else city.prefecture + city.name
    repaired += street + town if repair in _CHANGING_TOWN else text[city_end:end]
    added = "prefecture_added" if head and repaired == city.prefecture + written else "city_added"
    findings = changes(written, repaired, official, _FINDINGS.get(repair, added))
    return KnownPlace(city, areas, street, end, repaired, findings, near)


def changes(written: str, repaired: str, official: str, code: str) -> list[Finding]:
    """The finding `code` if the name was repaired, and another if it is still not spelt as Japan Post does."""
    findings = [Finding(code, written, repaired)] if repaired != written else []
    if repaired != official and _differs(repaired, official):
        findings.append(Finding("spelling_differs", written, official))
    return findings


def _differs(one: str, other: str) -> bool:
    """Whether two names differ by more than the width of digits and the ends of columns."""
    return not _NO_SPELLING.search(one + other) or one.translate(_SPELLING) != other.translate(_SPELLING)


def _completed(head: str, city: City) -> str:
    """The written prefecture and city, with what was left out; but a county may be."""
    written = head.removeprefix(city.prefecture)
    if written == city.name:
        return city.prefecture + city.name
    if written != head and len(written) > 1 and not city.name.endswith("区"):
        return head
    folded = FoldedText(head)
    prefecture = place_key(city.prefecture)
    length = len(prefecture) if folded.key.startswith(prefecture) else 0
    cut = folded.offsets[length]
    whole = folded.key[length:] == city.key or (head[cut:] and not city.name.endswith("区"))
    return (head[:cut] or city.prefecture) + (head[cut:] if whole else city.name)
