"""Folds copies of text for matching. What is printed is never folded."""

import re
import unicodedata
from collections.abc import Callable
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import TypeVar

from pluto.address.characters import DASHES, SELECTORS, arabic
from pluto.text import VARIANTS, fold_width, variant_kanji

PLACE_VARIANTS = Path(__file__).with_name("place_variants.txt")
FIRST_NUMBER = 0xF0000  # In a key a whole number is one private-use character, so 1 is no prefix of 12.
LONGEST_PLACE = 72

_BLANK = rf"[\s\u200b-\u200d\u2060\ufeff{SELECTORS}]"
_NUMBER = r"\d+|[一二三四五][〇一二三四五六七八九](?=[条線])|[二三四五六七八九]?十[一二三四五六七八九]?"
_LOST = "\ufffd{2,3}"  # A decoder leaves a mark for each byte of a character.
_SILENT = rf"(?:{_BLANK}|[大小]?字)*+"
_MARKS = rf"[ﾞﾟ\u3099\u309a{SELECTORS}]"
_TOKEN = re.compile(rf"{_SILENT}(?:{_NUMBER}|{_LOST}|.){_MARKS}*", re.DOTALL)
_CORE = re.compile(rf"{_SILENT}(\d+|[〇一二三四五六七八九十]+|.)", re.DOTALL)
_KATAKANA = {code: code + 0x60 for code in range(ord("ぁ"), ord("ゖ") + 1)}

K = TypeVar("K")


class _FoldTable(dict[K, str]):
    """A table that fills itself, up to a size that no list of real addresses reaches."""

    def __init__(self, compute: Callable[[K], str]) -> None:
        self._compute = compute

    def __missing__(self, key: K) -> str:
        value = self._compute(key)
        if len(self) < 50_000:
            self[key] = value
        return value


@cache
def _usual_forms(file: Path) -> dict[int, str]:
    return {ord(variant): usual for usual, variants in variant_kanji(file).items() for variant in variants}


def _fold_character(code: int) -> str:
    if re.match(_BLANK, chr(code)):
        return ""
    return fold_width(chr(code)).translate(_usual_forms(VARIANTS)).casefold().replace(" ", "")


def _fold_token(token: str) -> str:
    core: str = _CORE.findall(token)[0]
    if core.isdecimal():
        return chr(FIRST_NUMBER + min(int(core[:6]), 0xFFFD))
    if re.match(f"[{DASHES}]", core):
        return "-"
    if len(core) == 1:
        forms = _usual_forms(PLACE_VARIANTS)
        kana = (_fold_character(ord(core)) or core).translate(_KATAKANA).translate(forms)
        core = unicodedata.normalize("NFD", kana)[0].translate(forms)  # without its voicing mark
    if core[0] in "一二三四五六七八九十壱弐参ニ":
        return chr(FIRST_NUMBER + int(arabic(core)))
    return core


_CHARACTERS = _FoldTable(_fold_character)
_TOKENS = _FoldTable(_fold_token)


def fold_name(text: str) -> str:
    """A person's or company's name without its differences of width, case, spaces and variant kanji."""
    # Half-width kana come out with their voicing marks apart.
    return unicodedata.normalize("NFC", text.translate(_CHARACTERS))


def place_key(name: str) -> str:
    """One key for a place name's spellings: ケ/ヶ/が, ノ/之/の, variant kanji, 大字, spaces, numerals."""
    return "".join(map(_TOKENS.__getitem__, _TOKEN.findall(name, 0, LONGEST_PLACE)))


def fold_part(text: str, start: int, end: int) -> tuple[str, list[str]]:
    """The key of `text[start:end]`, and the text that each of its characters was folded from."""
    tokens = _TOKEN.findall(text, start, end)
    return "".join(map(_TOKENS.__getitem__, tokens)), tokens


def is_number(character: str) -> bool:
    """Whether this character of a key stands for a number."""
    return character >= "\U000f0000"


class FoldedText:
    """The start of an address as a place key, with the way back from the key to the text."""

    __slots__ = ("key", "offsets", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.key, tokens = fold_part(text, 0, LONGEST_PLACE)
        self.offsets = [0, *accumulate(map(len, tokens))]
        """`key[:n]` was folded from `text[:offsets[n]]`."""
