"""Takes one of a book's people through the engine, as a job would take their row."""

from typing import NamedTuple

from msgspec.structs import replace

from pluto.address import Address, Analyzer
from pluto.book.columns import WORDS, Columns
from pluto.book.database import to_json
from pluto.book.keys import Keys
from pluto.book.people import Entry
from pluto.findings import Finding
from pluto.layout import Addressee, Composer
from pluto.mail import Ticket
from pluto.mail.lists import Recipient, as_printed, map_columns, recipient_reader


class Outcome(NamedTuple):
    recipient: Recipient
    address: Address
    findings: tuple[Finding, ...]


def job_header(columns: Columns) -> list[str]:
    return [*columns.names, WORDS["number"], WORDS["adjustment"]]


def job_row(entry: Entry, adjustment: Keys | None) -> list[str]:
    return [*entry.cells, str(entry.id), to_json(adjustment) if adjustment else ""]


class Engine:
    """Raises a `Problem` for a design that cannot work."""

    def __init__(self, ticket: Ticket, columns: Columns) -> None:
        self.ticket, self.header = ticket, job_header(columns)
        self._read = recipient_reader(map_columns(self.header, (), ticket)[0], ticket)
        self.analyzer, self.composer = Analyzer(ticket), Composer(ticket)

    def check(self, entry: Entry, adjustment: Keys | None = None) -> Outcome:
        recipient = self._read(job_row(entry, adjustment))
        to = self.analyzer.analyze_lines(recipient.address, recipient.postal_code)
        who = as_printed(recipient) if recipient.findings else recipient
        piece = self.composer.compose(
            Addressee(to.postal_code, to.line1, to.line2, to.lot_start, *who.words, who.joint, to.barcode)
        )
        findings = recipient.findings + to.findings + piece.findings
        if entry.off or entry.notes:
            recipient = replace(recipient, excluded=entry.off, findings=(*entry.notes, *recipient.findings))
        return Outcome(recipient, to, findings)
