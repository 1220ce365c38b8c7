"""Cuts an address into the words and syllables that a name can be made of."""

import re
from collections.abc import Sequence
from itertools import islice, product

from pluto.address.folding import place_key
from pluto.address.readings.sounds import kana_sound, number_sounds, romaji_sounds, sound_key

LONGEST_NAME = 28
"""In syllables."""

_LETTER = "A-Za-zＡ-Ｚａ-ｚÀ-ÖØ-öø-ž"
_PIECE = re.compile(
    rf"(?P<romaji>[{_LETTER}](?:[{_LETTER}\u0300-\u036f^]|['’`](?=[{_LETTER}]))*)"
    r"|(?P<kana>[ぁ-ゖァ-ヶｦ-ｯｱ-ﾝ][ﾞﾟ\u3099\u309a]?[ゃゅょぁぃぅぇぉャュョァィゥェォｧ-ｮ]?(?:[ーｰ](?!\d))?)"
    r"|(?P<number>\d+)|\w"
)
# Kanji that people leave in a name that they otherwise spell out: せたがや区.
_UNITS = {
    each[0]: tuple(each[1:].split("/"))
    for each in "都to 府fu 県ken 郡gun 市si 区ku 町tyou/mati 村mura/son 条zyou 東higasi 西nisi 南minami 北kita".split()
}
_AS_SMALL: dict[tuple[str, ...], tuple[str, ...]] = {
    ("ya",): ("<ya",),
    ("yu",): ("<yu",),
    ("yo",): ("<yo",),
    ("tu",): ("q",),
}
_MOST_SOUNDS = 16


class Words:
    """An address as a row of pieces: words in romaji, syllables in kana, numbers and single kanji."""

    def __init__(self, text: str, *, large_kana: bool = False) -> None:
        """With `large_kana`, a ヨ or ツ may stand for a small one, as in a bank's トウキヨウ."""
        pieces = list(islice(_PIECE.finditer(text), 120))
        self.text = text
        self.count = len(pieces)
        self.starts = [piece.start() for piece in pieces] + [len(text)]
        self.ends = [0] + [piece.end() for piece in pieces]
        """The pieces from `start` to `end` are `text[starts[start] : ends[end]]`."""
        self.kinds = [piece.lastgroup or "kanji" for piece in pieces]
        self._sounds = [_sounds(piece) for piece in pieces]
        for at, piece in enumerate(pieces) if large_kana else ():
            self._sounds[at] += _AS_SMALL.get(self._sounds[at], ()) if piece.lastgroup == "kana" else ()

    def written(self, start: int, end: int) -> str:
        return self.text[self.starts[start] : self.ends[end]]

    def before(self, at: int) -> str:
        """The spaces and punctuation before a piece."""
        return self.text[self.ends[at] : self.starts[at]]

    def is_edge(self, at: int) -> bool:
        """Whether a word begins or ends here."""
        return at in (0, self.count) or bool(self.before(at)) or self.kinds[at - 1] != self.kinds[at]

    def is_break(self, at: int) -> bool:
        """Whether a name cannot run on over this place without a doubt arising: at a comma, a number or a bracket."""
        if at in (0, self.count) or "number" in self.kinds[at - 1 : at + 1]:
            return True
        return bool(self.before(at).strip(" 　-‐－・"))

    def may_end_unit(self, at: int) -> bool:
        """Whether a city's name may end here. Keys ignore the length of vowels, so し would swallow an い."""
        if self.kinds[at - 1] == "kanji":
            return self.text[self.starts[at - 1]] in "都道府県郡島市区町村"
        if self.kinds[at - 1] != "kana" or self.is_edge(at):
            return self.kinds[at - 1] != "number"
        earlier, last, following = (
            "".join(self.sounds(pieces)[:1]) for pieces in (range(max(at - 3, 0), at - 1), [at - 1], [at])
        )
        if last.endswith("yo") and following == "u":
            return False
        return sound_key(earlier + last) != sound_key(earlier) or (earlier.endswith("o") and last == "u")

    def sounds(self, pieces: Sequence[int]) -> list[str]:
        """The ways to say these pieces; none if one is a kanji, unless it is a unit after a spelt-out name."""
        sounds = [self._sounds[at] for at in pieces]
        if () in sounds or all(self.kinds[at] == "kanji" for at in pieces):
            return []
        ways = islice(product(*sounds), _MOST_SOUNDS)
        return [sound.replace("i<", "") for sound in map("".join, ways)]

    def place_key(self, start: int, end: int) -> str:
        """The key of these pieces as a name in Japanese, if they hold a kanji."""
        return place_key(self.written(start, end)) if "kanji" in self.kinds[start:end] else ""

    def reach(self, start: int) -> range:
        """Where a name that begins here may end."""
        longest = LONGEST_NAME if self.kinds[start : start + 1] == ["kana"] else 12
        return range(start + 1, min(start + longest, self.count) + 1)


def _sounds(piece: re.Match[str]) -> tuple[str, ...]:
    match piece.lastgroup:
        case "romaji":
            return romaji_sounds(piece[0])
        case "kana":
            return (kana_sound(piece[0]),)
        case "number":
            return number_sounds(piece[0])
    return _UNITS.get(piece[0], ())
