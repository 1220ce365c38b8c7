"""A book's SQLite file: opening, migrations, transactions, and SQLite's errors as problems with a remedy."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import msgspec

from pluto.findings import Fault, Problem, Refusal

APPLICATION_ID = 0x506C7574  # "Plut"
MIGRATIONS = sorted(Path(__file__).with_name("migrations").glob("*.sql"))  # the nth makes format n
BUSY_SECONDS = 10
IN_LIST = "IN (SELECT value FROM json_each(?))"  # takes `to_json(ids)`, so any number of ids is one parameter

_CAUSES = {
    "FULL": "book_disk_full",
    "BUSY": "book_busy",
    "LOCKED": "book_busy",
    "CORRUPT": "book_damaged",
    "NOTADB": "book_damaged",
    "ERROR": "book_damaged",  # a table or a column is gone
}


class Conflict(Problem):
    """Another tab or studio has changed the same thing. Nothing was written."""


def to_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


from_json: Callable[[str], Any] = msgspec.json.decode


class Database:
    """One connection, which threads take in turns.

    The journal is SQLite's default, not WAL: the book stays one file that can be copied, or kept on a file server.
    """

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path, self.lock = path, threading.RLock()
        if not create and not path.is_file():
            raise Refusal("book_missing", name=path.name)
        with self._in_turn():
            self._connection = sqlite3.connect(
                path, BUSY_SECONDS, isolation_level=None, check_same_thread=False
            )
        try:
            for setting in ("trusted_schema = OFF", "synchronous = FULL", "cache_size = -16384"):
                self.run(f"PRAGMA {setting}")
            if create:
                self.run(f"PRAGMA application_id = {APPLICATION_ID}")
            self._refuse_strangers()
        except Problem:
            self.close()
            raise

    @property
    def format(self) -> int:
        return int(self.value("PRAGMA user_version"))

    @property
    def is_outdated(self) -> bool:
        return self.format < len(MIGRATIONS)

    @property
    def edition(self) -> tuple[int, int]:
        """Differs after any write to any table, by this connection or another."""
        with self._in_turn():
            return self._connection.total_changes, self.value("PRAGMA data_version")

    def migrate(self) -> None:
        """Bring the file to the current format, wholly or not at all."""
        with self.transaction():
            for number, script in list(enumerate(MIGRATIONS, 1))[self.format :]:
                statement = ""
                for line in script.read_text("utf-8").splitlines(keepends=True):
                    if sqlite3.complete_statement(statement := statement + line):
                        self.run(statement)
                        statement = ""
                self.run(f"PRAGMA user_version = {number}")

    def rows(self, sql: str, *values: object) -> list[Any]:
        with self._in_turn():
            return self._connection.execute(sql, values).fetchall()

    def column(self, sql: str, *values: object) -> list[Any]:
        with self._in_turn():
            return [row[0] for row in self._connection.execute(sql, values)]

    def ids(self, sql: str, *values: object) -> list[int]:
        """The column `id`, in the query's order. For many rows, one JSON text is quicker than `column`."""
        ids: list[int] = from_json(self.value(f"SELECT json_group_array(id) FROM ({sql})", *values))
        return ids

    def value(self, sql: str, *values: object) -> Any:
        return next(iter(self.column(sql, *values)), None)

    def run(self, sql: str, *values: object) -> None:
        self.rows(sql, *values)

    def run_many(self, sql: str, rows: Iterable[Sequence[object]]) -> None:
        with self._in_turn():
            self._connection.executemany(sql, rows)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """On the disk when it ends. One inside another is part of the outer one."""
        with self._in_turn():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE")
            try:
                yield
                self._connection.commit()
            except BaseException:
                self._connection.rollback()
                raise

    def copy_to(self, path: Path) -> None:
        with self._in_turn(), closing(sqlite3.connect(path)) as copy:
            self._connection.backup(copy)

    def replace_with(self, other: "Database") -> None:
        """Take the other file's content, in one transaction."""
        with self._in_turn():
            other._connection.backup(self._connection)

    def close(self) -> None:
        with self.lock:
            self._connection.close()

    def _refuse_strangers(self) -> None:
        """A book is data: one with a trigger or a view would run its maker's SQL."""
        if self.value("PRAGMA application_id") != APPLICATION_ID or self.value(
            "SELECT count(*) FROM sqlite_master WHERE type NOT IN ('table', 'index') OR rootpage = 0"
        ):
            raise Refusal("book_foreign", name=self.path.name)
        if self.format > len(MIGRATIONS):
            raise Refusal("book_too_new", name=self.path.name)

    @contextmanager
    def _in_turn(self) -> Iterator[None]:
        with self.lock:
            try:
                yield
            except sqlite3.DatabaseError as error:
                if isinstance(error, sqlite3.ProgrammingError | sqlite3.IntegrityError):
                    raise
                cause = getattr(error, "sqlite_errorname", "SQLITE_CORRUPT").split("_")[1]
                raise Fault(_CAUSES.get(cause, "book_unwritable"), name=self.path.name) from error
