"""Reads a postal code as people and spreadsheets write it."""

import re
from collections.abc import Callable

from msgspec import Struct

from pluto.address.characters import DASHES
from pluto.address.postal.areas import PostalArea
from pluto.address.postal.index import PostalIndex
from pluto.text import compile_late, fold_width

_MARK = r"(?:[〒〶〠]|郵便番号)[:：]?\s*"
_SEVEN = rf"\d{{3}}\s?[{DASHES}]?\s?\d{{4}}(?![\d{DASHES}])"
_IN_TEXT = compile_late(rf"{_MARK}{_SEVEN}|^{_SEVEN}(?![番号])|(?<=\s)(?P<last>\d{{3}}[{DASHES}]\d{{4}})$")
_AFTER_WORD = compile_late(rf"(?<=[\s,])\d{{3}}[{DASHES}]?\d{{4}}(?=[\s,.]|$)")
_UNIT = compile_late("[市区町村]")
_NOISE = compile_late(rf"{_MARK}|^['=T]|\.0+$|[\s\"',.・_\u200b\ufeff{DASHES}]")


class GivenCode(Struct, gc=False):
    """The postal code that came with the address."""

    written: str
    code: str
    """As 123-4567; empty if what was written is no code."""
    padded: bool
    """Whether leading zeros were restored."""
    areas: list[PostalArea]

    @property
    def unrepaired(self) -> str:
        """The code, unless zeros were restored: they are a guess until the address bears them out."""
        return "" if self.padded else self.code


def read_code(written: str) -> tuple[str, bool]:
    """The code as 123-4567, or "" if it is none, and whether leading zeros had to be restored."""
    digits = _NOISE.sub("", fold_width(written.strip()))
    if not (digits.isascii() and digits.isdecimal() and 5 <= len(digits) <= 7):
        return "", False
    # A number loses its zeros, but has no hyphen: 154-002 has lost something else.
    if len(digits) < 7 and re.search(rf"[{DASHES}](?!\d{{4}}\s*$)", written):
        return "", False
    code = digits.zfill(7)
    return f"{code[:3]}-{code[3:]}", len(digits) < 7


def may_end_in_code(text: str) -> bool:
    """Whether `take_code` may find a code without a mark after the start of this text."""
    return (text[-4:].isdecimal() and text[-9:-8].isspace()) or not ("市" in text or _UNIT.search(text))


def take_code(index: PostalIndex, text: str, ends_in_prefecture: Callable[[str], bool]) -> tuple[str, str]:
    """The text without a postal code that stands in it, and that code as written."""
    found = _IN_TEXT.search(text)
    # At the end, and unmarked, it may as well be a block and a room.
    if not found or (found["last"] and not any(area.city[-3:] in text for area in _areas(index, found))):
        found = _beside_romaji(index, text, ends_in_prefecture)
    if not found:
        return text, ""
    return f"{text[: found.start()]} {text[found.end() :]}".strip(), found[0]


def _areas(index: PostalIndex, code: re.Match[str]) -> list[PostalArea]:
    return index.areas(read_code(code[0])[0])


def _beside_romaji(
    index: PostalIndex, text: str, ends_in_prefecture: Callable[[str], bool]
) -> re.Match[str] | None:
    """A code in an address without kanji that has some other number for its lot.

    It follows a word, which must be a prefecture if the data lacks the code.
    """
    found = None if _UNIT.search(text) else _AFTER_WORD.search(text)
    if not (found and re.search(r"\d", text.replace(found[0], ""))):
        return None
    return found if _areas(index, found) or ends_in_prefecture(text[: found.start()]) else None
