"""Reads the usual shape of what follows a place name in one match: a plain lot, and perhaps a plain building.

This is a part of the grammar in `lot.py`, in which nothing is left to clean, doubt or take for a date.
"""

import re

from pluto.address.characters import DASHES, LATIN, NUMERALS, OTHER_LETTER, arabic
from pluto.address.remarks import may_have_remark
from pluto.text import fold_width

_NUMBER = "[0-9０-９]{1,4}+"
_DASH = "[-－ー‐−―ｰ]"
_NO_PHONE_OR_DATE = r"(?!\d{4}.\d{4}.\d{4}|(?:19|20)\d\d-[01]?\d-\d)"
# From 36526 on, five digits may be a date.
_DIGITS_FIRST = (
    rf"[1-9１-９][0-9０-９]{{0,2}}+(?!\d)|{_NO_PHONE_OR_DATE}(?:[12１２](?!.{{4}}丁)|(?![0０])){_NUMBER}"
)
_FIRST = rf"({_DIGITS_FIRST}|[一二三四五六七八九](?=丁目?[1-9１-９]))"
_SECOND = rf"(?:{_DASH}|番地?+[の\-－]?+|丁目|(?:丁|の|地割)(?![0０]))({_NUMBER})"  # 626の5
_THIRD = rf"(?:{_DASH}|番地?+[の\-－]?+|の)({_NUMBER})"  # 1丁目2番3
_ROOM = rf"(?<!\d{{4}})号?{_DASH}({_NUMBER})"  # 1-2-3-101
# 丁目 ends a lot at the end of the text; after a single number, so it does before a word in katakana.
_UNIT = r"号(?:(?<=[-－]\d\d\d号)室|)|番地?|丁目(?=$|(?(2)(?!))(?!.?ニ)[ァ-ヶ][ァ-ヶー]{2})"
_LOT = rf"{_FIRST}(?:{_SECOND}(?:{_THIRD}(?:{_ROOM}|)|)|)(?:{_UNIT}|)"
# How a building begins that cannot be taken for more of the lot.
_LOT_WORDS = f"{NUMERALS}ニ{DASHES}のノ之丁町番号組条線地街区部階棟館室先内外他甲乙丙画工第字耕目割歩及"
_LETTER = rf"(?![{_LOT_WORDS}]|土地|日本国?$|[戸邸](?![^\s(（])|屋敷|[東西南北]\d)(?:[ぁ-んァ-ヶｦ-ﾝ]|{OTHER_LETTER})"
_WORD = rf"(?:第?[{NUMERALS}ニ]++|第\d++|){_LETTER}"  # 架空荘, 三鷹ビル, 第2ビル
_LATIN_WORD = rf"(?![FfＦｆ](?![{LATIN}])|(?i:jap))[{LATIN}](?![\s(（号]|$)"
# After a single number, 号 may be a district's: 1号144.
_FLOOR_OR_ROOM = rf"(?:(?<=号)|(?<=[^地番][ 　\n])){_NUMBER}(?=[階FＦ号]|(?(2)\Z|(?!)))"
_IN_NAME = r"[\w・･.．'’&＆~～「」㈱)）]"
# It has no punctuation to tidy, none of Japan Post's notes, and no dash before what may end a postal code.
_GAP = r"[ 　]|[-－](?!\d{4})|[(（](?![そ次丁番])"
_BUILDING = rf"(?:{_WORD}|{_LATIN_WORD}|{_FLOOR_OR_ROOM}){_IN_NAME}*+(?:(?:{_GAP})\w{_IN_NAME}*+)*+"
_usual_rest = re.compile(rf"(?>{_LOT})(?:\Z|([ 　\n]?)({_BUILDING}))").fullmatch


def usual_rest(text: str, start: int) -> tuple[int, str, str] | None:
    """Where the lot ends, the lot as 1-2-3, and the building, if that is all from `start` on."""
    rest = _usual_rest(text, start)
    if not rest:
        return None
    first, second, third, room, _, building = rest.groups("")
    lot = f"{first}-{second}-{third}" if third else f"{first}-{second}" if second else first
    if room:
        lot = f"{lot}-{room}"
    if not lot.isascii():
        lot = fold_width(lot if first.isdecimal() else arabic(first) + lot[1:])
    if not building:
        return len(text), lot, ""
    if may_have_remark(building) or "街区" in building or "郵便番号" in building:
        return None
    return rest.start(5), lot, building
