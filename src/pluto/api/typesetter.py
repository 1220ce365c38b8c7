"""`pluto.Typesetter` and its `Card`."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, Literal, cast

from pluto.address import Address
from pluto.api.job import ticket_from
from pluto.api.rows import as_mapping, cell_text
from pluto.findings import Finding, Level, Problem, Refusal, UsageError
from pluto.mail import Ticket
from pluto.mail.cards import CardMaker
from pluto.mail.lists import map_columns
from pluto.mail.lists.columns.overrides import field_named
from pluto.mail.lists.listing import PRINTED_CELL_CHARACTERS
from pluto.mail.row import Status
from pluto.mail.selection import OptOuts, read_stop_list
from pluto.pdf import png_of
from pluto.tables import limits

_DPI = (10, 1200)


@dataclass(frozen=True)
class Card:
    """One row, checked and set. `pdf` has the front and then any back; it is None unless the status is `printed`."""

    status: Literal["printed", "held", "excluded"]
    findings: tuple[Finding, ...]
    address: Address
    pdf: bytes | None = field(default=None, repr=False)

    def png(self, dpi: float = 150, page: int = 1) -> bytes | None:
        """A picture of the front, or as page 2 of the back. None where `pdf` is."""
        if not _DPI[0] <= dpi <= _DPI[1]:
            raise UsageError("option_invalid", key="dpi", value=dpi, cause=f"{_DPI[0]} <= dpi <= {_DPI[1]}")
        return png_of(self.pdf, page - 1, dpi=dpi) if self.pdf else None


class Typesetter:
    """Makes one card at a time, with no file and no process. One typesetter can be shared between threads.

    `options` are the ticket's keys, and `ticket` for a ticket file. Wrong ones raise `UsageError`.
    """

    def __init__(self, **options: Any) -> None:
        self._ticket, files = ticket_from(Ticket, options)
        self._lock = threading.Lock()
        self._stop_lists = lru_cache(8)(self._read_stop_lists)
        for key in self._ticket.column:
            field_named(key)
        try:
            self._maker = CardMaker(self._ticket, files[0].absolute().parent if files else None)
            for path in self._ticket.suppress:
                path.open("rb").close()
        except Refusal as refusal:
            raise UsageError(refusal.code, **refusal.values) from None
        except OSError as error:
            raise UsageError("input_unreadable", file=error.filename, cause=error.strerror) from None

    def render(self, row: Mapping[str, object]) -> Card:
        """The card for one row, whose keys are a list's headers. A bad row gives a held card, not an error."""
        row = as_mapping(row) or {}
        header, cells = [str(key).strip() for key in row], list(map(cell_text, row.values()))
        if len(cells) > limits.COLUMNS or max(map(len, cells), default=0) > limits.CELL_CHARACTERS:
            return _held("row_too_large")
        with self._lock:
            try:
                mapping, of_columns = map_columns(header, [cells], self._ticket)
            except Problem:
                return _held("row_columns_unclear", ", ".join(header))
            if any(len(cells[at]) > PRINTED_CELL_CHARACTERS for at in mapping.printed_columns()):
                return _held("row_too_large")
            recipient, address, piece, status, findings = self._maker.row_setter(mapping).set(cells)
            for entries in self._stop_lists(tuple(header)):
                if stopped := entries.match(recipient, address, dict(zip(header, cells, strict=True))):
                    findings.append(stopped)
                    status = Status.EXCLUDED if stopped.level < Level.WARNING else status
            try:
                pdf = self._maker.pdf(piece) if status == Status.PRINTED else None
            except Refusal as refusal:  # a picture has gone or been spoilt since it was first measured
                findings.append(Finding("picture_unusable", str(refusal.values.get("name", ""))))
                pdf, status = None, Status.HELD
        findings += [
            one for one in (*of_columns, *self._maker.composer.findings) if one.level >= Level.WARNING
        ]
        return Card(cast(Any, str(status)), tuple(findings), address, pdf)

    def _read_stop_lists(self, header: tuple[str, ...]) -> list[OptOuts]:
        """A stop list may name people by any column, so it is read for each header."""
        try:
            return [
                read_stop_list(path, header, self._maker.analyzer, self._ticket.suppress_by)[0]
                for path in self._ticket.suppress
            ]
        except Refusal as refusal:
            raise UsageError(refusal.code, **refusal.values) from None


def _held(code: str, found: str = "") -> Card:
    return Card("held", (Finding(code, found[:200]),), Address())
