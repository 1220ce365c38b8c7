"""Marks the further rows of one order: a shop exports a row for each item, but an order gets one piece."""

from collections.abc import Iterator

from pluto.mail.lists.columns.sample import Row
from pluto.mail.lists.mapping import Mapping, cell

# Workers see one block each, so the serial reader tells them in an extra cell. No table holds a NUL.
REPEATS_ROW = "\0"


def mark_further_items(rows: Iterator[Row], mapping: Mapping) -> Iterator[Row]:
    """A row with an earlier row's order number, and the same recipient or none, gets that row's number."""
    columns = mapping.printed_columns()
    first_rows: dict[int, int] = {}
    for number, cells in rows:
        if order := cell(cells, mapping.order).strip():
            recipient = "\0".join(filter(None, (cells[column].strip() for column in columns)))
            first = first_rows.setdefault(hash((order, recipient)), number)
            first_rows.setdefault(hash((order, "")), number)
            if first != number:
                cells = [*cells, f"{REPEATS_ROW}{first}"]
        yield number, cells
