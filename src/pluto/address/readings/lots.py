"""Finds the lot and the building in what is left of an address once its place names are taken out."""

import re
from typing import NamedTuple

from pluto.address.buildings import BUILDING
from pluto.address.characters import DASHES, LATIN

TAKEN, TOWN = "\x00", "\x01"
"""What stands for the other names, and for the town's, in the text that is left. Cleaning has removed both."""

_CHOME = r"(?:(?:ch|ty|cy)(?:o[uoh\u0304\u0302]?|[ōô])-?me|ちょうめ|チョウメ|ﾁｮｳﾒ|丁目)"
_OTHER_UNIT = r"(?:ban(?:-?(?:chi|ti))?|g(?:o[uh]?|[ōô])|ばんち?|バンチ?|ﾊﾞﾝﾁ?|ごう|ゴウ|ｺﾞｳ|番地?|号)"
_UNIT = rf"[ {DASHES}]?(?:{_CHOME}|{_OTHER_UNIT})(?![{LATIN}室]|しつ)"
_NUMBER = rf"\d++(?!(?:f|階|かい|st|nd|rd|th)(?![{LATIN}]))"
_JOINT = rf" ?[{DASHES}のノ] ?|(?:{_UNIT})[ {DASHES}のノ]*(?!\d{{3}}\b(?<=[ ]...))|[ {DASHES}]?{_CHOME}[\s,]*"
_UNHYPHENATED = rf"(?<![{DASHES}])\d\d?[ ./]\d\d?[ ./]\d\d?(?![\w{DASHES}])"  # 1 2 3, 1.2.3
_LOT = rf"(?<![\d#＃])(?:{_UNHYPHENATED}|{_NUMBER}(?:(?:{_JOINT}){_NUMBER})*(?:{_UNIT})?)"
_LOTS = re.compile(_LOT, re.IGNORECASE)
LOT_ONLY = re.compile(_LOT, re.IGNORECASE).fullmatch
_ONLY_CHOME = re.compile(rf"\d+[ {DASHES}]?{_CHOME}", re.IGNORECASE).fullmatch
_SPELT_CHOME = re.compile("(いっ|に|さん|よん|ご|ろく|なな|はっ|きゅう|じゅっ)ちょうめ")
_COUNTS = "いっ に さん よん ご ろく なな はっ きゅう じゅっ".split()
_PUNCTUATION = " 　\n,、，.-‐－"
_COUNTRY = re.compile(
    rf"(?:^|(?<=[{TAKEN},\n\d]))[\s.]*(?:japan|jpn?|nippon|nihon|日本国?|にほん|にっぽん)(?=[\s.,]*(?:$|{TAKEN}|\n))|\sjapan\.?$",
    re.IGNORECASE,
)
_MARKER = re.compile(
    rf"\b(?:[oō][oh]?|ko)?-?aza[\s-]*(?={TOWN})|(?:おお)?あざ(?={TOWN})|(?:オオ)?アザ(?={TOWN})",
    re.IGNORECASE,
)
_BEFORE_ROOM = re.compile(
    r"(?:\b(?:room|rm|apt|apartments?|suite|unit|flat|box|bldg|building|heights|house|mansion|tower|residence|corpo?)"
    rf"|びる|はいつ|こーぽ|まんしょん|あぱーと|ししょばこ|シショバコ|{BUILDING.pattern})\.? ?(?:no\.? ?)?$",
    re.IGNORECASE,
).search


class Remainder(NamedTuple):
    """What an address says besides its known names."""

    aza: str
    """The words that run on from the town's name, as written."""
    lot: str
    """As 1-2-3."""
    building: str
    sure: bool
    """Whether no other number may be the lot, or part of it."""


def with_digits(text: str) -> str:
    """1丁目 for いっちょうめ."""
    return _SPELT_CHOME.sub(lambda count: f"{_COUNTS.index(count[1]) + 1}丁目", text)


def read_remainder(text: str) -> Remainder:
    """The parts of a text in which `TAKEN` and `TOWN` stand for the names."""
    text = _MARKER.sub("", _COUNTRY.sub("", text))
    town = text.find(TOWN)
    lots = _lots(text, town)
    sure = not lots or _is_sure(text, town, lots)
    aza = ""
    if (
        lots
        and lots[0].start() > town
        and re.fullmatch(rf"[^{TAKEN}\d,\n]+", text[town + 1 : lots[0].start()])
    ):
        aza = text[town + 1 : lots[0].start()]
    numbers = [number for lot in lots for number in re.findall(r"\d+", lot[0])]
    for lot in sorted(lots, key=lambda lot: lot.start(), reverse=True):
        text = text[: lot.start() - len(aza) * (lot is lots[0])] + TAKEN + text[lot.end() :]
    rest = (
        part.strip(_PUNCTUATION.replace(".", "")).lstrip(_PUNCTUATION)
        for part in re.split(f"[{TAKEN}{TOWN}]", text)
    )
    return Remainder(aza.strip(_PUNCTUATION), "-".join(numbers), " ".join(filter(None, rest)), sure)


def _lots(text: str, town: int) -> list[re.Match[str]]:
    """The lot: in one piece, or its 丁目 and then the rest, as in 2-3 Wakabayashi 1-chome."""

    def merit(lot: re.Match[str]) -> tuple[bool, ...]:
        beside = not _between(text, town, lot).strip(_PUNCTUATION)
        beyond = text[: lot.start()][::-1] if lot.start() < town else text[lot.end() :]
        enclosed = beside and beyond.lstrip(_PUNCTUATION).startswith(TAKEN)
        compound = not lot[0].isdecimal() and not _may_be_room(text, town, lot)
        return enclosed, compound and beside, compound, beside, lot.start() > town

    lots = sorted(_numbers(text, town), key=merit, reverse=True)
    chome = next((lot for lot in lots[:2] if _ONLY_CHOME(lot[0])), None)
    other = next((lot for lot in lots[:2] if lot is not chome), None)
    if chome and other and len(re.findall(r"\d+", other[0])) < 3 and any(merit(other)[2:4]):
        return [chome, other]
    return [other] if chome and other and not other[0].isdecimal() else lots[:1]


def _numbers(text: str, town: int) -> list[re.Match[str]]:
    """All that may be the lot. A single number after a building's word is a room or a box."""
    return [
        lot
        for lot in _LOTS.finditer(text)
        if len(re.findall(r"\d+", lot[0])) > 1 or _ONLY_CHOME(lot[0]) or not _may_be_room(text, town, lot)
    ]


def _may_be_room(text: str, town: int, lot: re.Match[str]) -> bool:
    """Kaku Heights 2-101, but not Kaku Heights 12 Ichibancho or Kaku Heights 1-2-3."""
    heads_town = lot.start() < town and not _between(text, town, lot).strip(" 　")
    return not heads_town and len(re.findall(r"\d+", lot[0])) < 3 and bool(_BEFORE_ROOM(text, 0, lot.start()))


def _is_sure(text: str, town: int, lots: list[re.Match[str]]) -> bool:
    """A short lot is in doubt if a number stands between it and the town, or a short one runs into it: 2/3."""
    if sum(len(re.findall(r"\d+", lot[0])) for lot in lots) > 2:
        return True
    taken = {lot.start() for lot in lots}
    for other in (each for each in _numbers(text, town) if each.start() not in taken):
        for lot in lots:
            first, second = sorted((lot, other), key=lambda each: each.start())
            nearer = min(lot.start(), town) < other.start() < max(lot.start(), town)
            if nearer or (len(other[0]) < 3 and text[first.end() : second.start()] in (" ", ".", "/")):
                return False
    return True


def _between(text: str, town: int, lot: re.Match[str]) -> str:
    return text[lot.end() : town] if lot.start() < town else text[town + 1 : lot.start()]
