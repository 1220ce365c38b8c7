"""Undo and redo. Every write goes through a `Change`, which keeps the rows that it replaces."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

from pluto.book.database import IN_LIST, Conflict, Database, from_json, to_json

STEPS_KEPT = 500
TABLES = {
    "people": ("cells", "off", "seen", "notes"),
    "ticks": (),
    "history": ("marks",),
    "returns": ("postal_code", "address"),
    "adjustments": ("by_design",),
    "designs": ("name", "keys"),
    "senders": ("keys",),
    "printers": ("keys",),
    "files": ("digest",),
    "optouts": ("digest",),
    "mailings": ("title", "year", "pieces"),
    "settings": ("value",),
}
CHECKED = ("people", "returns", "adjustments")  # a change to these makes the person's check stale

Key = int | str


class Step(NamedTuple):
    """One thing that the user did. `label` says which kind."""

    id: int
    label: str


class Change:
    """Writes within one step. Without a step, as while a new book is filled, nothing can be undone."""

    def __init__(self, database: Database, step: int | None) -> None:
        self._database, self._step = database, step
        self.wrote = False

    def put(self, table: str, rows: Iterable[Sequence[Any]]) -> None:
        """Add or replace rows, each its `id` and then the columns of `TABLES`."""
        rows = list(rows)
        self._keep(table, [row[0] for row in rows])
        marks = ", ".join("?" * (1 + len(TABLES[table])))
        self._database.run_many(f"INSERT OR REPLACE INTO {table} VALUES ({marks})", rows)

    def delete(self, table: str, keys: Iterable[Key]) -> None:
        present = self._database.column(f"SELECT id FROM {table} WHERE id {IN_LIST}", to_json(list(keys)))
        self._keep(table, present)
        self._database.run(f"DELETE FROM {table} WHERE id {IN_LIST}", to_json(present))

    def next_id(self, table: str) -> int:
        """An id that no row has ever had, so that a stale tab cannot write to somebody else."""
        return 1 + int(self._database.value("SELECT seq FROM sqlite_sequence WHERE name = ?", table) or 0)

    def _keep(self, table: str, keys: list[Key]) -> None:
        self.wrote |= bool(keys)
        if self._step is not None:
            self._database.run(
                f"INSERT OR IGNORE INTO step_rows SELECT ?, ?, each.value, {_row(table, 'each.value')}"
                " FROM json_each(?) each",
                *(self._step, table, to_json(keys)),
            )
        if table in CHECKED:
            self._database.run(
                "INSERT OR IGNORE INTO stale_people SELECT value FROM json_each(?)", to_json(keys)
            )


class _NothingChanged(Exception):
    """Rolls back a step without writes, which must not cost the user what could be redone."""


class Journal:
    """The steps of one book, shared by all who have it open."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._open: Change | None = None

    @property
    def revision(self) -> int:
        """Differs after every change, undo and redo, whoever made it."""
        return int(self._database.value("SELECT value FROM state WHERE id = 'revision'"))

    @contextmanager
    def change(self, label: str | None, run: str | None = None) -> Iterator[Change]:
        """One step, saved when the block ends. Changes inside it are part of it.

        Changes in a row with the same `run`, such as the keystrokes in one field, make one step.
        """
        with self._database.lock:
            if self._open:
                yield self._open
                return
            try:
                with self._database.transaction():
                    self._open = Change(self._database, self._begin(label, run) if label else None)
                    yield self._open
                    if not self._open.wrote:
                        raise _NothingChanged
                    self._count()
            except _NothingChanged:
                pass
            finally:
                self._open = None

    def to_undo(self) -> Step | None:
        rows = self._database.rows("SELECT id, label FROM steps WHERE NOT undone ORDER BY id DESC LIMIT 1")
        return Step(*rows[0]) if rows else None

    def to_redo(self) -> Step | None:
        rows = self._database.rows("SELECT id, label FROM steps WHERE undone ORDER BY id LIMIT 1")
        return Step(*rows[0]) if rows else None

    def undo(self, expected: Step | None = None) -> Step | None:
        """Take back the last step. If that is not the one `expected`, someone else has made it: refuse."""
        with self._database.transaction():
            return self._cross(self.to_undo(), expected)

    def redo(self, expected: Step | None = None) -> Step | None:
        with self._database.transaction():
            return self._cross(self.to_redo(), expected)

    def people_of(self, step: Step) -> list[int]:
        """The first few people whom a step changed."""
        sql = "SELECT key FROM step_rows WHERE step = ? AND tbl = 'people' LIMIT 2"
        return self._database.column(sql, step.id)

    def _begin(self, label: str, run: str | None) -> int:
        database = self._database
        last = database.rows("SELECT id, run, undone FROM steps ORDER BY id DESC LIMIT 1")
        if run and last and last[0][1:] == (run, 0):
            return int(last[0][0])
        ended = to_json(
            database.column(
                "SELECT id FROM steps WHERE undone"
                " OR id NOT IN (SELECT id FROM steps WHERE NOT undone ORDER BY id DESC LIMIT ?)",
                STEPS_KEPT - 1,
            )
        )
        database.run(f"DELETE FROM step_rows WHERE step {IN_LIST}", ended)
        database.run(f"DELETE FROM steps WHERE id {IN_LIST}", ended)
        return int(database.value("INSERT INTO steps (label, run) VALUES (?, ?) RETURNING id", label, run))

    def _cross(self, step: Step | None, expected: Step | None) -> Step | None:
        """Swap the step's rows with the book's, which undoes or redoes it."""
        if expected and step != expected:
            raise Conflict("book_changed_elsewhere")
        if step is None:
            return None
        database, change = self._database, Change(self._database, None)
        for table in TABLES:
            kept = database.rows(
                "SELECT key, other FROM step_rows WHERE step = ? AND tbl = ?", step.id, table
            )
            database.run(
                f"UPDATE step_rows SET other = {_row(table, 'step_rows.key')} WHERE step = ? AND tbl = ?",
                *(step.id, table),
            )
            change.delete(table, [key for key, other in kept if other is None])
            change.put(table, [from_json(other) for _, other in kept if other is not None])
        database.run("UPDATE steps SET undone = NOT undone WHERE id = ?", step.id)
        database.run("UPDATE steps SET run = NULL")
        self._count()
        return step

    def _count(self) -> None:
        self._database.run("UPDATE state SET value = value + 1 WHERE id = 'revision'")


def _row(table: str, key: str) -> str:
    """SQL for a row as a JSON array."""
    columns = ", ".join(f"{table}.{column}" for column in ("id", *TABLES[table]))
    return f"(SELECT json_array({columns}) FROM {table} WHERE {table}.id = {key})"
