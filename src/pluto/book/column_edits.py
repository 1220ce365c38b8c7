"""Renames and removes a book's columns, together with whatever names them."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pluto.book.audience import saved_audience
from pluto.book.book import Book
from pluto.book.columns import JOB_COLUMNS, Columns
from pluto.book.database import Conflict
from pluto.book.keys import Keys
from pluto.findings import Problem, Refusal
from pluto.text import fold_tight

LONGEST_NAME = 80
_FIELD_OR_BRACE = re.compile(r"\{\{|\}\}|\{([^{}]+)\}")
_FIT_FOR_A_FIELD = str.maketrans("{}", "｛｝")


def rename_column(book: Book, at: int, was: str, name: str) -> None:
    """Designs and saved senders follow. `was` is the name that the user saw."""
    name = " ".join(name.encode(errors="replace").decode().split())[:LONGEST_NAME].translate(_FIT_FOR_A_FIELD)
    with _editing(book, at, was) as columns:
        if not name:
            raise Refusal("book_name_empty")
        if fold_tight(name) in map(fold_tight, (*columns.without(at).names, *JOB_COLUMNS)):
            raise Refusal("book_column_name_taken", name=name)
        book.settings.set_columns(columns.with_name(at, name))
        for design in book.designs.all():
            book.designs.update(design.id, _renamed(design.keys, was, name))
        for sender, keys in book.senders.all().items():
            if (renamed := _renamed(keys, was, name)) != keys:
                book.senders.save(sender, renamed)


def remove_column(book: Book, at: int, was: str) -> None:
    """With everybody's text in it. Whoever it has switched off stays so."""
    with _editing(book, at, was) as columns:
        if not columns.can_go(at):
            raise Conflict("book_changed_elsewhere")
        for design in book.designs.all():
            if _renamed(design.keys, was, "\0") != design.keys:
                raise Refusal("book_column_in_design", name=was, design=design.name)
        book.settings.set_columns(columns.without(at))
        book.people.fill(book.people.ids(), at, "")
        if (audience := saved_audience(book)).column == at:
            book.settings.set("audience", audience.changed(column=None, value=None))


@contextmanager
def _editing(book: Book, at: int, was: str) -> Iterator[Columns]:
    """One step of undo. It is taken back if an opt-out list, which finds columns by name, would be read otherwise."""
    with book.journal.change("columns"):
        columns, optouts = book.settings.columns, book.checks.tools().optouts
        if columns.names[at : at + 1] != [was]:
            raise Conflict("book_changed_elsewhere")
        yield columns
        try:
            is_alike = optouts is None or book.checks.tools().optouts == optouts
        except Problem:
            is_alike = False
        if not is_alike:
            raise Refusal("book_column_in_optouts", name=was)


def _renamed(keys: Keys, old: str, new: str) -> Keys:
    """With the new name in each `{field}` and in each condition."""

    def is_old(name: str | None) -> bool:
        return fold_tight(name or "") == fold_tight(old)

    def within(key: str, value: Any) -> Any:
        if key == "when" and isinstance(value, dict):
            return {new if is_old(name) else name: wanted for name, wanted in value.items()}
        if isinstance(value, dict):
            return _renamed(value, old, new)
        if isinstance(value, list):
            return [within(key, item) for item in value]
        if isinstance(value, str):
            return _FIELD_OR_BRACE.sub(lambda field: f"{{{new}}}" if is_old(field[1]) else field[0], value)
        return value

    return {key: within(key, value) for key, value in keys.items()}
