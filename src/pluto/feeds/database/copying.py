"""Rows into PostgreSQL, by COPY in its binary form, which spares both sides escaping and parsing."""

from collections.abc import Iterable, Sequence
from typing import Any

import sqlalchemy as sa
from psycopg import Cursor

JSONB_VERSION = "\x01"  # the binary form of jsonb is this, and then the text
_WIRE_TYPES = {"INTEGER": "int4", "BIGINT": "int8", "BOOLEAN": "bool", "DATE": "date", "TEXT": "text"}
# Only bytes travel, so these two may pass for other types than their columns have.
_SENT_AS = {"description": "bytea", "details": "text"}


def copy_rows(
    cursor: Cursor[Any], target: str, columns: Sequence[sa.Column[Any]], rows: Iterable[list[Any]]
) -> None:
    """A description is given as UTF-8, and details as JSON text."""
    names = [column.name for column in columns]
    if "details" in names:
        rows = _with_jsonb_version(rows, names.index("details"))
    with cursor.copy(f"COPY {target} FROM STDIN (FORMAT BINARY)".encode()) as copy:
        copy.set_types([_SENT_AS.get(one.name) or _WIRE_TYPES[str(one.type)] for one in columns])
        for row in rows:
            copy.write_row(row)


def _with_jsonb_version(rows: Iterable[list[Any]], at: int) -> Iterable[list[Any]]:
    for row in rows:
        row[at] = JSONB_VERSION + row[at]
        yield row
