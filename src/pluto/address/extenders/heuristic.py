"""Reads an unknown place name as a person would: by its units, its script, and what looks like a lot."""

import re

from pluto.address.buildings import BUILDING
from pluto.address.characters import KATAKANA, LATIN, NUMERALS, OTHER_LETTER
from pluto.address.lot import LOT
from pluto.text import compile_late

# Each unit with the lengths that its names have. Numerals inside them are never lots: 三重県, 四日市市, 八丈町.
_UNITS = compile_late(
    r"""(?:[^\d\s]{2,3}?[都道府県]\s*)?
        (?:[^\d\s]{1,5}?郡\s*)?
        (?:[^\d\s]{1,7}?市\s*)?
        (?:[^\d\s]{1,4}?区\s*)?
        (?:[^\d\s]{1,6}?[町村])?""",
    re.VERBOSE,
)
_NUMBER = compile_late(rf"第?(?:\d+|[{NUMERALS}]+|(?<![{KATAKANA}])ニ)|(?:官有地?|国有地?)?(?:無番地|番外地)")
# A number that is part of a name: 5番町, 第2工業団地, Kyoto's 2筋目 and 1丁東入.
_IN_NAME = compile_late(
    r"番[町丁割堀]|筋目|丁目?[東西上下][入るル]|土地区画|工業団地|地区|工区|町内|[ノの之][^\d\s]"
)
_BARE_NUMERAL = compile_late(
    rf"(?<=[^字第\s{NUMERALS}])(?:[{NUMERALS}]++|(?<![{KATAKANA}])ニ(?![{KATAKANA}]))(?![町村区市])"
)
_FOREIGN = compile_late(rf"[{LATIN}]{{2}}|[(（]")
_OTHER_NAME = compile_late(r"[(（][^\d\sA-Za-zァ-ヶ()（）]{1,10}[)）]")  # 字裏ノ(南栄町)99
# Together these are a flat whose lot was left out: グランドール架空101.
_LOANWORD = compile_late(rf"[^字]*?[{KATAKANA}]{{4}}")
_ROOM = compile_late(r"\d\d?[0０][1-9１-９]号?")
_LOT_LIKE = compile_late(r"番|丁目|地割|街区")
# A name with no numeral, loanword or unit in it, before a number that is no part of a name.
_PLAIN_NAME = compile_late(
    rf"(?:(?![{NUMERALS}第無番官国]){OTHER_LETTER}|[のノヶケ](?![{KATAKANA}]{{2}})){{1,20}}+"
    r"(?=\d++(?:$|[-－]\d|番地|番\d))"
)
_LONGEST_NAME = 60


def extend(text: str, start: int) -> int:
    known = start > 0
    if (
        known
        and (name := _PLAIN_NAME.match(text, start))
        and not BUILDING.search(text, start, name.end() + 4)
    ):
        return name.end()
    if not known and (units := _UNITS.match(text)) and not BUILDING.search(units[0]):
        start = units.end()
    lot = _first_lot(text, start)
    limit = lot.start() if lot else len(text)
    building = BUILDING.search(text, start, limit + 4) or _FOREIGN.search(text, start, limit)
    if building and lot and _OTHER_NAME.fullmatch(text, building.start(), limit):
        building = None
    if known and lot and _ROOM.fullmatch(lot[0]):
        building = building or _LOANWORD.match(text, start, limit)
    if lot and (not building or building.start() >= limit or _is_unmistakable(lot)):
        return limit
    if building:
        limit = min(limit, building.start())
    space = re.search(r"\s", text[start:limit])
    if space:
        limit = start + space.start()
    if (numeral := _last_numeral(text, start, limit)) and (
        not known or numeral.end() == limit or numeral[0] == "ニ"
    ):
        return numeral.start()
    if building and not space and text[limit] not in "(（":
        return start  # Nothing says where a 字 name would end and the building's begin.
    return limit


def _first_lot(text: str, start: int) -> re.Match[str] | None:
    for number in _NUMBER.finditer(text, start, start + _LONGEST_NAME):
        lot = LOT.match(text, number.start())
        if lot and not (lot.end() <= number.end() + 1 and _IN_NAME.match(text, number.end())):
            return lot
    return None


def _is_unmistakable(lot: re.Match[str]) -> bool:
    """Whether a number is surely a lot: no room number has these units, or three parts."""
    return bool(_LOT_LIKE.search(lot[0])) or len(re.findall(r"\d+", lot[0])) > 2


def _last_numeral(text: str, start: int, limit: int) -> re.Match[str] | None:
    """A kanji numeral without any unit, between a place name and the building or the end: 三村下ニ銀河ビル."""
    numerals = list(_BARE_NUMERAL.finditer(text, start, limit))
    return numerals[-1] if numerals else None
