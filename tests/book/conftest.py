import csv
from datetime import date
from itertools import count

import pytest

from pluto.book import Book, Draft, Shelf

TODAY = date(2026, 12, 1)
HEADER = ["郵便番号", "住所", "氏名"]
TARO = ["154-0023", "東京都世田谷区若林1-2-3", "架空 太郎"]


@pytest.fixture
def listed(tmp_path):
    """Writes rows as a CSV file."""
    numbers = count()

    def write(*rows):
        path = tmp_path / f"list{next(numbers)}.csv"
        with path.open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(rows)
        return path

    return write


@pytest.fixture
def opened():
    """Opens a book, checked, and closes it after the test."""
    books = []

    def open_book(path):
        books.append(Book(path))
        books[-1].checks.refresh()
        return books[-1]

    yield open_book
    for book in books:
        book.close()


@pytest.fixture
def shelf(tmp_path):
    return Shelf(tmp_path / "books")


@pytest.fixture
def book_of(shelf, listed, opened):
    return lambda *rows: opened(shelf.create_from("名簿", Draft(listed(*rows)))[0])


@pytest.fixture
def sample(shelf, opened):
    return opened(shelf.create_sample(TODAY))


def cells(book, person):
    """A person's filled cells, by column."""
    row = zip(book.settings.columns.names, book.people.get(person).cells, strict=True)
    return {name: cell for name, cell in row if cell}


def edit(book, person, **texts):
    names, was = book.settings.columns.names, book.people.get(person).cells
    book.people.edit(person, {names.index(name): text for name, text in texts.items()}, dict(enumerate(was)))
    book.checks.refresh()


def standing(book, person):
    book.checks.refresh()
    return book.search.listed([person])[person].status


def codes(book, person):
    book.checks.refresh()
    return [finding.code for finding in book.review.findings_of(person)]
