"""Takes one of a book's people through the engine, as a job would take their row."""

import threading
from functools import lru_cache, partial
from pathlib import Path

from msgspec.structs import replace

from pluto.book.columns import ADDRESS, JOB_COLUMNS, Columns
from pluto.book.database import to_json
from pluto.book.keys import Keys
from pluto.book.people import Entry
from pluto.layout import Piece
from pluto.mail import Ticket
from pluto.mail.cards import CardMaker
from pluto.mail.lists import map_columns
from pluto.mail.picture_files import on_disk
from pluto.mail.row import SetRow
from pluto.pdf.pictures import Library

CARD_PIXELS = 960  # along a card's longer side: sharp at the screen densities that offices have


def job_header(columns: Columns) -> list[str]:
    return [*columns.names, *JOB_COLUMNS]


def job_row(columns: Columns, entry: Entry, adjustment: Keys | None) -> list[str]:
    vouched = "○" if entry.seen and vouching_key(columns, entry) in entry.seen else ""
    return [*entry.cells, str(entry.id), vouched, to_json(adjustment) if adjustment else ""]


def vouching_key(columns: Columns, entry: Entry) -> str:
    """Stands in `seen` while the user wants this very address printed as it is written."""
    return f"as_written:{columns.text(entry.cells, 'postal_code', *ADDRESS)}"


@lru_cache(1)
def _pictures_in(folder: Path) -> Library:
    """A book's files get a new folder whenever one changes, so what was read from a folder stays true."""
    return Library(partial(on_disk, folder), pixels=CARD_PIXELS)


class Engine:
    """One design, loaded. Threads can share it. Raises a `Problem` for a design that cannot work."""

    def __init__(self, ticket: Ticket, folder: Path, columns: Columns) -> None:
        self.ticket, self.folder, self.columns, self.header = ticket, folder, columns, job_header(columns)
        self._maker, self._lock = CardMaker(ticket, folder, _pictures_in(folder)), threading.Lock()
        self.analyzer, self.composer = self._maker.analyzer, self._maker.composer
        self._setter = self._maker.row_setter(map_columns(self.header, (), ticket)[0])
        self._setter.require_columns()

    def check(self, entry: Entry, adjustment: Keys | None = None) -> SetRow:
        """The status is the cells' own: someone who is switched off still has a card to look at."""
        return self.check_all([entry], {entry.id: adjustment} if adjustment else {})[0]

    def check_all(self, entries: list[Entry], adjustments: dict[int, Keys]) -> list[SetRow]:
        table = [job_row(self.columns, entry, adjustments.get(entry.id)) for entry in entries]
        with self._lock:
            rows = self._setter.set_all(table)
        for at, entry in enumerate(entries):
            if entry.off or entry.notes:
                who = rows[at].recipient
                who = replace(who, excluded=entry.off, findings=(*entry.notes, *who.findings))
                rows[at] = rows[at]._replace(recipient=who)
        return rows

    def pdf(self, piece: Piece) -> bytes:
        """For a screen: the piece on a page of its own size, and then its back if it has one."""
        with self._lock:
            return self._maker.pdf(piece, alone=True)
