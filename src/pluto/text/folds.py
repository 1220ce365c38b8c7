"""Copies of text for comparing. A fold is never printed: even NFC changes some kanji."""

import unicodedata
from functools import lru_cache

from pluto.text.patterns import compile_late

VERBATIM = "verbatim"  # in `Annotated[str, VERBATIM]`: an option that is printed with the spaces at its ends
# Runs are short, so that they can be remembered, and never end between ｶ and ﾞ.
_OTHER_WIDTH = compile_late(r"([！-ﾟ￥〜∼〰　\xa0\u200b-\u200d\u2060\ufeff][！-ﾟ]{0,16}+(?:ﾞ|ﾟ|))")
_ALONE = compile_late("[！-～￥〜　]")  # which fold alike whatever stands beside them
_OUTSIDE_THE_FORMS = "〜∼〰　\xa0\u200b\u200c\u200d\u2060\ufeff\u3099\u309a"
SAMPLE_CHARACTERS = 8000
_AFTER_NFKC = str.maketrans("〜∼〰", "~~~", "\u200b\u200c\u200d\u2060\ufeff")


def fold_width(text: str) -> str:
    """Half-width letters and digits, and full-width kana: Ｎｏ１ｶﾅ → No1カナ."""
    return unicodedata.normalize("NFKC", text)


def fold(text: str) -> str:
    """Without differences of width and case, or spaces at the ends."""
    return unicodedata.normalize("NFKC", text).casefold().strip()


def fold_tight(text: str) -> str:
    """Without differences of width and case, or any white space."""
    return "".join(fold(text).split())


def fold_prose(text: str) -> str:
    """`fold_width` for long text, several times faster: only the full-width and half-width forms change.

    ① and ㈱ stay. Wave dashes become ~, and invisible characters go.
    """
    if "\u3099" in text or "\u309a" in text:  # macOS writes バ as ハ and a mark
        text = unicodedata.normalize("NFC", text)
    parts = _OTHER_WIDTH.split(text)
    parts[1::2] = map(_fold_run, parts[1::2])
    return "".join(parts)


def fold_prose_each(texts: list[str]) -> list[str]:
    """`fold_prose` of each text. The signs and digits that the first few use are replaced in all at once."""
    together = "\0".join(texts)
    for character in set(_ALONE.findall(together, 0, SAMPLE_CHARACTERS)):
        together = together.replace(character, _fold_run(character))
    folded = together.split("\0")
    if len(folded) != len(texts) or any(character in together for character in _OUTSIDE_THE_FORMS):
        return list(map(fold_prose, folded if len(folded) == len(texts) else texts))
    # The full-width and half-width forms are those whose high byte is FF.
    highs = together.encode("utf-16-be", "surrogatepass")[::2]
    if len(highs) != len(together):
        return list(map(fold_prose, folded))
    start = 0
    for index, text in enumerate(folded if b"\xff" in highs else ()):
        if highs.find(b"\xff", start, start := start + len(text) + 1) >= 0:
            folded[index] = fold_prose(text)
    return folded


@lru_cache(4096)
def _fold_run(run: str) -> str:
    return fold_width(run).translate(_AFTER_NFKC)
