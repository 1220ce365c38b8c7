"""Turns two distances, measured on a test sheet, into a printer's offsets."""

from collections.abc import Sequence
from pathlib import Path

from pluto.book.book import Book
from pluto.book.keys import Keys
from pluto.findings import Lang, UsageError
from pluto.layout.sheets.measuring import TARGET
from pluto.pdf import write_measuring_sheet
from pluto.text import fold_tight

__all__ = ["LARGEST_OFFSET", "TARGET", "offsets_from", "write_test_sheet"]

LARGEST_OFFSET = 15  # mm at a time: more is a wrong paper or a scaled print, not the printer's habit


def write_test_sheet(book: Book, path: Path, lang: Lang) -> None:
    """On the current job's sheet, with the current printer's offsets."""
    composer = book.tickets.engine(book.tickets.for_job()).composer
    with path.open("wb") as file:
        write_measuring_sheet(file, composer, lang)


def offsets_from(present: Keys, front: Sequence[str], back: Sequence[str] = ()) -> Keys:
    """Each side is the cross's distance from the left and the top edge, as typed. The back may be left empty."""
    offsets = dict(present)
    sides = {"offset": front} | ({"back_offset": back} if any(map(str.strip, back)) else {})
    for prefix, distances in sides.items():
        for axis, typed in zip("xy", distances, strict=True):
            key = f"{prefix}_{axis}"
            # The test sheet moves by the front's offsets, whichever side it is printed on.
            offsets[key] = round(present.get(f"offset_{axis}", 0) + _shortfall(key, typed), 1)
    return offsets


def _shortfall(key: str, typed: str) -> float:
    try:
        shortfall = TARGET - float(fold_tight(typed).removesuffix("mm").replace("。", "."))
    except ValueError:
        shortfall = float("inf")
    if not abs(shortfall) <= LARGEST_OFFSET:
        raise UsageError("option_invalid", key=key, value=typed, cause=f"{TARGET} ± {LARGEST_OFFSET}")
    return shortfall
