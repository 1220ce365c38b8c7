"""Reads the usual shape of what follows a place name in one match: a plain lot, and perhaps a plain building.

This is a part of the grammar in `lot.py`, in which nothing is left to clean, doubt or take for a date.
"""

import re

from pluto.address.characters import DASHES, LATIN, NUMERALS, OTHER_LETTER, arabic
from pluto.address.remarks import may_have_remark
from pluto.text import fold_width

_NUMBER = "[0-9０-９]{1,4}+"
_DASH = "[-－ー‐−―]"
_NO_PHONE_OR_DATE = r"(?![0０]|\d{4}.\d{4}.\d{4}|(?:19|20)\d\d-[01]?\d-\d\d?)"
_FIRST = rf"({_NO_PHONE_OR_DATE}{_NUMBER}|[一二三四五六七八九](?=丁目[1-9１-９]))"
_JOINT = rf"(?:{_DASH}|番地?+[の\-－]?+)"
_ROOM = rf"(?<!\d{{4}}){_DASH}({_NUMBER})"  # 1-2-3-101
_LOT = (
    rf"{_FIRST}(?:(?:{_JOINT}|丁目)({_NUMBER})(?:{_JOINT}({_NUMBER})(?:{_ROOM})?+)?+)?+(?:号|番地?|丁目$)?+"
)
# How a building begins that cannot be taken for more of the lot.
_LOT_WORDS = f"{NUMERALS}ニ{DASHES}のノ之丁町番号組条線地街区部階棟館室先内外他甲乙丙画工土第字耕目割歩及"
_WORD = rf"(?![{_LOT_WORDS}]|日本国?$|戸$|邸$|屋敷|[東西南北]\d)(?:[ぁ-んァ-ヶ]|{OTHER_LETTER})"
_LATIN_WORD = rf"(?![FfＦｆ]|[Jj][Aa])[{LATIN}]{{2}}"
_FLOOR_OR_ROOM = rf"(?:(?<=号)|(?<=[^地番][ 　\n])){_NUMBER}(?=[階FＦ]|号室)"
# It has no punctuation to tidy, and no dash before what may end a postal code.
_BUILDING = rf"(?:{_WORD}|{_LATIN_WORD}|{_FLOOR_OR_ROOM})[\w・]*+(?:(?:[ 　]|[-－](?!\d{{4}}))\w++)*+"
_usual_rest = re.compile(rf"({_LOT})(?:[ 　\n]?({_BUILDING}))?").fullmatch


def usual_rest(text: str, start: int) -> tuple[str, str, str] | None:
    """The lot as written and as 1-2-3, and the building, if that is all from `start` on."""
    rest = _usual_rest(text, start)
    if not rest:
        return None
    written, first, second, third, room, building = rest.groups("")
    if building and (may_have_remark(building) or "街区" in building or "郵便番号" in building):
        return None
    lot = f"{first}-{second}-{third}" if third else f"{first}-{second}" if second else first
    if room:
        lot = f"{lot}-{room}"
    if not lot.isascii():
        lot = fold_width(lot if lot[0].isdecimal() else arabic(lot[0]) + lot[1:])
    return written, lot, building
