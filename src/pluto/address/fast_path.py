"""The fast path for the usual row: a place that its code means, perhaps a 字 name, and a usual lot and building.

It gives exactly what the general path would, or nothing. The index says for which areas that holds.
"""

from pluto.address.barcode import MAY_COUNT, with_room
from pluto.address.characters import NUMERALS
from pluto.address.cleaning import is_clean
from pluto.address.extenders import Extender
from pluto.address.folding import place_key
from pluto.address.lot import may_begin_lot
from pluto.address.postal.areas import AreaKind
from pluto.address.postal.index import AREA, FIELD, PostalIndex, Sequel
from pluto.address.result import Address
from pluto.address.usual import usual_rest
from pluto.findings import Finding
from pluto.text import compile_late

_AZA_MARK = compile_late("[大小]?字")


class FastPath:
    """Analyses the usual row."""

    def __init__(self, index: PostalIndex, extend: Extender, *, apply: bool) -> None:
        self._entries, self._extend, self._apply = index.entries, extend, apply

    def read(self, text: str, postal_code: str) -> Address | None:
        code = f"{postal_code[:3]}-{postal_code[3:]}" if len(postal_code) == 7 else postal_code
        entry = self._entries[code]
        if AREA in entry:
            entry = _named_area(text, entry)
        if not entry:
            return None
        prefecture, city, town, kind, _, sequel, longer = entry.split(FIELD)
        if not sequel:
            return None
        numbered = kind == AreaKind.TOWN  # A business's own code stands alone in the barcode.
        if not numbered:
            town = town.removeprefix("大字")
        name = f"{prefecture}{city}{town}"
        findings: tuple[Finding, ...] = ()
        if not text.startswith(name):
            added = text.startswith(city) and self._apply and numbered
            if added:
                text = prefecture + text
            spelt = name if text.startswith(name) else _with_mark(text, name, len(name) - len(town))
            if not spelt:
                return None
            written = spelt[len(prefecture) :] if added else spelt
            if added:
                findings = (Finding("prefecture_added", written, spelt),)
            if spelt != name:
                name, findings = spelt, (*findings, Finding("spelling_differs", written, name))
        start, aza = len(name), ""
        rest = usual_rest(text, start)
        if not rest:
            if sequel != Sequel.AZA or not (aza := self._aza(text, start, city, longer)):
                return None
            start += len(aza)
            if not (rest := usual_rest(text, start)):
                return None
        end, lot, line2 = rest
        barcode = code.replace("-", "")
        if numbered:
            barcode += with_room(lot, line2) if line2 else lot
        return Address(
            code, prefecture, city, town, aza, lot, line2, text[:end], line2, start, barcode, "", findings
        )

    def _aza(self, text: str, start: int, city: str, longer: str) -> str:
        """The name that follows the town, if it has no number, and is neither a longer town nor the city again."""
        if may_begin_lot(text, start) or city[-3:] in text[start:]:
            return ""
        aza = text[start : self._extend(text, start)]
        if not aza.isalpha() or MAY_COUNT.search(aza) or (longer and place_key(text[start:])[:1] in longer):
            return ""
        return aza if is_clean(text) else ""


def _named_area(text: str, entry: str) -> str:
    """Of the areas that share a code, the one with the longest town that follows its city in the text."""
    best, longest = "", 0
    for area in entry.split(AREA):
        _, city, town, _ = area.split(FIELD, 3)
        if town in text and len(town) > longest and city + town in text:
            best, longest = area, len(town)
    return best


def _with_mark(text: str, name: str, town_start: int) -> str:
    """The start of the text, if it is this name with 大字 or 字 before the town or inside it."""
    mark = _AZA_MARK.search(text, town_start, len(name) + 1)
    if not mark or (at := mark.start()) >= len(name) or name[at - 1] in NUMERALS:
        return ""
    written = name[:at] + mark[0] + name[at:]
    return written if text.startswith(written) else ""
