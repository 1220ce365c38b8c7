"""The grammar of lot numbers (丁目, 番地, 号), and their one spelling."""

import re

from pluto.address.characters import (
    DASHES,
    KANJI,
    KATAKANA,
    LATIN,
    NUMERALS,
    OTHER_LETTER,
    UNREADABLE,
    arabic,
)
from pluto.text import compile_late, fold_width

_END = r"(?=[\s(（]|$)"
_DASH = rf"\s*+[{DASHES}~〜～のノ之{UNREADABLE}]++\s*+"
_FLOOR = rf"(?:階|[FfＦｆ](?![{LATIN}{KATAKANA}棟]|[・.．&＆][{LATIN}]))"  # 2F, but not 2Fビル
_WING = r"(?:号?[棟館]|番[館街])"  # 6号館
_UP_TO = rf"(?<=[{DASHES}]\d)[~〜～]\d\d?"  # 1-2-3-1~2F
_NOT_BUILDING = rf"(?!(?:{_UP_TO})?{_FLOOR}|{_WING})"
_STRAY_SPACE = r"\s(?=丁目|番地|[番号](?:[\d\s]|$))"  # 1 丁目2 番3 号
_DIGITS = rf"\d++{_NOT_BUILDING}(?:{_STRAY_SPACE})?+"
_NUMERAL = rf"[{NUMERALS}ニ]{{1,8}}+"
_NAME_END = rf"[町丁館街割地]|(?![{NUMERALS}]){OTHER_LETTER}{{1,2}}(?<![荘寮棟])\d"  # 五番町, 一番畑18
_UNIT = rf"(?:丁目|番地|地割|番(?!{_NAME_END})|号(?![室棟館]))"
# A kanji numeral is a number only where the text says so: 三丁目 and 一の二, but not 三の丸 or 千代田.
_KANJI = rf"{_NUMERAL}(?={_UNIT}|(?:[丁線]|{_DASH}|[{DASHES}][{LATIN}])[\d{NUMERALS}])"
_NUMBER = rf"(?:{_DIGITS}|{_KANJI})"
_LAST_NUMERAL = rf"{_NUMERAL}{_END}|(?<=[{NUMERALS}](?:番地|丁目))[{NUMERALS}]{{1,8}}+(?=[ァ-ヴ]{{2}})"
_CHAINED_NUMERAL = rf"(?:(?<=[{NUMERALS}][{DASHES}のノ之])|(?<=番地の))[{NUMERALS}]{{1,8}}+"
_LATER_NUMBER = rf"(?:{_NUMBER}|{_LAST_NUMERAL}|{_CHAINED_NUMERAL})"  # 五番地一, but not 5番地三愛ビル

_NO_ROOM = r"(?!\d++号?室)"
_ORDINAL = rf"第(?=[\d{NUMERALS}]++(?:[号番線区{DASHES}]|地割|街区|{_END}))"  # 第3号, but not 第2ビル
_DISTRICT = r"(?:[丁町]目|条通り?|地割|街区|番[町丁目号]|番耕地|[ノの之]町|[丁条線区部字割歩組甲乙丙]|及び)"
_AZA = rf"字[^\d\s]{{1,8}}?|(?<=地割)[{KANJI}ケヶノの]{{1,8}}?"
_SIDE = rf"(?:[東西南北中左右上下甲乙丙丁]{{1,2}}|{_ORDINAL}|[ァ-ン]|{_AZA})"
# 2丁目出口5番地
_NAMED_SIDE = rf"[{KANJI}ケヶノの]{{1,6}}?(?<![棟館荘寮第])(?<!団地|住宅)(?=\d++番(?![館街]))"
_BEFORE_NUMBER = "|".join(
    (
        rf"{_DISTRICT}(?:{_DASH}|[\s,、，]*+)(?:{_SIDE}\s*+|{_NAMED_SIDE})??{_NO_ROOM}",  # 3丁目北2
        rf"(?:番地?|号)?{_DASH}",  # 1-2, 5番地の3
        rf"番地?(?:{_ORDINAL}|[\s,、，]++(?=\d\d?(?!\d)|\d++号|\D))?{_NO_ROOM}",  # 5番3, but 5番地 101 is a room
    )
)
_BEFORE_DIGITS = "|".join(
    (
        rf"番地?[{KANJI}]{{0,3}}?(?=\d++街区\d)",  # 380番地中央69街区
        rf"(?:番地?)?(?:[\s,、，]++(?=\d++番地)|[,、，](?=\d++[{DASHES}]\d\d?{_END}))",  # 633番地 634番地
        r"号?字[^\d\s]{1,8}+",  # 9字表中道1
        r"号[東西南北]?(?=\d++番(?![館街]))",  # 第86号23番地
    )
)
_LISTED = rf"(?:番地?)?[・･、.．/／]{_DIGITS}(?=番|号(?!室)|[・･、.．/／{DASHES}]\d|{_END})"  # 15、39番
_STEP = rf"(?:{_BEFORE_NUMBER}){_LATER_NUMBER}|(?:{_BEFORE_DIGITS}){_DIGITS}|{_LISTED}"
_LETTER = rf"(?:[{LATIN}]|[ァ-ン](?=[{DASHES}]?\d))"
_LETTERED_ROOM = (
    rf"[{DASHES}]{_LETTER}(?:[{DASHES}]?(?:\d++|{_NUMERAL})){{0,2}}+(?:号室?)?{_END}"  # -B102, -イ12
)
_LAST_UNIT = "|".join(
    (
        rf"(?:番地?|号)?{_LETTERED_ROOM}",
        rf"(?<=\d[{DASHES}]\d\d\d)[{LATIN}](?:号室?)?{_END}",  # 1-2-3-101A
        rf"(?:番地?|号)?(?:地先|地内|[先内外他]|の[内一]部?|の?[甲乙丙]|[{DASHES}の][ァ-ン]){_END}",
        rf"(?:番地?)?[外他]\d+筆|番地の第\d+{_END}|番(?:[戸邸]|屋敷|耕地){_END}",
        rf"丁目|地割|番地|号室|街区|号地{_END}|番|号|(?:画地|[室丁線条区組字]){_END}",
    )
)
_NO_NUMBER = r"(?:官有地?|国有地?)?(?:無番地|番外地)"

_SPACED = rf"\d\d?[\s,，]\d\d?[\s,，{DASHES}]\d\d?{_END}"  # 丁目, 番 and 号 from separate columns
_SECTION = r"\d\d?号(?=\d++(?![\d号室棟階FＦ]))"  # A 号 that comes first is a district: 安原下第2号1645
_BARE_CHOME = rf"\d\d?[東西南北](?=\d++(?:[{DASHES}]\d|番(?![館街])))"  # 南郷通1南9-9

LOT = compile_late(
    rf"{_SPACED}|(?:{_ORDINAL})?(?:{_SECTION}|{_BARE_CHOME})?{_NUMBER}(?:{_STEP})*+(?:{_LAST_UNIT})?|{_NO_NUMBER}"
)

_ODD_LOT = compile_late(
    rf"""^[0０{DASHES}]+$  # 0-0-0, to get past a form
      | 丁目\s*\d+丁目  # from two columns
    """,
    re.VERBOSE,
)
_ODD_SEQUEL = compile_late(
    rf"""(?<=\d)[一_＿=＝→]\d  # 1一2一3: something else typed for a dash
      | [{DASHES}][○×✕]++(?!\w)  # 1-2-×
    """,
    re.VERBOSE,
)
_CUT_SHORT = compile_late(rf"\d+(?:(?:丁目|[{DASHES}])\d+)?[{DASHES}]")  # 1-2-
_PLAINLY_BEGINS = re.compile(r"\d++(?:[-－]\d|丁目|番地|番\d|$)").match
may_begin_lot = re.compile(rf"[\s\d{NUMERALS}ニ第官国無番]").match
_NUMERALS = compile_late(_NUMERAL)
_PARTS = compile_late(rf"[A-Z]?\d+|[A-Z]|[東西南北中左右上下甲乙丙先]|(?!ノ)[ァ-ン]|[{UNREADABLE}]")


def skip_space(text: str, start: int) -> int:
    """The first position from `start` on that is no space."""
    while text[start : start + 1].isspace():
        start += 1
    return start


def lot_begins(text: str, at: int) -> bool:
    """Whether a lot number begins here, perhaps after spaces."""
    return bool(
        _PLAINLY_BEGINS(text, at) or (may_begin_lot(text, at) and LOT.match(text, skip_space(text, at)))
    )


def in_digits(lot: str) -> str:
    """The lot with Arabic digits for its kanji numerals."""
    if lot.isascii():
        return lot
    return _NUMERALS.sub(_arabic, fold_width(lot))


def _arabic(numeral: re.Match[str]) -> str:
    return arabic(numeral[0])


def plain_lot(digits: str) -> str:
    """1-2-3 for 1丁目2番3号, a lot `in_digits`. What tells lots apart besides numbers stays: 3-北-2."""
    return "-".join(_PARTS.findall(digits.upper()))


def is_doubtful(text: str, start: int, end: int) -> bool:
    """Whether the lot `text[start:end]` is surely not what was meant, although nothing says what was."""
    return bool(
        _ODD_LOT.search(text[start:end]) or _ODD_SEQUEL.match(text, end) or _CUT_SHORT.fullmatch(text, start)
    )
