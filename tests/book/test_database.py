import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from pluto.book import Book, database
from pluto.findings import Problem
from tests.book.conftest import HEADER, TARO, cells, edit

WRITER = """
import itertools, pathlib, sys
from pluto.book import Book
book = Book(pathlib.Path(sys.argv[1]))
for number in itertools.count():
    book.people.fill([1, 2], 2, str(number))
    print(number, flush=True)
"""


def refusal(path):
    with pytest.raises(Problem) as raised:
        Book(path)
    return raised.value.code


def test_what_was_saved_survives_a_kill(book_of):
    book = book_of(HEADER, TARO, TARO)
    with subprocess.Popen([sys.executable, "-c", WRITER, book.path], stdout=subprocess.PIPE) as writer:
        saved = [int(writer.stdout.readline()) for _ in range(20)][-1]
        writer.kill()

    assert int(cells(book, 1)["氏名"]) == int(cells(book, 2)["氏名"]) >= saved
    assert book.database.value("PRAGMA integrity_check") == "ok"


def test_a_full_disk_refuses_the_change_and_keeps_the_rest(book_of):
    book = book_of(HEADER, TARO)
    edit(book, 1, 氏名="架空 次郎")
    book.database.run("PRAGMA max_page_count = 1")

    with pytest.raises(Problem, match="disk is full"):
        edit(book, 1, メモ="長" * 30_000)
    assert cells(book, 1) == dict(zip(HEADER, [*TARO[:2], "架空 次郎"], strict=True))
    book.database.run("PRAGMA max_page_count = 100000")
    edit(book, 1, メモ="長" * 30_000)
    assert len(cells(book, 1)["メモ"]) == 30_000


@pytest.mark.parametrize(
    ("sql", "code"),
    [
        ("PRAGMA user_version = 99", "book_too_new"),
        ("PRAGMA application_id = 1", "book_foreign"),
        ("CREATE TRIGGER t AFTER INSERT ON ticks BEGIN DELETE FROM people; END", "book_foreign"),
    ],
)
def test_a_file_that_is_not_our_book_is_refused_untouched(shelf, sql, code):
    path = shelf.create("名簿")
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(sql)
    before = path.read_bytes()

    assert refusal(path) == code
    assert path.read_bytes() == before


def test_a_cut_or_missing_file_is_refused(shelf):
    path = shelf.create("名簿")
    path.write_bytes(path.read_bytes()[:5000])

    assert refusal(path) == "book_damaged"
    assert refusal(path.with_stem("none")) == "book_missing"


def test_an_older_format_is_backed_up_and_migrated_wholly_or_not_at_all(
    book_of, tmp_path, monkeypatch, opened
):
    book, later = book_of(HEADER, TARO), tmp_path / "later.sql"
    monkeypatch.setattr(database, "MIGRATIONS", [*database.MIGRATIONS, later])
    later.write_text("CREATE TABLE later (a);\nDROP TABLE absent;\n")
    refusal(book.path)
    assert book.database.format == len(database.MIGRATIONS) - 1

    later.write_text("CREATE TABLE later (a);\n")
    assert cells(opened(book.path), 1)["氏名"] == "架空 太郎"
    assert book.database.format == len(database.MIGRATIONS)
    assert book.backups.all()
