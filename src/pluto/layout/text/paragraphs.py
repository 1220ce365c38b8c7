"""Wraps running text in a box: between phrases where it can, and never against 禁則."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

from pluto.findings import Finding
from pluto.fonts import EM
from pluto.layout.geometry import PT
from pluto.layout.piece import Run
from pluto.layout.text.fit import Track
from pluto.layout.text.lettering import Scribe
from pluto.layout.text.lines import MARKS, Line, hang
from pluto.text import compile_late

# JLReq's classes: closing brackets, hyphens, dividing marks, dots, commas, iteration marks, small kana, suffixes.
_NO_START = (
    r"’”）〕］｝〉》」』】〙〗〟｠»)\]}‐〜～゠–\-︱！？‼⁇⁈⁉!?・：；:;。．.、，,ヽヾゝゞ々〻ー"
    "ぁぃぅぇぉっゃゅょゎゕゖァィゥェォッャュョヮヵヶㇰ-ㇿ%％‰℃°′″ "
)
_NO_END = r"‘“（〔［｛〈《「『【〘〖〝｟«(\[{¥￥$＄£€#＃№〒"  # opening brackets and prefixes
_WORD = "0-9０-９A-Za-zＡ-Ｚａ-ｚÀ-ÖØ-öø-ɏḀ-ỿ"
_MAY_BREAK = compile_late(
    f"(?<=[^{_NO_END}])(?=[^{_NO_START}{MARKS}])"
    f"(?!(?<=[{_WORD}])[{_WORD}'’@_&]|(?<=[{_WORD}][.,．，:：'’@_&])[{_WORD}])"  # Pluto, 1,200, a@example.com
    "(?!(?<=…)…|(?<=‥)‥|(?<=—)—|(?<=―)―|(?<=︱)︱)"
)
_ANYWHERE = compile_late(f"(?<=[^{_NO_END}])(?=[^{_NO_START}{MARKS}])(?!(?<=[0-9])[0-9])")  # for a long URL
# The pairs of 12,000 and 0.25 are not set across, since their other digits are not.
_PAIR_IN_A_NUMBER = compile_late("[0-9]{2}(?=[，．][0-9０-９])|(?<=[0-9０-９][，．])[0-9]{2}")
_FULL_WIDTH = str.maketrans("0123456789", "０１２３４５６７８９")
_HONORIFIC = compile_late(" ?(?:様|さま|さん|殿|先生|御中|くん|ちゃん)?")
_CLAUSE = compile_late("[^ \u3000、。]*[ \u3000、。]*")
_CONTEXT = 3  # the characters before a break that the parser looks at
_STEP = 0.25  # points


class TextStyle(NamedTuple):
    """`align` places each line along the box, and `anchor` all of them across it, from 0 to 1."""

    size: float
    leading: float
    align: float = 0
    anchor: float = 0


def set_paragraphs(
    track: Track, scribe: Scribe, style: TextStyle, text: str, whole: Sequence[str] = ()
) -> tuple[list[Run], list[Finding]] | None:
    """The text at the largest size that fits, down to the track's floor; None if none does.

    `whole` are words, such as a name, that stay on one line if they can.
    """
    paragraphs = [_Paragraph(scribe, line, whole) for line in text.rstrip().splitlines()]
    least_area = sum(one.line.advance for one in paragraphs) / EM * PT * PT
    for size, by_phrase in _attempts(style.size, min(track.floor, style.size)):
        most = int((track.depth / (size * PT) - 1 + 1e-6) // style.leading) + 1
        if len(paragraphs) > most or least_area * size * size > track.length * track.depth * 1.1:
            continue
        room = track.length / (size * PT) * EM + 1e-3
        lines = [line for one in paragraphs for line in one.lines(room, by_phrase)]
        if len(lines) <= most and all(line.advance <= room for line in lines):
            findings = [finding for one in paragraphs for finding in one.line.findings]
            return _placed(track, style, size, lines), findings
    return None


def _attempts(size: float, floor: float) -> Iterator[tuple[float, bool]]:
    """Ever smaller with phrases kept whole, and last with lines filled to their ends."""
    while size > floor:
        yield size, True
        size -= max(_STEP, size // 10 * _STEP)
    yield from ((floor, True), (floor, False))


def _placed(track: Track, style: TextStyle, size: float, lines: Sequence[Line]) -> list[Run]:
    em = size * PT
    spare = track.depth - em * (1 + style.leading * (len(lines) - 1))
    inset = min(spare, em * (style.leading - 1)) / 2
    first = inset + (spare - 2 * inset) * style.anchor + em / 2
    runs: list[Run] = []
    for number, line in enumerate(lines):
        along = (track.length - line.advance / EM * em) * style.align
        runs += hang(line, track.pen_kept(along, first + number * style.leading * em, size))
    return runs


class _Paragraph:
    def __init__(self, scribe: Scribe, text: str, whole: Sequence[str]) -> None:
        self._spell, self._set, self._whole = scribe.speller.spell, scribe.setter.line, whole
        text = "\u3000".join(map(self._spell, text.rstrip().split("\u3000")))  # these spaces indent
        if scribe.setter.vertical:
            text = _PAIR_IN_A_NUMBER.sub(lambda pair: pair[0].translate(_FULL_WIDTH), text)
        self._text, self.line = text, self._set(text)

    def lines(self, room: float, by_phrase: bool) -> list[Line]:
        if self.line.advance <= room:
            return [self.line]
        texts, text, used = [], "", 0
        for unit, advance in self._units(room, by_phrase):
            if text and used + advance > room and used + self._set(unit.rstrip(" ")).advance > room:
                texts.append(text)
                text, used = "", 0
            text, used = text + unit, used + advance
        return [self._set(text.rstrip(" ")) for text in (*texts, text)]

    def _units(self, room: float, by_phrase: bool) -> Iterator[tuple[str, int]]:
        """Phrases, or the smaller parts of those that are longer than a line."""
        for phrase, advance in self._phrases:
            if by_phrase and advance <= room:
                yield phrase, advance
                continue
            for word in _MAY_BREAK.split(phrase):
                for unit in _ANYWHERE.split(word) if self._set(word).advance > room else [word]:
                    yield unit, self._set(unit).advance

    @cached_property
    def _phrases(self) -> list[tuple[str, int]]:
        text = self._text
        cuts = {
            clause.start() + end
            for clause in _CLAUSE.finditer(text)
            for end in _phrase_ends(text[: clause.start()][-_CONTEXT:], clause[0])
        }
        for word in filter(None, map(self._spell, self._whole)):
            if (start := text.find(word)) >= 0 and (after := _HONORIFIC.match(text, start + len(word))):
                cuts.difference_update(range(start + 1, after.end()))
        edges = [0, *(cut for cut in sorted(cuts) if _MAY_BREAK.match(text, cut)), len(text)]
        return [(text[start:end], self._set(text[start:end]).advance) for start, end in pairwise(edges)]


@lru_cache(1024)  # most clauses are the design's own, and come on every piece
def _phrase_ends(before: str, clause: str) -> list[int]:
    ends = accumulate(map(len, _phrase_parser()(before + clause)), initial=-len(before))
    return [end for end in ends if end > 0]


@cache
def _phrase_parser() -> Callable[[str], list[str]]:
    import budoux

    parse: Callable[[str], list[str]] = budoux.load_default_japanese_parser().parse
    return parse
