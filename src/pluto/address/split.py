"""Cuts what follows the known place name into 字 names, lot and building."""

import re

from msgspec import Struct

from pluto.address.characters import DASHES, NUMERALS
from pluto.address.extenders import Extender
from pluto.address.lot import LOT, in_digits, may_begin_lot, plain_lot, skip_space
from pluto.address.usual import usual_rest
from pluto.text import compile_late

_BARE_NUMERAL = compile_late(rf"[{NUMERALS}]{{1,8}}|ニ")
_WHOLE_NUMERAL = compile_late(rf"[{NUMERALS}]{{1,8}}(?=\s|$)")
_NAME_GOES_ON = compile_late(r"(?<=番)[町丁]|土地区画|工業団地|地区|工区|町内")  # 第2工業団地
_SEPARATORS = compile_late(rf"(?:[\s,、，。・･/／:：;；※{DASHES}]|[.．](?!\w))*+")
_WRAPPED = compile_late(r"[(（【\[［]([^(（【\[［)）】\]］]*)[)）】\]］]")
_SPACES = compile_late(r"\s{2,}|[^\S 　]")


class AddressParts(Struct, gc=False):
    """An address in its parts. Without a lot, its start and its end are the end of the place name."""

    text: str
    place_end: int
    lot_start: int
    lot_end: int
    aza: str
    lot: str
    plain_lot: str
    building: str
    usual: bool
    """Whether lot and building are of the usual shape, which leaves nothing to clean or doubt."""


def split(text: str, place_end: int, extend: Extender) -> AddressParts:
    """The parts of an address. Where no lot follows the known place name, the extender says where that name ends."""
    start, usual, lot = place_end, None, None
    if may_begin_lot(text, start):
        usual = usual_rest(text, start)
        lot = None if usual else _lot_at(text, skip_space(text, start))
    if not (usual or lot):
        start = extend(text, place_end)
        # A name in Latin letters may be the start of a date: Jan-35.
        usual = None if text[place_end : place_end + 1].isascii() else usual_rest(text, start)
    if usual:
        end, numbers, building = usual
    else:
        start, end = lot.span() if lot else _lot_after_name(text, start, extended=start > place_end)
        numbers = plain_lot(in_digits(text[start:end]))
        building = _building_line(text[end:]) if end < len(text) else ""
    aza = text[place_end:start].strip()
    return AddressParts(text, place_end, start, end, aza, text[start:end], numbers, building, bool(usual))


def _lot_after_name(text: str, at: int, *, extended: bool) -> tuple[int, int]:
    lot = LOT.match(text, skip_space(text, at)) or (_BARE_NUMERAL.match(text, at) if extended else None)
    return lot.span() if lot else (at, at)


def _lot_at(text: str, start: int) -> re.Match[str] | None:
    """The lot that begins exactly here, unless its number is part of a name."""
    lot = LOT.match(text, start) or _WHOLE_NUMERAL.match(text, start)
    return None if lot and _NAME_GOES_ON.match(text, lot.end()) else lot


def _building_line(rest: str) -> str:
    """What follows the lot, without the punctuation that only set it off."""
    separators = _SEPARATORS.match(rest)
    line = one_line(rest[separators.end() if separators else 0 :]).rstrip(" 　,、，")
    wrapped = _WRAPPED.fullmatch(line)
    return _building_line(wrapped[1]) if wrapped else line


def one_line(text: str) -> str:
    """Line breaks and runs of spaces become one space."""
    return _SPACES.sub(" ", text.strip()) if " " in text or not text.isprintable() else text
