"""The fast path for the great majority: a town as Japan Post spells it, a plain lot, perhaps a plain building.

It gives exactly what the general path would, or nothing.
"""

import re

from pluto.address.barcode import display_number
from pluto.address.characters import DASHES, KANJI, LATIN, NUMERALS
from pluto.address.cleaning import may_have_remark
from pluto.address.dates import date_for_lot
from pluto.address.lot import in_digits, is_doubtful, plain_lot
from pluto.address.postal.index import FIELD, PostalIndex
from pluto.address.postal_code import GivenCode
from pluto.address.result import Address, Candidate
from pluto.address.split import lot_at
from pluto.address.verify import replaced
from pluto.findings import Finding
from pluto.text import fold_width

_NUMBER = "([0-9０-９]{1,4}+)"
_NO_PHONE_OR_DATE = r"(?![0０]|\d{4}.\d{4}.\d{4}|(?:19|20)\d\d-[01]\d-\d\d)"
_LOT = rf"{_NO_PHONE_OR_DATE}{_NUMBER}(?:(?:[-－]|丁目|番地?){_NUMBER}(?:(?:[-－]|番地?){_NUMBER})?+)?+(?:号|番地?)?+"
# A building that cannot be taken for more of the lot, and has no punctuation to tidy.
_LOT_WORDS = f"{NUMERALS}ニ{DASHES}のノ之丁町番号組条線地街区部階棟館室先内外他甲乙丙画工土第字耕目割歩及"
_BUILDING = (
    rf"(?![{_LOT_WORDS}]|.*街区|日本国?$)[ぁ-んァ-ヶ{KANJI}][ぁ-んァ-ヶー{KANJI}{LATIN}0-9０-９]{{1,99}}+"
)
_usual_rest = re.compile(rf"({_LOT})(?:[ 　\n]?({_BUILDING}))?").fullmatch
_only_words = re.compile(
    rf"(?!.*(?:日本|郵便番号|[Jj][Aa]|\d{{3}}[{DASHES}]\d{{4}}))[\w 　\n{DASHES}]{{1,99}}", re.DOTALL
).fullmatch
_words = re.compile(rf"(?:[ 　\n]?(?![{DASHES}])(\S+(?:[ 　]\S+)*))?").fullmatch


class FastPath:
    """Analyses the plain addresses of towns that have one code."""

    def __init__(self, index: PostalIndex, *, apply: bool) -> None:
        self._index = index
        self._simple = index.tables.simple
        self._apply = apply

    def read(self, text: str, postal_code: str) -> Address | None:
        code = f"{postal_code[:3]}-{postal_code[3:]}" if len(postal_code) == 7 else postal_code
        if place := self._simple.get(code):
            prefecture, city, town = place.split(FIELD)
            name = f"{prefecture}{city}{town}"
            if text.startswith(name):
                return _address(text, len(name), code, prefecture, city, town)
            if self._apply and text.startswith(written := city + town):
                added = Finding("prefecture_added", written, name)
                return _address(prefecture + text, len(name), code, prefecture, city, town, (added,))
            if text.startswith(written := f"{prefecture}{city}大字{town}"):
                spelt = Finding("spelling_differs", written, name)
                return _address(text, len(written), code, prefecture, city, town, (spelt,))
        return self._by_name(text, postal_code, code)

    def _by_name(self, text: str, written: str, code: str) -> Address | None:
        """Finds the town by its name, where the code is missing, belongs elsewhere, or is shared."""
        area = self._index.sole_area(text)
        if area is None:
            return None
        start = len(area.name)
        if area.code == code:
            return _address(text, start, *area[:4])
        if not self._apply or (written and code not in self._simple):
            return None
        verdict = replaced(GivenCode(written, code, False, self._index.areas(code)), area)
        return _address(text, start, *area[:4], verdict.findings, verdict.candidates)


def _address(
    text: str,
    start: int,
    code: str,
    prefecture: str,
    city: str,
    town: str,
    findings: tuple[Finding, ...] = (),
    candidates: tuple[Candidate, ...] = (),
) -> Address | None:
    if rest := _usual_rest(text, start):
        written, first, second, third, line2 = rest.groups("")
        lot = f"{first}-{second}-{third}" if third else f"{first}-{second}" if second else first
        if not lot.isascii():
            lot = fold_width(lot)
        numbers = lot
        if line2:
            if may_have_remark(line2):
                return None
            if room := display_number(line2):
                numbers += f"-{room}" if room[0].isdecimal() else room
    elif parts := _any_lot(text, start):
        written, line2 = parts
        lot = plain_lot(written)
        numbers = display_number(in_digits(written) + text[start + len(written) :])
    else:
        return None
    line1 = text[:start] + written if line2 else text
    barcode = f"{code[:3]}{code[4:]}{numbers}"
    return Address(
        code, prefecture, city, town, "", lot, line2, line1, line2, start, barcode, "", findings, candidates
    )


def _any_lot(text: str, start: int) -> tuple[str, str] | None:
    """The lot by its whole grammar, and the building, if neither needs cleaning."""
    if not _only_words(text, start) or may_have_remark(text, start) or date_for_lot(text, start):
        return None
    lot = lot_at(text, start)
    rest = lot and not is_doubtful(text, *lot.span()) and _words(text, lot.end())
    if lot and rest and len(lot[0].split()) == 1 and not (rest[1] and may_have_remark(rest[1])):
        return lot[0], rest[1] or ""
    return None
