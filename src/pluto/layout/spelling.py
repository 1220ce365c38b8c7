"""Decides which characters are printed: numerals, dashes, and the width of Latin letters and kana.

In a vertical line that has been spelt, what is still ASCII lies on its side, except for a pair of
digits, which is set across (縦中横). Kanji are never touched.
"""

import re
import unicodedata
from typing import Literal

from pluto.layout.design import Design

Kind = Literal["name", "lot", "building"]

STROKE = "︱"  # － and − have no vertical form: 九－一 would read as 九一一
DASHES = "-‐‑‒–—―−－﹣⁻₋─━"
_KANJI_DIGITS = str.maketrans("0123456789", "〇一二三四五六七八九")
_NARROW = {code + 0xFEE0: code for code in range(0x21, 0x7F)}
_NARROW_ALNUM = {wide: narrow for wide, narrow in _NARROW.items() if chr(narrow).isalnum()}
_UPRIGHT = {narrow: wide for wide, narrow in _NARROW.items()} | dict.fromkeys(map(ord, DASHES), ord(STROKE))

_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]"
)
_HALF_WIDTH_KANA = re.compile("[｡-ﾟ]+")
_WITH_MARKS = re.compile("[A-Za-zÀ-ӿぁ-ヿ][\u0300-\u036f\u3099\u309a]+")
_CHANGEABLE = re.compile("[^ぁ-ゖァ-ー一-鿿々]")
_UNTIDY = re.compile("[^!-~ぁ-ゖァ-ー一-鿿！-～]")

_DASH = f"[{DASHES}]"
_NUMBER_DASH = re.compile(
    f"(?<=[0-9A-Z])[{DASHES}ー](?=[0-9A-Z])"  # 1ー2, A－101
    f"|(?<=[0-9]){_DASH}|{_DASH}(?=[0-9])"  # 1丁目－5
)
_LOT_DASH = re.compile(f"{_NUMBER_DASH.pattern}|{_DASH}")
_LONG_VOWEL = re.compile(f"(?<=[ァ-ヶ]){_DASH}(?=[ァ-ヶ])")  # コ－ポ
_FLOOR = re.compile(r"(?:(?<![A-Za-z])(B))?([0-9]{1,3})(?:[Ff](?![A-Za-z])階?|階)")  # 1F, B1F, B2階

_LETTER = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
_LATIN = rf"[{_LETTER}](?:[{_LETTER}]|[ .,&'’/@_:-]{{1,3}}(?=[{_LETTER}]))*\.?"  # ABC, Grand Hills, Co., Ltd.
_TOKEN = re.compile(rf"(?P<latin>{_LATIN})|(?P<number>[0-9]+)|(?P<sign>[!-~{DASHES[1:]}])")
_WORD = re.compile(f"[{_LETTER}]{{5}}|[{_LETTER}][a-z]|[À-ɏḀ-ỿ]")  # anything else is an acronym or a letter

# In a building's line a number counts rooms or floors if a counter or the end follows it: 第2ビル 305号室.
# Any other is a part of the name: 渋谷109 5階.
_COUNTERS = "号階棟番館室丁"
_COUNTS = re.compile(
    r"(?:[・,，、～〜~][0-9]+)*"  # 5・6階, 3～5階
    rf"(?:[A-Z]?(?:[{_COUNTERS}F)）]|$)"  # 305号室, 101A, 2F
    r"|[-の][0-9A-Z])"  # 2-305
)
_D, _CAPITAL = "0-9０-９", "A-ZＡ-Ｚ"
# Where this finds nothing, a building's line can be spelt one character at a time.
NEEDS_CONTEXT = re.compile(
    f"[{_D}{_CAPITAL}{DASHES[1:]}-](?:"
    f"(?<=[{_D}])(?:(?<!第.)[^{_D}{_COUNTERS}]|[FＦー])"  # 109ビル, 1F, 1ー2
    f"|(?<=[{_CAPITAL}])(?:[^ぁ-ヶ一-鿿]|$)"  # ABC, B1
    f"|(?<={_DASH}))"
)


def tidy(text: str) -> str:
    """Single spaces, full-width kana, composed marks and nothing invisible."""
    if not _UNTIDY.search(text):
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

    def spell(self, text: str, kind: Kind = "name") -> str:
        """Numbers change in a lot and in a building's rooms and floors; a name keeps its own."""
        if not _CHANGEABLE.search(text):
            return text
        text = tidy(text)
        if kind == "name" and not self._vertical:
            return text
        text = _LONG_VOWEL.sub("ー", text.translate(_NARROW_ALNUM))
        if kind != "name":
            text = (_LOT_DASH if kind == "lot" else _NUMBER_DASH).sub("-", text)
        if not self._vertical:
            return text
        if self._floors and kind != "name":
            text = _FLOOR.sub(lambda floor: f"{'地下' if floor[1] else ''}{floor[2]}階", text)
        return _TOKEN.sub(lambda token: self._upright(token, kind), text)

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
            or tidy(character) != character
        ):
            return ""
        if self._vertical and re.match(f"[{_LETTER}]", narrow):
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
        counts = kind == "lot" or (
            kind == "building" and (line[start - 1 : start] == "第" or _COUNTS.match(line, end))
        )
        if not counts or self._numerals == "arabic":
            return text if len(text) == 2 else text.translate(_UPRIGHT)
        if self._numerals == "tens" and len(text) == 2 and text[0] != "0":
            text = f"{text[0].strip('1')}十{text[1].strip('0')}"
        return text.translate(_KANJI_DIGITS)
