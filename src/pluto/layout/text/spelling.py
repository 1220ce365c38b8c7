"""Decides which characters are printed: numerals, dashes, and the width of Latin letters and kana.

In a vertical line that has been spelt, what is still ASCII lies on its side, except for a pair of
digits, which is set across (縦中横). Kanji are never touched.
"""

import re
import unicodedata
from typing import Literal

from pluto.layout.design import Design
from pluto.text import compile_late

Kind = Literal["name", "lot", "building"]

STROKE = "︱"  # － and − have no vertical form: 九－一 would read as 九一一
DASHES = "-‐‑‒–—―−－﹣⁻₋─━"
NUMERALS = "〇一二三四五六七八九十百千ニ"  # the last is katakana, and looks the same
NUMBER_SIGNS = frozenset(f"{NUMERALS}0123456789０１２３４５６７８９")
APART = "\u3000"  # between numerals that are not one number: 十余三 一二 is not 十余三一二
_KANJI_DIGITS = str.maketrans("0123456789", "〇一二三四五六七八九")
_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_NARROW_ALNUM = {wide: narrow for wide, narrow in _NARROW.items() if chr(narrow).isalnum()}
_UPRIGHT_ASCII = {narrow: wide for wide, narrow in _NARROW.items()}
_UPRIGHT = _UPRIGHT_ASCII | dict.fromkeys(map(ord, DASHES), ord(STROKE))

_UNSEEN = "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff"
_VOICING_AND_ACCENTS = "\u0300-\u036f\u3099\u309a"
_INVISIBLE = compile_late(f"[{_UNSEEN}]")
_HALF_WIDTH_KANA = compile_late("[｡-ﾟ]+")
_WITH_MARKS = compile_late(f"[A-Za-zÀ-ӿぁ-ヿ][{_VOICING_AND_ACCENTS}]+")
_is_kana_and_kanji = re.compile("(?:[ぁ-ゖァ-ー一-鿿々]++ ?)++(?<! )").fullmatch  # 医療法人 架空会
_TIDY_WORD = f"[^\\s{_UNSEEN}{_VOICING_AND_ACCENTS}｡-ﾟ]++"
_is_tidy = re.compile(f"{_TIDY_WORD}(?: {_TIDY_WORD})*+").fullmatch
_has_dash = re.compile(f"[{DASHES}ー]").search
_may_have_floor = re.compile("[BFf]").search

_DASH = f"[{DASHES}]"
_NUMBER_DASH = re.compile(
    f"(?<=[0-9A-Z])[{DASHES}ー](?=[0-9A-Z])"  # 1ー2, A－101
    f"|(?<=[0-9]){_DASH}|{_DASH}(?=[0-9])"  # 1丁目－5
)
_LOT_DASH = re.compile(f"{_NUMBER_DASH.pattern}|{_DASH}|(?<=[目番地号])ー")  # 2番地ー1
_LONG_VOWEL = re.compile(f"(?<=[ァ-ヶ]){_DASH}(?=[ァ-ヶ])")  # コ－ポ
_FLOOR = compile_late(r"(?:(?<![A-Za-z])(B))?([0-9]{1,3})(?:[Ff](?![A-Za-z])階?|階)")  # 1F, B1F, B2階

_LETTER = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
_is_letter = re.compile(f"[{_LETTER}]").match
_LATIN = rf"[{_LETTER}](?:[{_LETTER}]|[ .,&'’/@_:-]{{1,3}}(?=[{_LETTER}]))*\.?"  # ABC, Grand Hills, Co., Ltd.
_NUMBERS = "[0-9]+(?:[-の・,，、～〜~][0-9]+)*"  # 2-305, 5・6, 3～5: all in one style
_TOKEN = re.compile(rf"(?P<latin>{_LATIN})|(?P<numbers>{_NUMBERS})|(?P<sign>[!-~{DASHES[1:]}])")
_DIGITS_OR_SIGN = re.compile("[0-9]+|[!-~]")
# TOWER, Hills, T.R., café. Anything else is an acronym or a letter.
_WORD = compile_late(f"[{_LETTER}]{{5}}|[{_LETTER}][a-z.'’]|[À-ɏḀ-ỿ]")
_NUMBER_IN_TOWN = re.compile(f"(?<![0-9０-９{NUMERALS}])[0-9０-９]{{1,2}}(?=条|線|丁|番[町丁]|地割)")
_BETWEEN_NUMERALS = compile_late(f"(?<=[{NUMERALS}]) (?=[{NUMERALS}])")

# In a building's line these numbers count rooms or floors. Any other is a part of the name, and keeps its
# digits: 渋谷109 5階, サンシャイン60. A room taken for a name is still read right; a name taken for a room is not.
_COUNTERS = "号階棟番館室丁"
_COUNTS = compile_late(
    "(?<=第)"  # 第2ビル
    f"|(?>{_NUMBERS})(?:[A-Z]?[{_COUNTERS}F)）]|[A-Z]$|[-の][A-Z])"  # 305号室, 2F, 101A, 1-B
    f"|[0-9]+[-の](?>{_NUMBERS})(?: |$)"  # 2-305
    f"|(?:(?<![^ {_COUNTERS}F-])|(?=[0-9]{{3}}))(?>{_NUMBERS})$"  # A棟12, ハイツ203
)
_FLOORS = re.compile(f"(?>{_NUMBERS})(?:階|[Ff](?![A-Za-z]))")  # 12階, 11・12F
LADDER = re.compile("[123１２３]{2}")  # 一二 reads as 三, and 一一二三 as nothing at all
_DIGITS = re.compile(r"\d+")
KANJI_CHOME = re.compile("[一二三四五六七八九十]+丁目(?=[0-9０-９])")
_THREE_NUMBERS = (
    rf"(?:{KANJI_CHOME.pattern}|\D*+\d++[^\d ]{{1,3}})(?:\d++[^\d ]{{1,3}}){{2}}"  # 1-2-3-, 一丁目2番3-
)
_ROOM_IN_LOT = re.compile(rf"{_THREE_NUMBERS}(\d+)号?室?|.*?(\d+)号?室")  # 1-2-3-101, 5-101号室
_D, _CAPITAL = "0-9０-９", "A-ZＡ-Ｚ"
# Where this finds nothing, a building's line can be spelt one character at a time.
NEEDS_CONTEXT = re.compile(
    f"[{_D}{_CAPITAL}{DASHES[1:]}-](?:"
    f"(?<=[{_D}])(?:(?<!第.)[^{_D}{_COUNTERS}]|[FＦー{NUMERALS}]"  # 109ビル, 1F, 1ー2, 第2三井
    f"|(?<=[123１２３])[123１２３]|[{_D}]階"  # 112号室, 10階
    f"|(?<=[{NUMERALS}].)|$(?<![{_D}]{{3}}))"  # 第一101, サンシャイン60
    f"|(?<=[{_CAPITAL}])(?:[^ぁ-ヶ一-鿿]|$)"  # ABC, B1
    f"|(?<={_DASH}))"
)
# 架空ハイツ and 112号室, 架空 and 第2ビル5F: the rest is spelt alike after any such name, and changes nothing in it.
PLAIN_NAME = compile_late(f"[ぁ-ゖァ-・ー一-鿿]+(?<![第{NUMERALS}{_COUNTERS}])(?=[\\w (（])(?![ﾞﾟ])")
ANY_PLAIN_NAME = "荘"
# Where this does not match, a lot can be too. 1-2-3-1123 ends in a room.
LOT_NEEDS_CONTEXT = re.compile(rf"{_THREE_NUMBERS}\d*[123１２３]{{2}}")


def tidy(text: str) -> str:
    """Single spaces, full-width kana, composed marks and nothing invisible."""
    if _is_tidy(text) or not text:
        return text
    text = " ".join(_INVISIBLE.sub("", text).split())
    text = _HALF_WIDTH_KANA.sub(lambda kana: unicodedata.normalize("NFKC", kana[0]), text)
    text = _WITH_MARKS.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)
    return text.replace("\u3099", "゛") if text.startswith("\u3099") else text


class Speller:
    """Spells the lines of one direction."""

    def __init__(self, design: Design, vertical: bool) -> None:
        self._vertical = vertical
        self._numerals = design.numerals
        self._floors = design.spell_floors
        self._number_dash = "の" if design.dash == "no" else STROKE
        self._digit_by_digit = _UPRIGHT_ASCII | _KANJI_DIGITS | {ord("-"): ord(self._number_dash)}

    def spell(self, text: str, kind: Kind = "name") -> str:
        """Numbers change in a lot and in a building's rooms and floors; a name keeps its own."""
        if _is_kana_and_kanji(text) and (kind == "name" or " " not in text):
            return text
        text = tidy(text)
        if kind == "name" and not self._vertical:
            return text
        text = text.translate(_NARROW_ALNUM)
        if _has_dash(text):
            text = _LONG_VOWEL.sub("ー", text)
            if kind != "name":
                text = (_LOT_DASH if kind == "lot" else _NUMBER_DASH).sub("-", text)
        if not self._vertical:
            return text
        if self._floors and kind != "name" and _may_have_floor(text):
            text = _FLOOR.sub(lambda floor: f"{'地下' if floor[1] else ''}{floor[2]}階", text)
        text = _TOKEN.sub(lambda token: self._upright(token, kind), text)
        return _BETWEEN_NUMERALS.sub(APART, text) if kind != "name" and " " in text else text

    def address(self, place: str, lot: str) -> str:
        """A place name and its lot. Beside a lot in kanji, 北1条西 is spelt as its signs are: 北一条西."""
        if self._vertical and self._numerals != "arabic":
            place = _NUMBER_IN_TOWN.sub(
                lambda number: self._in_style(number[0].translate(_NARROW_ALNUM), "tens"), place
            )
        first, second = self.spell(place), self.spell(lot, "lot")
        run_together = first and first[-1] in NUMERALS and lot[:1].isdecimal() and second[0] in NUMERALS
        return f"{first}{APART if run_together else ''}{second}"

    def alone(self, character: str, kind: Kind) -> str:
        """How a character is spelt whatever stands beside it; empty if that depends."""
        narrow = character.translate(_NARROW_ALNUM)
        if "0" <= narrow <= "9" and self._vertical:
            return narrow.translate(_KANJI_DIGITS) if kind != "name" and self._numerals == "digits" else ""
        if character in DASHES and kind == "lot":
            return self._number_dash if self._vertical else "-"
        if (
            character in DASHES
            or (kind == "lot" and "ァ" <= character <= "ー")
            or (kind == "lot" and character in f"{NUMERALS}階室" and self._vertical)
            or tidy(character) != character
        ):
            return ""
        if self._vertical and _is_letter(narrow):
            return self.spell(narrow) if kind == "building" and "A" <= narrow <= "Z" else ""
        return self.spell(character, kind)

    def _upright(self, token: re.Match[str], kind: Kind) -> str:
        text, line, start, end = token[0], token.string, token.start(), token.end()
        if token.lastgroup == "latin":
            return text if _WORD.search(text) else text.translate(_UPRIGHT)
        if token.lastgroup == "sign":
            before_number = kind == "lot" or (kind == "building" and line[end : end + 1].isdigit())
            beside_letter = re.search("[A-Za-z]", line[max(start - 1, 0) : end + 1])
            is_number_dash = text == "-" and before_number and not beside_letter
            return self._number_dash if is_number_dash else text.translate(_UPRIGHT)
        if kind == "name" or (kind == "building" and not _COUNTS.match(line, start)):
            return _DIGITS_OR_SIGN.sub(_arabic, text)
        text = self._counted(token, kind)
        before = APART if start and line[start - 1] in NUMERALS and text[0] in NUMERALS else ""
        after = APART if end < len(line) and line[end] in NUMERALS and text[-1] in NUMERALS else ""
        return before + text + after

    def _counted(self, token: re.Match[str], kind: Kind) -> str:
        """A floor takes 十. A room whose strokes would make a ladder keeps its Arabic digits."""
        text, line, start, style = token[0], token.string, token.start(), self._numerals
        if style == "arabic":
            return self._in_style(text, style)
        if _FLOORS.match(line, start):
            return self._in_style(text, "tens")
        if not LADDER.search(text):
            return self._in_style(text, style)
        if kind == "building":
            if line[start - 1 : start] == "第":  # 第十二ビル
                style = "tens"
            return self._in_style(text, "arabic" if _is_ladder(text, style) else style)
        lot = _ROOM_IN_LOT.fullmatch(line)
        if lot and token.end() in (lot.end(1), lot.end(2)) and _is_ladder(room := lot[1] or lot[2], style):
            return self._in_style(text.removesuffix(room), style) + self._in_style(room, "arabic")
        return self._in_style(text, style)

    def _in_style(self, numbers: str, style: str) -> str:
        if style == "digits":
            return numbers.translate(self._digit_by_digit)

        def spelt(part: re.Match[str]) -> str:
            text = part[0]
            if text == "-":
                return self._number_dash
            if style == "arabic" or not text.isdigit():
                return _arabic(part)
            if style == "tens" and len(text) == 2 and text[0] != "0":
                text = f"{text[0].strip('1')}十{text[1].strip('0')}"
            return text.translate(_KANJI_DIGITS)

        return _DIGITS_OR_SIGN.sub(spelt, numbers)


def _is_ladder(numbers: str, style: str) -> bool:
    """十 breaks up a number of two digits."""
    return any(LADDER.search(one) and (style != "tens" or len(one) > 2) for one in _DIGITS.findall(numbers))


def _arabic(part: re.Match[str]) -> str:
    return part[0] if len(part[0]) == 2 else part[0].translate(_UPRIGHT)
