"""An open address book, with all its parts."""

import tempfile
from collections.abc import Callable
from pathlib import Path

from pluto.book.backups import Backups
from pluto.book.checking import Checks
from pluto.book.database import Database
from pluto.book.designs import Designs, Presets
from pluto.book.draft import Draft
from pluto.book.files import Files
from pluto.book.history import History
from pluto.book.importing import Imported, import_list
from pluto.book.keys import PRINTER_KEYS, sender_keys
from pluto.book.people import People
from pluto.book.review import Review
from pluto.book.search import Search
from pluto.book.settings import Settings
from pluto.book.tickets import Tickets
from pluto.book.undo import Journal
from pluto.findings import Finding


class Book:
    """Every change is on the disk when its call returns, and is one step of `journal`. Threads can share a book.

    After a change, `checks.refresh()` brings `search` and `review` up to date.
    """

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path
        self.database = database = Database(path, create=create)
        self.backups = Backups(database)
        try:
            if database.is_outdated:
                if not create:
                    self.backups.take()
                database.migrate()
        except BaseException:
            database.close()
            raise
        self._scratch = tempfile.TemporaryDirectory(prefix="pluto-book-", ignore_cleanup_errors=True)
        self.journal = journal = Journal(database)
        self.settings = settings = Settings(database, journal)
        self.people = people = People(database, journal, settings)
        self.history = History(database, journal)
        self.designs = designs = Designs(database, journal, settings)
        self.senders = Presets(database, journal, "senders", sender_keys())
        self.printers = Presets(database, journal, "printers", PRINTER_KEYS)
        self.files, self.optouts = Files(database, journal, "files"), Files(database, journal, "optouts")
        self.tickets = Tickets(
            journal, settings, designs, self.printers, self.files, Path(self._scratch.name)
        )
        self.checks = Checks(
            database, journal, settings, people, designs, self.tickets, self.files, self.optouts
        )
        self.search = Search(database, settings)
        self.review = Review(database, journal, settings, people, self.history, self.checks)

    @property
    def name(self) -> str:
        return self.path.stem

    def add_list(
        self, draft: Draft, progress: Callable[[int], None] = lambda rows: None, *, undoable: bool = True
    ) -> Imported:
        return import_list(draft, self.journal, self.settings, self.people, progress, undoable=undoable)

    def add_optouts(self, name: str, content: bytes) -> list[Finding]:
        """Keep a list of people who must get no mail, and return the warnings about it."""
        _, findings = self.checks.read_optouts(name, content, self.checks.tools().engine)
        self.optouts.add(name, content)
        return findings

    def close(self) -> None:
        self.database.close()
        self._scratch.cleanup()
