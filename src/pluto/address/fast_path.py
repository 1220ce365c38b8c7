"""The fast path for the usual row: a place that its code means, perhaps a 字 name, and a usual lot and building.

It gives exactly what the general path would, or nothing. The index says for which areas that holds.
"""

from sys import intern

from pluto.address.barcode import counts_nothing, with_room
from pluto.address.cleaning import is_clean
from pluto.address.extenders import Extender
from pluto.address.folding import place_key
from pluto.address.lot import may_begin_lot
from pluto.address.postal.areas import AreaKind
from pluto.address.postal.index import PostalIndex, Sequel
from pluto.address.postal.notes import Whereabouts, fit
from pluto.address.result import Address
from pluto.address.usual import usual_rest
from pluto.findings import Finding
from pluto.text import compile_late

_AZA_MARK = compile_late("[大小]?字")
_MOST_CODES = 50_000  # About 20 MB. A list with more has few rows for each.

_CodedTown = tuple[str, str, str, str, str, str, bool, str, str | None]
"""A town that a code means. A plain tuple is the quickest to unpack.

Its whole name; the code, with and without its hyphen; prefecture, city and town; whether the code is a business's;
the note that limits the code, if the town has others; and the characters of a key with which longer towns go on
from this one, or None if only a lot may follow it.
"""


class FastPath:
    """Analyses the usual row."""

    def __init__(self, index: PostalIndex, extend: Extender, *, apply: bool) -> None:
        self._index, self._extend, self._apply = index, extend, apply
        self._towns: dict[str, tuple[_CodedTown, ...]] = {"": ()}

    def read(self, text: str, postal_code: str) -> Address | None:
        towns = self._towns.get(postal_code)
        if towns is None:
            towns = self._towns_of(postal_code)
        findings: tuple[Finding, ...] = ()
        for coded in towns:
            name, code, barcode, prefecture, city, town, is_business, note, longer = coded
            if text.startswith(name):
                break
            if respelt := self._respelt(text, name, prefecture, city, is_business):
                text, name, findings = respelt
                break
        else:
            return None
        start, aza = len(name), ""
        rest = usual_rest(text, start)
        if not rest:
            if longer is None or not (aza := self._aza(text, start, city, longer)):
                return None
            start += len(aza)
            if not (rest := usual_rest(text, start)):
                return None
        end, lot, line2 = rest
        if note and not fit(note, Whereabouts("", aza, text[start:end], lot, line2)):
            return None
        if not is_business:
            barcode += with_room(lot, line2) if line2 else lot
        return Address(
            code, prefecture, city, town, aza, lot, line2, text[:end], line2, start, barcode, "", findings
        )

    def _towns_of(self, written: str) -> tuple[_CodedTown, ...]:
        """The towns of a code that the fast path may take, the longer before those that they begin with."""
        code = f"{written[:3]}-{written[3:]}" if len(written) == 7 else written
        towns: tuple[_CodedTown, ...] = ()
        entry = self._index.entry(code)
        for prefecture, city, town, kind, note, sequel, divided, longer in entry:
            if not sequel:
                continue
            if is_business := kind != AreaKind.TOWN:
                town = town.removeprefix("大字")
            coded = (
                f"{prefecture}{city}{town}", code, code.replace("-", ""), intern(prefecture), intern(city), town,
                is_business, divided and note, longer if sequel == Sequel.AZA else None,
            )  # fmt: skip
            towns = (coded, *towns)
        if entry and len(self._towns) < _MOST_CODES:
            self._towns[written] = towns
        return towns

    def _respelt(
        self, text: str, name: str, prefecture: str, city: str, is_business: bool
    ) -> tuple[str, str, tuple[Finding, ...]] | None:
        """The text and the name in it, with findings, where it lacks the prefecture or has a 字 mark more."""
        added = text.startswith(city) and self._apply and not is_business
        if added:
            text = prefecture + text
        spelt = name if text.startswith(name) else _with_mark(text, name, len(prefecture) + len(city))
        if not spelt:
            return None
        written = spelt[len(prefecture) :] if added else spelt
        findings = (Finding("prefecture_added", written, spelt),) if added else ()
        if spelt == name:
            return text, name, findings
        return text, spelt, (*findings, Finding("spelling_differs", written, name))

    def _aza(self, text: str, start: int, city: str, longer: str) -> str:
        """The name that follows the town, if it has no number, and is neither a longer town nor the city again."""
        if may_begin_lot(text, start) or city[-3:] in text[start:]:
            return ""
        aza = text[start : self._extend(text, start)]
        if not (aza.isalpha() and counts_nothing(aza)) or (longer and place_key(text[start:])[:1] in longer):
            return ""
        return aza if is_clean(text) else ""


def _with_mark(text: str, name: str, town_start: int) -> str:
    """The start of the text, if it is this name with 大字 or 字 before the town or inside it."""
    mark = "字" in text and _AZA_MARK.search(text, town_start, len(name) + 1)
    if not mark or (at := mark.start()) >= len(name) or name[at - 1].isnumeric():
        return ""
    if at > town_start and name[-1] == "字":
        return ""  # Keys drop the last character of 十文字, so only the unbroken name shows where it ends.
    written = name[:at] + mark[0] + name[at:]
    return written if text.startswith(written) else ""
