"""Rows into PostgreSQL, by COPY."""

from collections.abc import Iterable, Sequence
from typing import Any

from psycopg import Cursor
from psycopg.adapt import Dumper


class _Utf8(Dumper):
    """Bytes are text that is encoded already."""

    def dump(self, obj: bytes) -> bytes:
        return obj


def copy_rows(cursor: Cursor[Any], target: str, rows: Iterable[Sequence[object]]) -> None:
    cursor.adapters.register_dumper(bytes, _Utf8)
    with cursor.copy(f"COPY {target} FROM STDIN".encode()) as copy:
        for row in rows:
            copy.write_row(row)
