"""Tests of what a cell's text looks like: a postal code, an address, a person, an organisation."""

import re
from collections.abc import Callable, Sequence
from itertools import groupby
from operator import itemgetter

from pluto.mail.lists import words
from pluto.mail.lists.words import any_of

DASH = r"[-‐-―−－ーｰ]"
KANA = r"ぁ-ゖァ-ヺーｦ-ﾟ"
PREFECTURE = any_of(words.PREFECTURES)
WRITTEN_CODE = rf"〒?\s*\d{{3}}\s*{DASH}\s*\d{{4}}"  # 〒154-0023
# A letter that is not Latin. A class that listed the kanji would take milliseconds to compile.
LETTER = r"[^\W\d_a-zA-Zａ-ｚＡ-Ｚ]"
NAME_LETTER = rf"(?:{LETTER}|[?？_＿〓\ufffd\ufe00-\ufe0f\U000e0100-\U000e01ef])"

is_written_code = re.compile(rf"'?{WRITTEN_CODE}|〒\s*\d{{7}}").fullmatch
is_code = re.compile(rf"'?(?:{WRITTEN_CODE}|〒?\s*\d{{7}})").fullmatch
may_be_code = re.compile(rf"'?(?:{WRITTEN_CODE}|〒?\s*\d{{5,7}}(?:\.0)?)").fullmatch
is_prefecture = re.compile(PREFECTURE).fullmatch
is_lot = re.compile(rf"\d+(?:(?:{DASH}|丁目|番地?|号|の|/|月)\d*)+日?|\d{{1,5}}").fullmatch
has_digit = re.compile(r"\d").search
has_lot = re.compile(rf"\d(?!\d|丁目$|条|線)|番地|[一二三四五六七八九十〇](?:番|号|{DASH})").search
has_building = re.compile(rf"{any_of(words.BUILDINGS)}|\d(?:[FＦ]|階)|[荘寮館棟]\s*\d").search
has_legal_form = re.compile(
    rf"{any_of(words.LEGAL_FORMS)}|[(（]{any_of([*words.SHORT_FORMS, *words.AMBIGUOUS_FORMS])}[)）]|[㈱㈲㈳㈴㈶㈻㈾㍿]"
).search
is_kana = re.compile(rf"[{KANA}\s・]+").fullmatch
_starts_address = re.compile(
    rf"(?:{WRITTEN_CODE}\s*)?(?:{PREFECTURE}\s*\S{{1,7}}?[市区町村郡]|{LETTER}{{1,6}}[市区郡町村]\s*{LETTER}.*\d)"
).match
_starts_place = re.compile(rf"{LETTER}{{1,7}}[市区郡町村](?:{LETTER}*)").fullmatch
_is_spaced_name = re.compile(rf"{NAME_LETTER}{{1,6}}\s+{NAME_LETTER}{{1,7}}(?:\s*(?:様|先生|殿))?").fullmatch
_is_solid_name = re.compile(rf"{NAME_LETTER}{{1,7}}").fullmatch


is_latin_name = re.compile(r"[A-Z][A-Za-z'.-]*(?: [A-Z][A-Za-z'.-]*){1,3}").fullmatch
NOTE_ENDINGS = ("喪中", "逝去", "死亡", "死去", "故人", "他界", "転居", "退会", "退職", "不要", "不可")
_last = itemgetter(-1)
# A name that ends in one of these is looked at more closely.
SPECIAL_ENDINGS = (
    *words.HONORIFICS,
    *words.ORGANISATIONS,
    *words.UNITS,
    *words.TITLES,
    *words.BUILDINGS,
    *words.NOTHING,
    *NOTE_ENDINGS,
    "同上",
    "同じ",
    "樣",
    "宛て",
)
ENDINGS_BY_LAST = {last: tuple(run) for last, run in groupby(sorted(SPECIAL_ENDINGS, key=_last), _last)}
# Kana and kanji, without those that 会社, 法人, 様方, 気付 and an address cannot do without.
PLAIN_LETTER = r"[^\x00-\u3004\u3006-\u3040\u3097-\u30a0・\u3100-\u33ff\ufb00-\uffff社法様付県府区郡]"
PLAIN_NAME = rf"(?!北海道|東京都|なし |無し |ー ){PLAIN_LETTER}++(?: {PLAIN_LETTER}++)?"
has_plain_letters = re.compile(PLAIN_NAME).fullmatch


def is_plain_name(text: str) -> bool:
    """Whether a name needs no tidying, no moving and no second look. Nearly every name is such."""
    return has_plain_letters(text) is not None and (
        text[-1] not in ENDINGS_BY_LAST or not text.endswith(ENDINGS_BY_LAST[text[-1]])
    )


def is_address(text: str) -> bool:
    return bool(_starts_address(text)) and not has_legal_form(text)


def is_municipality(text: str) -> bool:
    return bool(_starts_place(text)) or is_address(text)


def is_organisation(text: str) -> bool:
    return bool(has_legal_form(text)) or text.endswith((*words.ORGANISATIONS, "御中"))


def is_unit(text: str) -> bool:
    return text.endswith(words.UNITS)


def is_full_name(text: str) -> bool:
    """Whether it is a surname, a space and a given name. Few other things are written so."""
    return bool(_is_spaced_name(text)) and not _is_something_else(text)


def may_be_name(text: str) -> bool:
    return bool(_is_spaced_name(text) or _is_solid_name(text)) and not _is_something_else(text)


def is_person(text: str) -> bool:
    """A full name, with a space or after a frequent surname."""
    return is_full_name(text) or (len(text) > 2 and text.startswith(words.SURNAMES) and may_be_name(text))


def _is_something_else(text: str) -> bool:
    return (
        bool(
            is_organisation(text)
            or is_unit(text)
            or has_building(text)
            or is_prefecture(text)
            or is_address(text)
        )
        or text.endswith(words.TITLES)
        or text in words.HONORIFICS
        or text in words.SIDES
    )


def mostly(cells: Sequence[str], test: Callable[[str], object]) -> bool:
    """Whether at least half of the filled cells pass, and there are any."""
    filled = [cell for cell in cells if cell]
    return bool(filled) and 2 * sum(1 for cell in filled if test(cell)) >= len(filled)
