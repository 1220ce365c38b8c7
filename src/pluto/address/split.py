"""Cuts what follows the known place name into 字 names, lot and building."""

import re
from typing import NamedTuple

from pluto.address.characters import DASHES, NUMERALS
from pluto.address.extenders import Extender
from pluto.address.lot import LOT, plain_lot, skip_space

_BARE_NUMERAL = re.compile(rf"[{NUMERALS}]{{1,8}}|ニ")
_WHOLE_NUMERAL = re.compile(rf"[{NUMERALS}]{{1,8}}(?=\s|$)")
_NAME_GOES_ON = re.compile(r"(?<=番)[町丁]|土地区画|工業団地|地区|工区|町内")  # 第2工業団地
_SEPARATORS = re.compile(rf"(?:[\s,、，。・･/／:：;；※{DASHES}]|[.．](?!\w))*+")
_WRAPPED = re.compile(r"[(（【\[［]([^(（【\[［)）】\]］]*)[)）】\]］]")
_SPACES = re.compile(r"\s{2,}|[^\S 　]")


class AddressParts(NamedTuple):
    """An address in its parts. Without a lot, its start and its end are the end of the place name."""

    text: str
    place_end: int
    lot_start: int
    lot_end: int
    aza: str
    lot: str
    plain_lot: str
    building: str


def split(text: str, place_end: int, extend: Extender) -> AddressParts:
    """The parts of an address. Where no lot follows the known place name, the extender says where that name ends."""
    start, end = _find_lot(text, place_end, extend)
    lot = text[start:end]
    building = _building_line(text[end:]) if end < len(text) else ""
    return AddressParts(
        text, place_end, start, end, text[place_end:start].strip(), lot, plain_lot(lot), building
    )


def lot_at(text: str, start: int) -> re.Match[str] | None:
    """The lot that begins exactly here, unless its number is part of a name."""
    lot = LOT.match(text, start) or _WHOLE_NUMERAL.match(text, start)
    return None if lot and _NAME_GOES_ON.match(text, lot.end()) else lot


def _find_lot(text: str, place_end: int, extend: Extender) -> tuple[int, int]:
    if lot := lot_at(text, skip_space(text, place_end)):
        return lot.span()
    end = extend(text, place_end)
    lot = LOT.match(text, skip_space(text, end)) or (
        _BARE_NUMERAL.match(text, end) if end > place_end else None
    )
    return lot.span() if lot else (end, end)


def _building_line(rest: str) -> str:
    """What follows the lot, without the punctuation that only set it off."""
    separators = _SEPARATORS.match(rest)
    line = one_line(rest[separators.end() if separators else 0 :]).rstrip(" 　,、，")
    wrapped = _WRAPPED.fullmatch(line)
    return _building_line(wrapped[1]) if wrapped else line


def one_line(text: str) -> str:
    """Line breaks and runs of spaces become one space."""
    return _SPACES.sub(" ", text.strip())
