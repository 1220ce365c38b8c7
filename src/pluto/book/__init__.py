"""An address book in one SQLite file: people, designs and history. It knows nothing of the web."""

from pluto.book.book import Book
from pluto.book.database import Conflict
from pluto.book.draft import Draft
from pluto.book.people import Entry
from pluto.book.search import Query
from pluto.book.shelf import Shelf

__all__ = ["Book", "Conflict", "Draft", "Entry", "Query", "Shelf"]
