"""The steps of cleaning: invisible characters, a postal code, the country, labels and remarks go."""

import re
from functools import partial

from msgspec import Struct

from pluto.address.dates import date_for_lot
from pluto.address.lot import is_doubtful
from pluto.address.postal.index import PostalIndex
from pluto.address.postal_code import GivenCode, may_end_in_code, read_code, take_code
from pluto.address.remarks import may_have_remark, take_remarks
from pluto.address.split import AddressParts
from pluto.findings import Finding
from pluto.text import compile_late

_INVISIBLE = compile_late("[\x00-\x08\x0e-\x1b\x7f\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_JAPAN = "(?:日本国?|(?i:japan))"
_ONLY_JAPAN = compile_late(_JAPAN)
_COUNTRY_FIRST = rf"^{_JAPAN}(?:[\s、,，]++|(?=東京都|北海道|(?:京都|大阪)府|[^\d\s]{{2,3}}県))"
_COUNTRY_LAST = rf"(?:[\n、,，]\s?|(?<=\s\d{{3}}-\d{{4}})\s){_JAPAN}$"
_COUNTRY = compile_late(f"{_COUNTRY_FIRST}|{_COUNTRY_LAST}")
# Web forms fill in Japan Post's notes along with the town.
_POSTAL_NOTE = compile_late(
    r"[(（](?:その他|次のビルを除く|丁目|番地)[)）]|以下に掲載が[な無]い場合|の次に番地が[く来]る場合"
)
# What a form or an export leaves before the address: a quote, a mark, a label, an unanswered menu.
_MENU = "(?:都道府県を?)?選択して(?:くだ|下)さい|未選択"
_LEAD = compile_late(rf"(?:[\s'\"“〒]|[※★☆*＊](?=[^\s\d]+[市区町村]\S*\d)|ご?住所[:：]|{_MENU})++(?=\D)")
_LISTED_PLACE = compile_late(r"[^\d,、，/／]+[都道府県郡市区町村][,、，/／]\D*+")  # 東京都,世田谷区,若林,
_CODE_OR_COUNTRY = compile_late(r"[〒〶〠]|郵便番号|日本|[Jj][Aa]|\d{4}[\s,.]")
# A text in which none of the above can be found.
_SIGNS = r"\x00-\x1f\x7f\u200b-\u200f\u202a-\u202e\u2060\ufeff〒〶〠,、，/／日郵Jj(（以次選"
_FALSE_SIGN = r"日(?!本)|郵(?!便番号)|[Jj](?![Aa])|[(（](?![そ次丁番])|以(?!下)|次(?!に)|選(?!択)|[,、，/／]"
_CLEAN = compile_late(
    rf"(?!\d|ご?住所)(?=\w)[^{_SIGNS}\d]*+(?:(?![,、，/／])(?:{_FALSE_SIGN})[^{_SIGNS}\d]*+)*+"
    rf"(?=\d|$)[^{_SIGNS}]*+(?:(?:{_FALSE_SIGN})[^{_SIGNS}]*+)*+(?<!\s)"
)


class CleanedText(Struct, gc=False):
    """An address with only what is printed."""

    text: str
    cut: int | None
    """Where the customer's own line 2 begins, if their split is kept."""
    given: GivenCode
    findings: list[Finding]


def clean(index: PostalIndex, text: str, postal_code: str, own_line2: str | None) -> CleanedText:
    """The text to print, the given code, and what was taken out. `own_line2` is a last column to keep apart."""
    findings: list[Finding] = []
    given = _given(index, postal_code.strip())
    if own_line2 is None and is_clean(text):
        return CleanedText(text, None, given, findings)
    text = _drop(_INVISIBLE, text, findings).strip()
    if _CODE_OR_COUNTRY.search(text) or text[:3].isdecimal() or text[-4:].isdecimal():
        text, inside = take_code(index, _drop(_COUNTRY, text, findings), partial(_ends_in_prefecture, index))
        if inside:
            other = _given(index, inside)
            differs = given.written and given.code != other.code
            findings.append(
                Finding("postal_codes_differ" if differs else "postal_code_moved", inside, other.code)
            )
            given = given if given.areas else other
    text = _unwrapped(_drop(_POSTAL_NOTE, text, findings, "postal_note_dropped"), findings)
    text, remarks = take_remarks(text)
    cut = None
    if own_line2 is not None:
        own_line2, more = take_remarks(_drop(_INVISIBLE, own_line2, findings).strip())
        cut = len(text) or None
        text, remarks = f"{text}\n{own_line2}".strip(), remarks + more
    return CleanedText(text, cut, given, findings + remarks)


def is_clean(text: str) -> bool:
    """Whether `clean` surely finds nothing to take out."""
    return bool(_CLEAN.fullmatch(text)) and not (may_have_remark(text) or may_end_in_code(text))


def clean_building(parts: AddressParts, findings: list[Finding]) -> str | None:
    """The text without the punctuation and remarks that cling to its building, if there are any."""
    rest = parts.text[parts.lot_end :].strip()
    kept = "" if _ONLY_JAPAN.fullmatch(parts.building) else parts.building
    if (rest == kept and not may_have_remark(kept)) or date_for_lot(parts.text, parts.place_end):
        return None
    if parts.lot and is_doubtful(parts.text, parts.lot_start, parts.lot_end):
        return None
    building, remarks = take_remarks(kept)
    punctuated = rest != kept and "".join(rest.split()) != "".join(kept.split())
    text = f"{parts.text[: parts.lot_end]} {building}".strip()
    if not (text and (punctuated or remarks)):
        return None
    if punctuated:
        findings.append(Finding("punctuation_dropped", rest, kept))
    findings += remarks
    return text


def _unwrapped(text: str, findings: list[Finding]) -> str:
    """The text without quotes and labels round the place name, or commas between its units."""
    rest = text
    if lead := _LEAD.match(rest):
        rest = rest[lead.end() :]
        if not set(lead[0]).isdisjoint('"“'):
            rest = re.sub('["”](?=\n|$)', "", rest, count=1)
    if place := _LISTED_PLACE.match(rest):
        rest = re.sub("[,、，/／]", "", place[0]) + rest[place.end() :]
    if rest != text:
        findings.append(Finding("punctuation_dropped", text, rest))
    return rest


def _ends_in_prefecture(index: PostalIndex, text: str) -> bool:
    from pluto.address.readings import ends_in_prefecture

    return ends_in_prefecture(index, text)


def _given(index: PostalIndex, written: str) -> GivenCode:
    if not written:
        return GivenCode("", "", False, [])
    code = f"{written[:3]}-{written[3:]}" if len(written) == 7 else written
    if areas := index.areas(code):
        return GivenCode(written, code, False, areas)
    code, padded = read_code(written)
    return GivenCode(written, code, padded, index.areas(code))


def _drop(
    pattern: re.Pattern[str], text: str, findings: list[Finding], code: str = "punctuation_dropped"
) -> str:
    rest = pattern.sub("", text)
    if rest != text:
        findings.append(Finding(code, text, rest))
    return rest
