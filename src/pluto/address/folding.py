"""Folds copies of text for matching. What is printed is never folded."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import TypeVar

from pluto.address.characters import DASHES, SELECTORS, arabic
from pluto.text import VARIANTS, compile_late, fold_width, variant_kanji

PLACE_VARIANTS = Path(__file__).with_name("place_variants.txt")
FIRST_NUMBER = 0xF0000  # In a key a whole number is one private-use character, so 1 is no prefix of 12.
LONGEST_PLACE = 72

_BLANK = rf"[\s\u200b-\u200d\u2060\ufeff{SELECTORS}]"
_NUMBER = r"\d+|[一二三四五][〇一二三四五六七八九](?=[条線])|[二三四五六七八九]?十[一二三四五六七八九]?"
_LOST = "\ufffd{2,3}"  # A decoder leaves a mark for each byte of a character.
_SILENT = rf"(?:{_BLANK}|[大小]?字)*+"
_MARKS = rf"[ﾞﾟ\u3099\u309a{SELECTORS}]"
_PECULIAR = rf"\s\u200b-\u200d\u2060\ufeff字\d一二三四五六七八九十\ufffdﾞﾟ\u3099\u309a{SELECTORS}"
# The first choice only spares most characters the second.
_TOKEN = compile_late(
    rf"[^{_PECULIAR}](?![字ﾞﾟ\u3099\u309a{SELECTORS}])|{_SILENT}(?:{_NUMBER}|{_LOST}|.){_MARKS}*", re.DOTALL
)
_HAS_LONG_TOKEN = compile_late(f"[{_PECULIAR}]")
_CORE = compile_late(rf"{_SILENT}(\d+|[〇一二三四五六七八九十]+|.)", re.DOTALL)
_DASH = compile_late(f"[{DASHES}]")
_BLANKS = compile_late(_BLANK)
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
    if _BLANKS.match(chr(code)):
        return ""
    return fold_width(chr(code)).translate(_usual_forms(VARIANTS)).casefold().replace(" ", "")


def _fold_token(token: str) -> str:
    core: str = _CORE.findall(token)[0]
    if core.isdecimal():
        return chr(FIRST_NUMBER + min(int(core[:6]), 0xFFFD))
    if _DASH.match(core):
        return "-"
    if len(core) == 1:
        forms = _usual_forms(PLACE_VARIANTS)
        kana = (_fold_character(ord(core)) or core).translate(_KATAKANA).translate(forms)
        core = unicodedata.normalize("NFD", kana)[0].translate(forms)  # without its voicing mark
    if core[0] in "一二三四五六七八九十壱弐参ニ":
        return chr(FIRST_NUMBER + int(arabic(core)))
    return core


_CHARACTERS = _FoldTable(_fold_character)
_token_key = _FoldTable(_fold_token).__getitem__


def fold_name(text: str) -> str:
    """A person's or company's name without its differences of width, case, spaces and variant kanji."""
    # Half-width kana come out with their voicing marks apart.
    return unicodedata.normalize("NFC", text.translate(_CHARACTERS))


def place_key(name: str) -> str:
    """One key for a place name's spellings: ケ/ヶ/が, ノ/之/の, variant kanji, 大字, spaces, numerals."""
    return fold_part(name, 0, LONGEST_PLACE)[0]


def fold_part(text: str, start: int, end: int) -> tuple[str, Sequence[str]]:
    """The key of `text[start:end]`, and the text that each of its characters was folded from."""
    part = text[start:end]
    tokens = _TOKEN.findall(part) if _HAS_LONG_TOKEN.search(part) else part
    return "".join(map(_token_key, tokens)), tokens


def is_number(character: str) -> bool:
    """Whether this character of a key stands for a number."""
    return character >= "\U000f0000"


class FoldedText:
    """The start of an address as a place key, with the way back from the key to the text."""

    __slots__ = ("key", "name_ends", "offsets", "text")

    def __init__(self, text: str) -> None:
        self.text = text
        self.key, tokens = fold_part(text, 0, LONGEST_PLACE)
        self.offsets = [0, *accumulate(map(len, tokens))]
        """`key[:n]` was folded from `text[:offsets[n]]`."""
        self.name_ends: dict[int, list[int]] = {}
        """Kept for the repairs, each of which asks where a name that begins at some position may end."""
