"""How near one name is to another. All names here are place keys."""

import re
from collections.abc import Iterator

from pluto.address.characters import UNREADABLE
from pluto.address.folding import FoldedText, is_number, place_key
from pluto.address.place.matches import lot_follows
from pluto.address.postal.areas import without_county
from pluto.address.postal.index import LONGEST_TOWN, City

_OPTIONAL = re.compile("[ノケツ・]|[町リ]$|(?<=条)通$|(?<=通)リ")
_DITTO = re.compile("(.)々")
_TELLING = set("東西南北上下中新前後内外左右甲乙大小元本")  # These tell real neighbours apart.


def loose(name: str) -> str:
    """A name without what people leave out: 霞関 for 霞が関, 山下 for 山下町; and 佐佐木 for 佐々木."""
    return _OPTIONAL.sub("", _DITTO.sub(r"\1\1", name) if "々" in name else name)


def distance(one: str, other: str) -> int:
    """The number of mistakes between two names: 0, 1, or 2 for more. Two characters swapped count as one mistake."""
    if abs(len(one) - len(other)) > 1:
        return 2
    from rapidfuzz.distance import OSA

    return OSA.distance(one, other, score_cutoff=1)


def is_slip(written: str, town: str) -> bool:
    """Whether one differing character is more likely a mistake than another, unlisted town."""
    differing = set(written) ^ set(town)
    if len(written) != len(town) and any(map(is_number, town)):
        return False  # It may be part of the number: 十〓条.
    if not differing.isdisjoint(UNREADABLE):
        return True
    cut_short = len(written) > 3 and town.startswith(written)
    if (written in town or town in written) and not cut_short:
        return False  # 小清水 and 浜小清水
    return len(town) > 2 and differing.isdisjoint(_TELLING) and not any(map(is_number, differing))


def is_akin(written: str, city: City) -> bool:
    """Whether a name is much like the city's: 篠山市 for 丹波篠山市, 岩手郡滝沢村 for 滝沢市, or one mistake."""
    name = place_key(without_county(city.name))
    stem = written[written.find("郡") + 1 : -1]
    return (len(stem) > 1 and stem in name) or (len(name) > 2 and distance(written, place_key(city.name)) < 2)


def merged_names(written: str) -> Iterator[str]:
    """What a town may be called since its municipality merged: 北会津町中荒井 for 北会津郡北会津村中荒井."""
    written = written[written.find("郡") + 1 :]
    for unit in re.finditer("(?<=.)[市町村](?=.)", written):
        for joint in dict.fromkeys((unit[0], "町", "区", "")):
            yield written[: unit.start()] + joint + written[unit.end() :]


def name_ends(folded: FoldedText, start: int) -> list[int]:
    """Where a town's name may end: before a lot, a space, a bracket or 字, and at the end of the text."""
    ends = []
    for end in range(start + 1, min(len(folded.key), start + LONGEST_TOWN) + 1):
        after = folded.text[folded.offsets[end] :][:2]
        if lot_follows(folded, end):
            ends.append(end)
            # A numeral may still be part of the name: 麻布十番, 北3条西.
            if after.lstrip()[:1].isdecimal() and not folded.key.startswith(("条", "線"), end + 1):
                break
        elif end == len(folded.key) or after[0].isspace() or after.startswith(("字", "小字", "(", "（")):
            ends.append(end)
    return ends
