"""The folder that holds a user's books: lists them, and makes new ones."""

import os
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime
from itertools import count
from pathlib import Path
from typing import NamedTuple

from pluto.book import backups
from pluto.book.book import Book
from pluto.book.columns import Columns
from pluto.book.database import Database
from pluto.book.draft import Draft
from pluto.book.files import RUNS_FOLDER, safe_name
from pluto.book.history import greeting_year
from pluto.book.importing import Imported
from pluto.findings import Lang, Problem, phrase

SUFFIX = ".pluto"
SAMPLE = Path(__file__).with_name("sample.csv")
SAMPLE_SENDER = {
    "sender_postal_code": "100-0005",
    "sender_address": "東京都千代田区丸の内1-2-3",
    "sender_name": "見本 一郎",
}
FIRST_DESIGN = {"paper": "nenga"}
_SQLITE = b"SQLite format 3\0"


class Spine(NamedTuple):
    """A book as it is listed. `people` is None if it cannot be read."""

    path: Path
    changed: datetime
    people: int | None


def is_book(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_SQLITE)) == _SQLITE


def spine_of(path: Path) -> Spine:
    people = None
    try:
        database = Database(path)
        try:
            people = database.value("SELECT count(*) FROM people")
        finally:
            database.close()
    except Problem:
        pass  # opening it says why
    return Spine(path, datetime.fromtimestamp(path.stat().st_mtime), people)


def _is_free(path: Path) -> bool:
    """A book that was moved or deleted leaves its backups and print runs, which must not pass for another's."""
    left = (path.parent / folder / path.stem for folder in (backups.FOLDER, RUNS_FOLDER))
    return not any(one.exists() for one in (path, *left))


class Shelf:
    """A new book appears only when it is whole, and never replaces another."""

    def __init__(self, folder: Path, lang: Lang = "ja") -> None:
        self.folder, self.lang = folder, lang

    def paths(self) -> list[Path]:
        return [
            path
            for path in self.folder.glob(f"*{SUFFIX}")
            if path.is_file() and not path.name.startswith(".")
        ]

    def create(self, name: str) -> Path:
        with self._new(name) as (book, path):
            self._furnish(book)
        return path

    def create_from(
        self, name: str, draft: Draft, progress: Callable[[int], None] = lambda rows: None
    ) -> tuple[Path, Imported]:
        with self._new(name) as (book, path):
            imported = book.add_list(draft, progress, undoable=False)
            self._furnish(book)
        return path, imported

    def create_sample(self, today: date) -> Path:
        """Made-up people, some with the faults of real lists, and last year's history."""
        with self._new(phrase("book.sample", self.lang)) as (book, path), book.journal.change(None):
            ids, year = book.add_list(Draft(SAMPLE)).added, greeting_year(today)
            self._furnish(book)
            book.designs.update(book.designs.current().id, SAMPLE_SENDER)
            book.history.mark(ids[:18], year - 1, "sent")
            book.history.mark(ids[:9] + ids[12:21], year - 1, "received")
            book.history.mark(ids[4:5], year, "mourning")
        return path

    def adopt(self, name: str, source: Path) -> Path:
        """A copy of a book from elsewhere."""
        Database(source).close()
        with self._place(name) as (draft, path):
            shutil.copyfile(source, draft)
        return path

    def _furnish(self, book: Book) -> None:
        with book.journal.change(None):
            book.settings.set_columns(book.settings.columns or Columns())
            book.designs.add(phrase("book.first_design", self.lang), FIRST_DESIGN)

    @contextmanager
    def _new(self, name: str) -> Iterator[tuple[Book, Path]]:
        with self._place(name) as (draft, path):
            book = Book(draft, create=True)
            try:
                yield book, path
            finally:
                book.close()

    @contextmanager
    def _place(self, name: str) -> Iterator[tuple[Path, Path]]:
        """A hidden file to fill, and the name that it then gets."""
        self.folder.mkdir(parents=True, exist_ok=True)
        stem = safe_name(name.replace("/", "_").replace("\\", "_") + SUFFIX).removesuffix(SUFFIX)
        names = (f"{stem}{f' ({number})' if number > 1 else ''}{SUFFIX}" for number in count(1))
        path = next(path for path in map(self.folder.joinpath, names) if _is_free(path))
        draft = self.folder / f".{os.urandom(8).hex()}.part"
        try:
            yield draft, path
            path.touch(exist_ok=False)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
