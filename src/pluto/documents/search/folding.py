"""The differences between a query and a text that search ignores, and how to find a word in spite of them."""

import re
import tomllib
import unicodedata
import zlib
from collections.abc import Iterable
from functools import cache
from itertools import chain
from pathlib import Path

from pluto.text import fold_tight, fold_width, variant_kanji

# A character → the others that are taken for it.
ALIKE: dict[str, str] = variant_kanji() | tomllib.loads(
    Path(__file__).with_name("alike.toml").read_text("utf-8")
)
USUAL_FORM = {other: usual for usual, others in ALIKE.items() for other in others}
FOLD_VERSION = (
    zlib.crc32(repr(sorted(USUAL_FORM.items())).encode()) >> 1
)  # an index of another one is made anew
BMP_END = "\uffff"
# A list of characters is quick in a pattern only up to `BMP_END`.
UNUSUAL = re.compile(f"[{''.join(one for one in USUAL_FORM if one <= BMP_END)}\U00010000-\U0010ffff]")
# Control characters, the soft hyphen, zero-width characters and variation selectors.
UNSEEN = re.compile("[\x00-\x1f\x7f\xad\u200b-\u200d\ufe00-\ufe0f\U000e0100-\U000e01ef]")
CONTEXT = 30  # characters on each side of a match
PREFILTER_LETTERS = 8
# Folding gives a kana or kanji only from these. In a pattern, a list of the other rare characters would be slow.
TABULATED = (range(0x3400), range(0xA000, 0xAC00), range(0xF900, 0x10000))
RARE_JAPANESE = (range(0x1F200, 0x1F300), range(0x2F800, 0x2FA20))
RARE = "\uac00-\ud7a3\U00010000-\U0010ffff"
JAPANESE = re.compile("[\u3040-\u30ff\u3400-\u9fff]")


def search_fold(text: str) -> str:
    """The text without differences of width, case and white space, or between characters that look alike."""
    text = UNSEEN.sub("", fold_tight(text))
    return UNUSUAL.sub(lambda other: USUAL_FORM.get(other[0], other[0]), text)


def snippet(text: str, word: str) -> str:
    """The folded `word` with what stands around it, on one line."""
    characters = (_one_of(character + ALIKE.get(character, "")) for character in word)
    spaced = re.compile(f"(?: |{UNSEEN.pattern})*".join(characters), re.IGNORECASE)
    text = " ".join(text.split())
    if not (match := spaced.search(text)):
        text = fold_width(text)
        match = spaced.search(text)
    start, end = match.span() if match else (0, 0)
    start, end = max(0, start - CONTEXT), end + CONTEXT
    return ("…" if start else "") + text[start:end].strip() + ("…" if end < len(text) else "")


def prefilter(word: str) -> re.Pattern[str]:
    """A pattern that matches every text whose fold has `word`, and few others. It is far faster than folding."""
    letters, changed, pattern = _letters(word)[:PREFILTER_LETTERS], _changed_characters(), ""
    nothing = _one_of(character for character, its in changed.items() if not its)
    for place, letter in reversed(list(enumerate(letters))):
        forms = [character for character, its in changed.items() if letter in its]
        if pattern:
            # A character that holds several letters, such as ㈱, may hold the rest of the word. So may a rare one.
            several = _or_rare(form for form in forms if len(changed[form]) > 1)
            pattern = f"(?:(?<={several})|{nothing}*{pattern})"
        # The fewer characters a pattern can start with, the quicker it is.
        exact = place == 0 and JAPANESE.match(letter)
        pattern = (_one_of if exact else _or_rare)([letter, *forms]) + pattern
    return re.compile(pattern)


def _one_of(characters: Iterable[str]) -> str:
    return f"[{re.escape(''.join(characters))}]"


def _or_rare(characters: Iterable[str]) -> str:
    return f"[{re.escape(''.join(one for one in characters if one <= BMP_END))}{RARE}]"


def _letters(folded: str) -> str:
    """Without accents and voicing marks, which a text may hold as characters of their own."""
    return "".join(part for part in unicodedata.normalize("NFKD", folded) if not unicodedata.combining(part))


@cache
def _changed_characters() -> dict[str, str]:
    """Each character that is not its own letter → the letters that it folds to."""
    characters, apart = [*map(chr, chain(*TABULATED, *RARE_JAPANESE)), *USUAL_FORM], "\ue000"
    folded = unicodedata.normalize("NFKD", search_fold(apart.join(characters))).split(apart)
    pairs = zip(characters, folded, strict=True)
    return {one: _letters(its) for one, its in pairs if its != one or unicodedata.combining(one)}
