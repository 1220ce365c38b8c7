"""Turns rows that a program hands over into the cells of a list."""

import csv
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from tempfile import TemporaryFile

import msgspec

from pluto.findings import UsageError
from pluto.pipeline import FolderStore
from pluto.text import compile_late

_NOT_TEXT = compile_late("[\x00\ud800-\udfff]")
_FILE = "rows.csv"


def cell_text(value: object) -> str:
    """None and NaN are blank, and a whole number has no decimals. What is no character is marked as damaged."""
    if value is None or (isinstance(value, float) and value != value):
        return ""
    return _NOT_TEXT.sub(
        "\ufffd", str(int(value) if isinstance(value, float) and value.is_integer() else value)
    )


def spool_rows(rows: Iterable[object], work: FolderStore) -> Path:
    """A CSV file of the rows, under every key that any of them has. The first is row 2, as in a spreadsheet."""
    columns: dict[str, int] = {}
    with TemporaryFile(dir=work.root) as held:  # the header is known only at the end
        for number, row in enumerate(rows, 1):
            if not isinstance(row, Mapping):
                raise UsageError("row_not_a_mapping", number=number, kind=type(row).__name__)
            cells = {
                columns.setdefault(cell_text(key), len(columns)): cell_text(one) for key, one in row.items()
            }
            held.write(msgspec.json.encode([cells.get(at, "") for at in range(len(columns))]) + b"\n")
        held.seek(0)
        with work.create(_FILE) as file:
            text = io.TextIOWrapper(file, "utf-8-sig", newline="")
            writer = csv.writer(text, quoting=csv.QUOTE_ALL)
            writer.writerow(columns)
            writer.writerows(
                line + [""] * (len(columns) - len(line)) for line in map(msgspec.json.decode, held)
            )
            text.detach()
    return work.path(_FILE)
