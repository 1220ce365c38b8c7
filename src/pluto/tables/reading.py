"""Tells a table file's type by its content, and picks the sheet."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from pluto.findings import Refusal, UsageError
from pluto.tables.delimited import read_delimited
from pluto.tables.vcard import is_vcard, read_vcards
from pluto.text import HEAD_BYTES, file_type, fold


class Worksheet(NamedTuple):
    """One table of a file; a text file has one, without a name. Each call of `rows` starts at the top."""

    name: str
    rows: Callable[[], Iterator[list[str]]]
    hides_rows: bool = False  # true for all sheets of an xlsx or ods file in which any does
    of_cards: bool = False  # a vCard file: the header is made up, and a row goes by its card's number


def read_table(path: Path, sheet: str | None = None) -> Iterator[list[str]]:
    """Every row of the named or first sheet, blank ones too: counting from 1 gives the row's number."""
    return read_sheets(path, sheet)[0].rows()


def read_sheets(path: Path, sheet: str | None = None) -> list[Worksheet]:
    """The sheet with this name or number, or else all that are visible; never none."""
    try:
        with path.open("rb") as file:
            start = file.read(HEAD_BYTES)
    except OSError as error:
        raise Refusal("table_unreadable", name=path.name, reason=error.strerror) from None
    kind = file_type(start)
    if kind in ("ZIP", "OLE"):
        from pluto.tables.workbook import Workbook

        book = Workbook(path, zipped=kind == "ZIP")
        names = [_find_sheet(sheet, book.names)] if sheet else book.visible or book.names
        if not names:
            raise Refusal("workbook_damaged")
        return [Worksheet(name, partial(book.rows, name), book.hides_rows) for name in names]
    if kind:
        raise Refusal("table_wrong_type", kind=kind)
    if is_vcard(start):
        return [Worksheet("", partial(read_vcards, path), of_cards=True)]
    if b"\0\0\0" in start:
        raise Refusal("table_binary")
    return [Worksheet("", partial(read_delimited, path))]


def _find_sheet(wanted: str, names: list[str]) -> str:
    if wanted in names:
        return wanted
    for name in names:
        if fold(name) == fold(wanted):
            return name
    if wanted.strip().isdecimal() and 1 <= int(wanted) <= len(names):
        return names[int(wanted) - 1]
    raise UsageError("sheet_not_found", sheet=wanted, sheets=", ".join(names))
