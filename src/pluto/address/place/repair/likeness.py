"""How near one name is to another. All names here are place keys."""

from itertools import pairwise

from pluto.address.characters import UNREADABLE
from pluto.address.folding import FoldedText, is_number, place_key
from pluto.address.lot import lot_begins, may_begin_lot
from pluto.address.place.matches import lot_follows
from pluto.address.postal.areas import without_county
from pluto.address.postal.index import LONGEST_TOWN, City
from pluto.text import compile_late

_OPTIONAL = compile_late("[ノケツ・]|[町リ]$|(?<=条)通$|(?<=通)リ")
_AFTER_NAME = compile_late(r"[\s字(（]|小字")
_DITTO = compile_late("(.)々")
_TELLING = set("東西南北上下中新前後内外左右甲乙大小元本")  # These tell real neighbours apart.
_KANA = compile_late("[ア-ン-]")
_SPELT_OUT = compile_late("([^ぁ-ん]*)(?![のがけつ][^ぁ-ん])[ぁ-ん]{1,3}([^ぁ-ん]*)")
# Characters that are typed or scanned for one another, by look or by sound.
_CONFUSED = """荻萩 菅管 隈隅 陳陣 未末 士土 干于 鳥烏 栗粟 堀掘 壁璧 幡播 宮官 井丼 網綱 郷卿 緑縁 州洲 舟船
園苑 屋家 倉蔵 川河 崎埼 嶺峰 蔭陰 渓谿 藤籐 橘橋 若苦 楠樟 鷲鷺 麻摩""".split()


def loose(name: str) -> str:
    """A name without what people leave out: 霞関 for 霞が関, 山下 for 山下町; and 佐佐木 for 佐々木."""
    return _OPTIONAL.sub("", _DITTO.sub(r"\1\1", name) if "々" in name else name)


def distance(one: str, other: str) -> int:
    """The number of mistakes between two names: 0, 1, or 2 for more. Two characters swapped count as one mistake."""
    if one == other or abs(len(one) - len(other)) > 1:
        return 0 if one == other else 2
    at, shorter = 0, min(len(one), len(other))
    while at < shorter and one[at] == other[at]:
        at += 1
    one, other = one[at:], other[at:]
    swapped = one[:2] == other[1::-1] and one[2:] == other[2:]
    return 1 if one[1:] in (other, other[1:]) or one == other[1:] or swapped else 2


def is_slip(written: str, town: str) -> bool:
    """Whether the one difference is plainly a mistake. Most are not: 堀江町 is as real as its neighbour 春江町."""
    differing = set(written) ^ set(town)
    if len(written) != len(town) and any(map(is_number, town)):
        return False  # It may be part of the number: 十〓条.
    if not differing.isdisjoint(UNREADABLE):
        return True
    if len(town) < 3 or any(map(is_number, differing)):
        return False
    if differing and differing <= set("市区町村") and len(town) > 3:  # 水沢区神明町 is now 水沢神明町.
        return (
            len(differing) == 2
            or len(written) < len(town)
            or (len(written) > len(town) and "町" not in differing)
        )
    if len(written) > 3 and town.startswith(written):
        return town[-1] not in _TELLING and town[-1] not in "丙丁戊"
    if len(written) == len(town) + 1 and any(one == other for one, other in pairwise(written)):
        return not differing  # A character was typed twice.
    in_kana = len(_KANA.findall(town)) > 3 and all(map(_KANA.match, differing))
    return in_kana or (len(differing) == 2 and any(differing <= set(group) for group in _CONFUSED))


def is_kanji_for_kana(written: str, town: str) -> bool:
    """Whether the text has a kanji that the postal data, in which `town` is spelt, gives in hiragana: 柿さき町."""
    spelt = _SPELT_OUT.fullmatch(town)
    if not spelt or not (spelt[1] + spelt[2]).removesuffix("町"):
        return False
    before, after = place_key(spelt[1]), place_key(spelt[2])
    kanji = written[len(before) :][:1]
    is_rare = "一" <= kanji <= "鿿" and kanji not in _TELLING
    return is_rare and written == before + kanji + after


def is_akin(written: str, city: City) -> bool:
    """Whether a name is much like the city's: 篠山市 for 丹波篠山市, 岩手郡滝沢村 for 滝沢市, or one mistake."""
    name = place_key(without_county(city.name))
    stem = written[written.find("郡") + 1 : -1]
    return (len(stem) > 1 and stem in name) or (len(name) > 2 and distance(written, place_key(city.name)) < 2)


def name_ends(folded: FoldedText, start: int) -> list[int]:
    """Where a town's name may end: before a lot, a space, a bracket or 字, and at the end of the text."""
    if start not in folded.name_ends:
        folded.name_ends[start] = _name_ends(folded, start)
    return folded.name_ends[start]


def _name_ends(folded: FoldedText, start: int) -> list[int]:
    ends: list[int] = []
    if lot_follows(folded, start) and not _may_be_name(folded, start):
        return ends
    text, offsets, last = folded.text, folded.offsets, len(folded.key)
    for end in range(start + 1, min(last, start + LONGEST_TOWN) + 1):
        at = offsets[end]
        if may_begin_lot(text, at) and lot_begins(text, at):
            ends.append(end)
            if not _may_be_name(folded, end):
                break
        elif end == last or _AFTER_NAME.match(text, at):
            ends.append(end)
    return ends


def _may_be_name(folded: FoldedText, at: int) -> bool:
    """Whether what reads as a lot may still be part of a name: 麻布十番, 北3条西, 南12西, but never the 1 of 1-3."""
    if folded.text[folded.offsets[at] :].lstrip()[:1].isdecimal():
        return folded.key.startswith(("条", "線", "番町", "番丁", *"東西南北"), at + 1)
    return not folded.key.startswith("-", at + 1)
