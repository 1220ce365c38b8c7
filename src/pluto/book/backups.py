"""Dated copies of a book, in a folder beside it."""

from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from pluto.book.database import Database
from pluto.findings import Refusal

FOLDER = "バックアップ"
STAMP = "%Y-%m-%d %H%M%S.%f"
INTERVAL = timedelta(hours=1)
NEWEST_KEPT = 10
DAYS_KEPT = 30  # of the days that have any, the last copy of each


class Backup(NamedTuple):
    taken: datetime
    path: Path


def backups_of(book: Path) -> list[Backup]:
    """The newest first. The book itself may be damaged, or gone."""
    found = []
    for path in (book.parent / FOLDER / book.stem).glob("*.pluto"):
        try:
            found.append(Backup(datetime.strptime(path.stem, STAMP), path))
        except ValueError:
            continue  # the user's own file
    return sorted(found, reverse=True)


class Backups:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.folder = database.path.parent / FOLDER / database.path.stem

    def all(self) -> list[Backup]:
        return backups_of(self._database.path)

    def is_due(self) -> bool:
        """Whether the book has changed since the last copy, and that is not recent."""
        last = max((backup.taken for backup in self.all()), default=datetime.min)
        changed = datetime.fromtimestamp(self._database.path.stat().st_mtime)
        return changed > last and datetime.now() - last > INTERVAL

    def take(self) -> Backup:
        backup = self._copy()
        self._thin_out()
        return backup

    def restore(self, backup: Backup) -> None:
        """Make the book what it was. What it is now becomes a backup, so nothing is lost."""
        source, database = Database(backup.path), self._database
        try:
            if source.value("PRAGMA quick_check(1)") != "ok":
                raise Refusal("book_damaged", name=backup.path.name)
            with database.lock:
                self._copy()
                revision = database.value("SELECT value FROM state WHERE id = 'revision'")
                counters = database.rows("SELECT seq, name FROM sqlite_sequence")
                database.replace_with(source)
                with database.transaction():
                    database.migrate()
                    database.run("UPDATE state SET value = max(value, ?) + 1 WHERE id = 'revision'", revision)
                    database.run_many("UPDATE sqlite_sequence SET seq = max(seq, ?) WHERE name = ?", counters)
        finally:
            source.close()

    def _copy(self) -> Backup:
        now = datetime.now()
        path = self.folder / f"{now.strftime(STAMP)}.pluto"
        self.folder.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        try:
            self._database.copy_to(draft)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        return Backup(now, path)

    def _thin_out(self) -> None:
        backups = self.all()
        last_of_day = {backup.taken.date(): backup for backup in reversed(backups)}
        for backup in set(backups[NEWEST_KEPT:]) - set(sorted(last_of_day.values())[-DAYS_KEPT:]):
            backup.path.unlink(missing_ok=True)
