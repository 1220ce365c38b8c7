"""Finds the page for each text that a document holds but its PDF lacks: speaker notes, and cells that are cut off."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from pluto.documents.inside.page_text import NOT_TEXT
from pluto.documents.programs.soffice import Exported
from pluto.text import fold_tight

TELLING_START = 4  # so many characters of a cell say that this is its place
NEAR_CHARACTERS = 20_000
SCAN_BUDGET = (
    2_000_000_000  # characters, about a second; after that a cell is looked for near the last one only
)


def unprinted_text(exported: Exported, pages: Sequence[str]) -> tuple[tuple[int, str], ...]:
    """Each page's number and further text. `pages` is the PDF's own text, which only cells need."""
    found: defaultdict[int, dict[str, None]] = defaultdict(dict)
    for page, note in exported.notes.items():
        found[page][note] = None
    folded = [fold_tight(page) for page in pages]
    whole, starts = "".join(folded), [0, *accumulate(map(len, folded))]
    page, budget, taken = 0, SCAN_BUDGET, dict[str, int]()
    for cell in exported.cells if pages else ():
        key, start, end = fold_tight(cell), starts[max(0, page - 1)], starts[min(len(pages), page + 3)]
        shown, telling = _longest_start(key, whole, start, end), key[:TELLING_START]
        if len(shown) < len(telling) and (budget := budget - len(whole)) > 0 and telling in whole:
            start, end = whole.find(telling), len(whole)
            shown = _longest_start(key, whole, start, min(end, start + NEAR_CHARACTERS))
        if len(shown) >= len(telling) > 0:
            # Cells that start alike take the places of that start in turn.
            at = whole.find(shown, max(start, taken.get(shown, 0)), end)
            if at >= 0:
                page, taken[shown] = bisect_right(starts, at) - 1, at + len(shown)
        if shown != key:
            found[page + 1][cell] = None
    return tuple((page, NOT_TEXT.sub("", "\n".join(texts)).strip()) for page, texts in sorted(found.items()))


def _longest_start(key: str, whole: str, start: int, end: int) -> str:
    """The longest start of `key` that stands between `start` and `end`."""
    if whole.find(key, start, end) >= 0:
        return key
    return key[
        : bisect_right(range(1, len(key)), False, key=lambda size: whole.find(key[:size], start, end) < 0)
    ]
