from datetime import datetime, timedelta

import pytest

from pluto.book import Book
from pluto.book.backups import DAYS_KEPT, STAMP, backups_of
from pluto.findings import Problem
from tests.book.conftest import HEADER, TARO, cells, edit


def test_restoring_keeps_the_present_as_a_backup(book_of):
    book = book_of(HEADER, TARO)
    assert book.backups.is_due()
    backup = book.backups.take()
    edit(book, 1, 氏名="架空 次郎")
    revision = book.journal.revision
    assert not book.backups.is_due()

    book.backups.restore(backup)
    assert cells(book, 1)["氏名"] == "架空 太郎"
    assert book.journal.revision > revision
    book.backups.restore(book.backups.all()[0])
    assert cells(book, 1)["氏名"] == "架空 次郎"


def test_a_damaged_backup_is_not_restored(book_of):
    book = book_of(HEADER, TARO)
    backup = book.backups.take()
    backup.path.write_bytes(backup.path.read_bytes()[:9000])

    with pytest.raises(Problem):
        book.backups.restore(backup)
    assert cells(book, 1)["氏名"] == "架空 太郎"


def test_old_backups_thin_out_to_one_a_day(book_of):
    backups = book_of(HEADER, TARO).backups
    backups.folder.mkdir(parents=True)
    (backups.folder / "mine.pluto").touch()
    for step in range(100):
        (backups.folder / f"{datetime(2020, 6, 1) - timedelta(hours=12 * step):{STAMP}}.pluto").touch()
    backups.take()

    assert len({backup.taken.date() for backup in backups.all()}) == DAYS_KEPT
    assert len(backups.all()) < DAYS_KEPT + 10
    assert (backups.folder / "mine.pluto").exists()


def test_a_new_book_does_not_inherit_the_backups_of_one_that_is_gone(shelf):
    first = Book(shelf.create("名簿"))
    first.backups.take()
    first.close()
    first.path.unlink()

    assert backups_of(shelf.create("名簿")) == []
