"""Turns rows that a program hands over into the cells of a list."""

import csv
import io
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any

import msgspec

from pluto.findings import UsageError
from pluto.pipeline import FolderStore
from pluto.text import compile_late

_NOT_TEXT = compile_late("[\x00\ud800-\udfff]")
_FILE = "rows.csv"


def cell_text(value: object) -> str:
    """A missing value is blank, and a whole number has no decimals. What is no character is marked as damaged."""
    if isinstance(value, str):
        return _NOT_TEXT.sub("\ufffd", value)
    if isinstance(value, bytes | bytearray):
        value = value.decode(errors="replace")
    elif isinstance(value, list | tuple):  # such as the lines of an address
        value = " ".join(filter(None, map(cell_text, value)))
    elif _is_missing(value):
        return ""
    elif isinstance(value, Real) and not isinstance(value, Integral) and float(value).is_integer():
        value = int(float(value))
    return _NOT_TEXT.sub("\ufffd", str(value))


def _is_missing(value: object) -> bool:
    """None, and what does not equal itself: NaN of any type, and the NaT and NA of pandas."""
    try:
        return value is None or bool(value != value)
    except (TypeError, ArithmeticError):  # NA is neither true nor false
        return True
    except ValueError:  # an array
        return False


def as_mapping(row: Any) -> Mapping[Any, object] | None:
    """A `sqlite3.Row` or a pandas Series is no `Mapping`, but has keys like one."""
    return row if isinstance(row, Mapping) else dict(row) if hasattr(row, "keys") else None


def spool_rows(rows: Iterable[object], work: FolderStore) -> Path:
    """A CSV file of the rows, under every key that any of them has. The first is row 2, as in a spreadsheet."""
    columns: dict[str, int] = {}
    with TemporaryFile(dir=work.root) as held:  # the header is known only at the end
        for number, item in enumerate(rows, 1):
            if (row := as_mapping(item)) is None:
                raise UsageError("row_not_a_mapping", number=number, kind=type(item).__name__)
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
