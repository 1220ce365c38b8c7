"""Makes single cards in memory, with a job's own code but none of its files."""

from functools import partial
from io import BytesIO
from pathlib import Path

from pluto.address import Analyzer
from pluto.layout import Piece
from pluto.mail.lists import Mapping
from pluto.mail.picture_files import on_disk
from pluto.mail.row import RowSetter
from pluto.mail.ticket import Ticket
from pluto.pdf import Item, Press
from pluto.pdf.pictures import Library


class CardMaker:
    """A ticket's fonts, pictures and postal data, loaded once. It is for one thread at a time.

    `folder` is the ticket's, in which cells may name pictures. Raises `UsageError` or `Refusal` for a bad design.
    """

    def __init__(self, ticket: Ticket, folder: Path | None = None, library: Library | None = None) -> None:
        self._ticket, self.analyzer = ticket, Analyzer(ticket)
        self._press = Press(ticket.design(), partial(on_disk, folder), library)
        self.composer = self._press.composer

    def row_setter(self, mapping: Mapping) -> RowSetter:
        return RowSetter(mapping, self._ticket, self.analyzer, self.composer)

    def pdf(self, piece: Piece, *, alone: bool = False, frames: bool = False) -> bytes:
        """What a job of this one row prints, with its back if it has one.

        `alone` gives the piece a page of its own size, without the printer's offsets. `frames` draws the stock in.
        """
        press, out = self._press.alone if alone else self._press, BytesIO()
        press.write(out, [Item(press.fragment(piece), 1)], frames=frames, sides=self.composer.design.sides)
        return out.getvalue()
