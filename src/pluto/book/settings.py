"""What a book has one of: its columns, the current design and printer, the mailing's options."""

from typing import Any

from pluto.book.columns import REMOVED, ROLES, Column, Columns
from pluto.book.database import Conflict, Database, from_json, to_json
from pluto.book.undo import Journal
from pluto.findings import Refusal


class Settings:
    def __init__(self, database: Database, journal: Journal) -> None:
        self._database, self._journal = database, journal

    def get(self, name: str, default: Any = None) -> Any:
        text = self._database.value("SELECT value FROM settings WHERE id = ?", name)
        return default if text is None else from_json(text)

    def set(self, name: str, value: object, label: str = "settings", run: str | None = None) -> None:
        with self._journal.change(label, run) as change:
            if to_json(self.get(name)) != to_json(value):
                change.put("settings", [(name, to_json(value))])

    @property
    def columns(self) -> Columns:
        stored, known = self.get("columns", []), (*ROLES, REMOVED)
        return Columns(tuple(Column(name, role if role in known else "", own) for name, role, own in stored))

    def set_columns(self, columns: Columns) -> None:
        self.set("columns", columns.completed().all, "columns")

    def add_column(self, name: str) -> None:
        with self._journal.change("columns"):
            if not name.strip():
                raise Refusal("book_name_empty")
            self.set_columns(self.columns.with_column(name.strip()))

    def set_role(self, column: int, role: str) -> None:
        with self._journal.change("columns"):
            if column not in self.columns.in_form_order():
                raise Conflict("book_changed_elsewhere")
            self.set_columns(self.columns.with_role(column, role))
