"""Writes people as a CSV file or a workbook, with every column, and no cell as a formula."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from pluto.book.book import Book
from pluto.book.columns import WORDS
from pluto.book.database import IN_LIST, to_json
from pluto.book.history import WrittenHistory
from pluto.tables import csv_line

OFF = "○"


def export(book: Book, ids: Sequence[int], path: Path) -> None:
    """As xlsx if `path` ends so. The book's own columns are left out while nobody has a text in them."""
    rows = _rows(book, ids)
    if path.suffix == ".xlsx":
        write_workbook(path, rows)
        return
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        file.writelines(csv_line(row) + "\r\n" for row in rows)


def write_workbook(path: Path, rows: Iterable[Sequence[str]]) -> None:
    """Text cells under a bold header."""
    import xlsxwriter

    with xlsxwriter.Workbook(path, {"constant_memory": True, "tmpdir": path.parent}) as workbook:
        sheet = workbook.add_worksheet()
        text, bold = (workbook.add_format({"num_format": "@", "bold": bold}) for bold in (False, True))
        sheet.freeze_panes(1, 0)
        for number, row in enumerate(rows):
            if not number:
                sheet.set_column(0, len(row) - 1, 20, text)
            for column, cell in enumerate(row):
                if cell.startswith("<r>") and cell.endswith("</r>"):  # XlsxWriter would take it for markup
                    sheet.write_rich_string(number, column, cell[:1], cell[1:2], cell[2:], text)
                elif cell:
                    sheet.write_string(number, column, cell, text if number else bold)


def _rows(book: Book, ids: Sequence[int]) -> Iterator[list[str]]:
    columns, database = book.settings.columns, book.database
    own = [at for at, column in enumerate(columns.all) if column.own]
    empty = set(own) - set(book.search.filled(own)) if len(book.people) else set()
    kept = [at for at in sorted(columns.in_form_order()) if at not in empty]
    marks = dict(database.rows(f"SELECT id, marks FROM history WHERE id {IN_LIST}", to_json(ids)))
    returned = set(database.column("SELECT id FROM returns JOIN checks USING (id) WHERE status != 'printed'"))
    any_off = bool(database.value("SELECT 1 FROM people WHERE off"))
    further = columns
    for name in [WORDS["off"]] * any_off + [WORDS["history"]] * bool(marks):
        further = further.with_column(name)
    yield [columns.names[at] for at in kept] + further.names[len(columns) :]
    for entry in book.people.each(ids):
        row = [entry.cells[at] for at in kept] + [OFF * entry.off] * any_off
        if marks:
            row.append(WrittenHistory(marks.get(entry.id, ""), entry.id in returned).cell())
        yield row
