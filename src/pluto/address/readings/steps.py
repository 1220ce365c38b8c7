"""The steps of reading romaji or kana: find the names, choose among them, and write the address anew."""

import re
from bisect import bisect_left
from typing import NamedTuple

from pluto.address.place import KnownPlace
from pluto.address.postal.areas import AreaKind, PostalArea
from pluto.address.postal.index import PostalIndex
from pluto.address.readings.lots import TAKEN, TOWN, read_remainder, with_digits
from pluto.address.readings.names import Rank
from pluto.address.readings.search import Head, Likeness, TownMatch, find_heads, find_towns
from pluto.address.readings.words import Words
from pluto.findings import Finding

_LARGE_KANA = re.compile("[ヤユヨツﾔﾕﾖﾂ]")
_SUFFIX = re.compile("-(?:sh?i|ku|machi|mati|mura|son|(?:ch|ty)(?:o[uoh]?|[ōô]))", re.IGNORECASE).fullmatch


class Transcription(NamedTuple):
    """An address in Japanese order and spelling. If `place` has no city, it is the address as it came."""

    text: str
    place: KnownPlace
    lot_start: int
    sure: bool = False
    """Whether nothing was guessed."""


def transcribe(
    index: PostalIndex, text: str, given: list[PostalArea], known: KnownPlace
) -> Transcription | None:
    """The address in Japanese, or with its candidates; None if it does not seem to be a place in Japan.

    `known` is what was found of the names as they stand.
    """
    words = Words(with_digits(text))
    if known.city and known.end and not known.areas:  # Only the town is spelt out.
        head = Head(
            0, bisect_left(words.starts, known.end), (Rank.PREFECTURE, Rank.CITY, Rank.WARD), {known.city}
        )
        return _transcribe(index, text, words, [head], given)
    found = _transcribe(index, text, words, find_heads(index, words), given)
    if (found and found.place.city) or not _LARGE_KANA.search(text):
        return found
    words = Words(words.text, large_kana=True)
    return _transcribe(index, text, words, find_heads(index, words), given) or found


def ends_in_prefecture(index: PostalIndex, text: str) -> bool:
    """Whether a prefecture's name comes last, as before the postal code in Western order."""
    words = Words(text)
    return any(
        head.end == words.count and head.ranks[-1] == Rank.PREFECTURE for head in find_heads(index, words)
    )


def _transcribe(
    index: PostalIndex, text: str, words: Words, heads: list[Head], given: list[PostalArea]
) -> Transcription | None:
    towns = find_towns(index, words, heads, given)
    towns = [each for each in towns if _is_spelt_out(words, each)]
    head = max(heads, key=lambda each: (each.names_city, each.end - each.start), default=None)
    if towns and _is_clear(words, towns):
        best = towns[0]
        if longer := _with_other_suffix(words, best, heads):
            return _rewritten(text, words, best._replace(head=longer), sure=False)
        return _rewritten(text, words, best, sure=_is_sure(best, heads))
    if not (head and head.names_city) or words.kinds[head.end - 1] == "kanji":
        return None
    if len(head.cities) == 1 and not towns and (direct := _without_town(text, words, head)):
        return direct
    if len(head.ranks) < 2 and not any(city.has(area) for city in head.cities for area in given):
        return None  # One word is too little: Ota is also in Portugal.
    near = [area for each in towns for area in each.city.areas(each.town) if area.kind != AreaKind.FLOOR]
    return Transcription(text, KnownPlace(None, [], "", 0, "", [], near), 0)


def _is_spelt_out(words: Words, match: TownMatch) -> bool:
    """Whether any of the names is in romaji or kana. Kanji alone are for the other steps to judge."""
    kinds = {*words.kinds[match.head.start : match.head.end], *words.kinds[match.start : match.end]}
    return not kinds <= {"kanji", "number"}


def _is_clear(words: Words, towns: list[TownMatch]) -> bool:
    """Whether the first town is the one good answer."""
    best = towns[0]
    if any(each.merit == best.merit and each[1:3] != best[1:3] for each in towns):
        return False
    if best.agrees or best.likeness >= Likeness.ROUGH:
        return True
    # What runs on may be a 字 name; but after a city in kanji, katakana are sooner a building's.
    spelt_out = words.kinds[best.head.end - 1] != "kanji"
    alone = all(each.likeness == Likeness.BEGINS for each in towns)
    return spelt_out and alone and best.start >= best.head.end and len(best.head.ranks) > 1


def _is_sure(best: TownMatch, heads: list[Head]) -> bool:
    """Whether nothing was guessed, and no other prefecture or city is named."""
    fits = best.likeness == Likeness.EXACT or (best.agrees and best.likeness != Likeness.SIMILAR)
    beside = [each for each in heads if best.head.start == each.end or best.head.end == each.start]
    stray = Rank.PREFECTURE not in best.head.ranks and any(
        each.ranks == (Rank.PREFECTURE,) and (each.end <= best.start or each.start >= best.end)
        for each in beside
    )
    return fits and best.head.names_city and not best.skipped and not stray


def _with_other_suffix(words: Words, match: TownMatch, heads: list[Head]) -> Head | None:
    """The head with a suffix that is no longer its own, and the units after that: Urawa-shi, Saitama."""
    at = match.head.end
    if not (match.end <= at < words.count and _SUFFIX(words.before(at) + words.written(at, at + 1))):
        return None
    ends = [each.end for each in heads if each.start == at + 1 and match.city in each.cities]
    return match.head._replace(end=max(ends, default=at + 1))


def _without_town(text: str, words: Words, head: Head) -> Transcription | None:
    """The address in a municipality whose lots follow its own name."""
    (city,) = head.cities
    rest = read_remainder(_masked(words, [(head.start, head.end, TOWN)]))
    if rest.aza or not rest.lot or not any(area.kind == AreaKind.DIRECT for area in city.areas("")):
        return None
    match = TownMatch(head._replace(end=head.start), city, "", head.start, head.end, Likeness.EXACT, 0, False)
    return _rewritten(text, words, match, sure=not rest.building)


def _rewritten(text: str, words: Words, match: TownMatch, *, sure: bool) -> Transcription:
    names = [(*match.head[:2], TAKEN), (match.start, match.end, TOWN)]
    if match.skipped:
        start, end = match.skipped
        lot = [at + 1 for at in range(start, end) if words.kinds[at] == "number"]
        names.append((max(lot, default=start), end, TAKEN))
    rest = read_remainder(_masked(words, names))
    sure = sure and rest.sure
    areas = match.city.areas(match.town) if match.town else []
    name = match.city.prefecture + match.city.name + (areas[0].town if areas else "")
    before_lot = name + rest.aza + " " * bool(re.search(r"[\dA-Za-z]$", name + rest.aza))
    japanese = f"{before_lot}{rest.lot}\n{rest.building}".strip()
    finding = Finding("reading_converted" if sure else "reading_guessed", text, japanese.replace("\n", " "))
    place = KnownPlace(match.city, areas, "", len(name), name, [finding], [])
    return Transcription(japanese, place, min(len(before_lot), len(japanese)), sure)


def _masked(words: Words, names: list[tuple[int, int, str]]) -> str:
    """The text with a mark in place of each of these runs of pieces."""
    text = words.text
    for start, end, mark in sorted(names, reverse=True):
        if end > start:
            text = text[: words.starts[start]] + mark + text[words.ends[end] :]
    return text
