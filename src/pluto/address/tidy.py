"""The short way for the nine addresses in ten that begin with exactly the text of their postal code."""

import re
from unicodedata import normalize

from pluto.address.barcode import display_number
from pluto.address.characters import DASHES, KANJI, LATIN, NUMERALS
from pluto.address.postal.index import FIELD
from pluto.address.remarks import HINT
from pluto.address.result import Address
from pluto.findings import Finding

_N = "[0-9０-９]{1,4}+"
_NO_DATE = r"(?!(?:19|20)\d\d-[01]\d-\d\d)"
_LOT = rf"{_NO_DATE}({_N})(?:(?:[-－]|丁目|番地?)({_N})(?:(?:[-－]|(?<!地)番地?)({_N}))?+)?+(?:号|番地?)?+"
# A building that cannot be taken for more of the lot, and has no punctuation to tidy.
_FIRST = rf"(?![{NUMERALS}ニ{DASHES}のノ之丁町番号条線地街区部階棟館室先内外他甲乙丙画工土第字])[ぁ-んァ-ヶ{KANJI}]"
_BUILDING = rf"{_FIRST}[ぁ-んァ-ヶー{KANJI}{LATIN}0-9０-９]++"
_REST = re.compile(rf"({_LOT})(?:[ 　\n]?({_BUILDING}))?").fullmatch
_has_remark = HINT.search
_new = tuple.__new__  # Twice as fast as a NamedTuple's own constructor.


def read_tidy(text: str, code: str, place: str, apply: bool) -> Address | None:
    """What the full analysis would give, or None. `place` is the code's entry among the index's simple codes."""
    prefecture, city, town = place.split(FIELD)
    name = f"{prefecture}{city}{town}"
    findings: tuple[Finding, ...] = ()
    if not text.startswith(name):
        written = city + town
        if not (apply and text.startswith(written)):
            return None
        findings = (Finding("prefecture_added", written, name),)
        text = prefecture + text
    start = len(name)
    rest = _REST(text, start)
    if rest is None:
        return None
    written, first, second, third, building = rest.groups()
    lot = f"{first}-{second}-{third}" if third else f"{first}-{second}" if second else first
    if not lot.isascii():
        lot = normalize("NFKC", lot)
    barcode = f"{code[:3]}{code[4:]}{lot}"
    if building is None:
        return _new(
            Address, (code, prefecture, city, town, "", lot, text, "", start, barcode, "", findings, ())
        )
    if _has_remark(building):
        return None
    if room := display_number(building):
        barcode += f"-{room}" if room[0] <= "9" else room
    line1 = name + written
    return _new(
        Address, (code, prefecture, city, town, "", lot, line1, building, start, barcode, "", findings, ())
    )
