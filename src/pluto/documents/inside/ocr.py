"""Reads a scan or a photograph: finds the way in which it reads, and tries again where Tesseract is unsure."""

import math
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path
from statistics import fmean

from PIL import Image, ImageDraw

from pluto.documents.converter import PAGE_UNITS, PageText, TextSpan
from pluto.documents.inside.commas import with_commas
from pluto.documents.inside.scans import lies_in_columns, straightened
from pluto.documents.programs.tesseract import RecognizedWord, recognize_words, tesseract_version
from pluto.findings import Fault

SURE, DOUBTFUL = 80, 50  # of Tesseract's confidence; a line below the second is grain or a drawing
CLEAN_SHARE = 0.95  # of the characters are sure on a page that needs no second try
UNREAD_SHARE, MARGIN = 0.02, 4  # of the ink; pixels around a word
# What to try in turn, for a page whose ink lies in rows or in columns: degrees anticlockwise, and vertical writing.
ROW_TRIALS = ((0, False), (180, False), (90, True), (270, True))
COLUMN_TRIALS = ((0, True), (90, False), (270, False), (180, True))


@cache
def ocr_is_installed() -> bool:
    with suppress(Fault):
        return bool(tesseract_version())
    return False


def recognize(page: Image.Image, folder: Path) -> PageText:
    straight, skew = straightened(page)
    most, best = -1, None
    for turn, vertical in COLUMN_TRIALS if lies_in_columns(straight) else ROW_TRIALS:
        turned = straight.rotate(turn, expand=True)
        words = _words(turned, folder, vertical)
        if (sure := _sure_characters(words)) > most:
            most, best = sure, (skew + turn, vertical, turned, words)
        if not words or fmean(word.confidence for word in words) >= SURE:
            break
    assert best
    angle, vertical, turned, words = best
    unsure = most < CLEAN_SHARE * sum(len(word.text) for word in words)
    if unsure or _has_cut_lines(words, vertical) or _unread_ink(turned, _phrases(words, SURE)):
        whole = _words(turned, folder, vertical, as_one_block=True)
        words = max(
            whole, words, key=lambda some: 2 * _sure_characters(some) - sum(len(one.text) for one in some)
        )
    phrases = list(_phrases(words, DOUBTFUL))
    if rest := _unread_ink(turned, phrases):
        phrases += _phrases(_words(rest, folder, vertical, as_one_block=True), SURE - 5)
    text, spans = "", []
    for before, phrase in phrases:
        text += before if text else ""
        spelt = _spelt(phrase)
        spans.append(TextSpan(len(text), len(spelt), *_place(phrase, angle, turned.size, page.size)))
        text += spelt
    return PageText(text, tuple(spans))


def _words(
    page: Image.Image, folder: Path, vertical: bool, as_one_block: bool = False
) -> list[RecognizedWord]:
    page.save(folder / "page.pgm")
    words = recognize_words(folder / "page.pgm", vertical, as_one_block)
    return words if vertical else [with_commas(word, page) for word in words]


def _sure_characters(words: list[RecognizedWord]) -> int:
    return sum(len(word.text) for word in words if word.confidence >= SURE)


def _has_cut_lines(words: list[RecognizedWord], vertical: bool) -> bool:
    """Whether one line starts where another ends. Tesseract can take evenly set characters for columns."""
    boxes = [_around(list(line)) for _, line in groupby(words, lambda word: word.line)]
    lines = [
        (top, left, bottom, right) if vertical else (left, top, right, bottom)
        for left, top, right, bottom in boxes
    ]
    return any(
        abs(next_start - end) < (foot - head)
        and start < next_start
        and head < (next_head + next_foot) / 2 < foot
        for start, head, end, foot in lines
        for next_start, next_head, _, next_foot in lines
    )


def _unread_ink(page: Image.Image, phrases: Iterable[tuple[str, list[RecognizedWord]]]) -> Image.Image | None:
    """The page without what has been read, if much is left. Tesseract passes over lone words and cells of tables."""
    rest = page.copy()
    pen = ImageDraw.Draw(rest)
    for left, top, right, bottom in (_around(words) for _, words in phrases):
        pen.rectangle((left - MARGIN, top - MARGIN, right + MARGIN, bottom + MARGIN), fill=255)
    whole, left_over = (sum(image.histogram()[:128]) for image in (page, rest))
    return rest if left_over > UNREAD_SHARE * whole else None


def _phrases(words: list[RecognizedWord], confidence: float) -> Iterator[tuple[str, list[RecognizedWord]]]:
    """The words between wide gaps, if they are so sure. Each group has the line end or space that goes before it."""
    for _, group in groupby(words, lambda word: word.line):
        line = list(group)
        left, top, right, bottom = _around(line)
        before, phrases = "\n", [line[:1]]
        for last, word in pairwise(line):
            if max(word.left - last.right, word.top - last.bottom) > 1.5 * min(right - left, bottom - top):
                phrases.append([])
            phrases[-1].append(word)
        for phrase in phrases:
            has_letters = any(map(str.isalnum, _spelt(phrase)))
            # It is often unsure of a right number, so a sure line vouches for all its parts.
            surest = max(fmean(word.confidence for word in some) for some in (phrase, line))
            if has_letters and surest >= confidence:
                yield before, phrase
                before = " "


def _spelt(words: list[RecognizedWord]) -> str:
    """Tesseract parts Japanese into words too. Only Latin ones get a space."""
    text = ""
    for word in words:
        text += " " * bool(text and (text[-1] + word.text[0]).isascii()) + word.text
    return text


def _around(words: list[RecognizedWord]) -> tuple[int, int, int, int]:
    _, lefts, tops, rights, bottoms, *_ = zip(*words, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _place(
    words: list[RecognizedWord], angle: float, turned: tuple[int, int], page: tuple[int, int]
) -> tuple[int, int, int, int, int]:
    """The rest of a `TextSpan`, for words that were read on a copy of the page turned by `angle`."""
    left, top, right, bottom = _around(words)
    x, y = (left + right - turned[0]) / 2, (top + bottom - turned[1]) / 2
    cos, sin, turns = math.cos(math.radians(angle)), math.sin(math.radians(angle)), round(angle / 90)
    x, y = x * cos - y * sin + page[0] / 2, x * sin + y * cos + page[1] / 2
    width, height = (bottom - top, right - left) if turns % 2 else (right - left, bottom - top)
    across, down = PAGE_UNITS / page[0], PAGE_UNITS / page[1]
    vertical = bottom - top > 1.5 * (right - left)
    return (
        round((x - width / 2) * across),
        round((y - height / 2) * down),
        round(width * across),
        round(height * down),
        (turns + vertical) % 4,
    )
