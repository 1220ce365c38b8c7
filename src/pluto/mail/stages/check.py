"""For each block: analyse the addresses, lay the pieces out, and leave fragments, lines and keys."""

from array import array
from collections.abc import Iterable
from itertools import accumulate, islice, repeat
from operator import add, itemgetter

from msgspec import Raw, msgpack
from xxhash import xxh3_64_intdigest

from pluto.address import Address, lot_key
from pluto.findings import Finding, Level, entry_of
from pluto.mail import samples
from pluto.mail.job import MailJob, analyzer, composer, list_names, press, row_setter
from pluto.mail.lists import Recipient
from pluto.mail.postage.presort import sort_key
from pluto.mail.records import Joint, Keys, Lines, Row, Setup
from pluto.mail.review import Corrections, as_corrected, fingerprint, with_joint
from pluto.mail.row import judge
from pluto.mail.selection.optouts import RowKeys
from pluto.mail.selection.stop_lists import StopSheet
from pluto.mail.slippage import written_code
from pluto.mail.stages.split import OPTOUT_PART
from pluto.pipeline import load, save
from pluto.results import Tally
from pluto.tables import csv_lines

BATCH = 100  # each step runs over this many rows at a time, which then stay in the processor's cache


def check(job: MailJob, part: str) -> None:
    rows = map(msgpack.Decoder(Row).decode, load(job.work, f"rows/{part}", list[Raw]))
    if part.startswith(OPTOUT_PART):
        _check_optouts(job, part, rows)
        return
    batch = list(islice(rows, BATCH))
    block = _Block(job, list_names(job).number_of(batch[0][0]))
    while batch:
        block.check(batch)
        batch = list(islice(rows, BATCH))
    block.save(part)


class _Block:
    """The results of checking one block of rows."""

    def __init__(self, job: MailJob, list_number: int) -> None:
        self.job, self.setup = job, load(job.work, "setup", Setup)
        self.mapping, self.others = self.setup.mappings[list_number], self.setup.others[list_number]
        self.setter, self.corrections = row_setter(job, self.mapping), Corrections(job)
        self.rows, self.lots, self.codes, self.lengths = array("I"), array("Q"), array("I"), array("I")
        self.statuses, self.fingerprint = bytearray(), 0
        self.rooms: dict[int, tuple[str, str]] = {}
        self.extremes = samples.Extremes(job)
        self.fragments: list[bytes] = []  # each batch's, joined
        self.lines: list[bytes] = []
        self.stop_keys = RowKeys(self.setup.stop_columns, self.mapping.header)
        self.optout_keys: list[list[int]] = []
        self.joint: dict[int, Joint] = {}
        self.findings: list[tuple[int, Finding]] = []
        self.replaced_codes: list[tuple[int, int]] = []
        self.doubtful: list[int] = []
        self.failing = 0

    def check(self, rows: list[Row]) -> None:
        """Take the next rows through every step."""
        ticket, start = self.job.ticket, len(self.rows)
        numbers, table = [row for row, _ in rows], [cells for _, cells in rows]
        self.rows.fromlist(numbers)
        self.statuses += bytes(len(rows))
        self.fingerprint ^= fingerprint(rows)
        recipients, addresses = self.setter.read(table)
        printed_cells = self._correct(start, table, recipients, addresses)
        addressees = self.setter.addressees(printed_cells, recipients, addresses)
        pieces = list(map(composer(self.job).compose, addressees))
        earlier = len(self.findings)
        for index, (who, where, piece) in enumerate(zip(recipients, addresses, pieces, strict=True), start):
            if who.joint:
                self.joint[index] = who.joint
            if who.findings or where.findings or piece.findings:
                self._judge(index, who, where, piece.findings)

        self.lines += self._lines(table, recipients, addresses)
        for index, address in enumerate(addresses, start):
            lot, beyond = lot_key(address)
            self.lots.append(xxh3_64_intdigest(lot.encode()))
            if beyond or address.building != address.line2:
                self.rooms[index] = beyond, address.building
        bars = ticket.barcode
        self.codes.fromlist([sort_key(one.postal_code, bars and one.barcode != "") for one in addresses])
        fragment, skipped = press(self.job).fragment, self.statuses[start:]
        self.extremes.offer(start, skipped, addressees, pieces, self.findings[earlier:])
        with_pdf = ticket.pdf
        fragments = [
            fragment(piece) if with_pdf and not skip else b""
            for piece, skip in zip(pieces, skipped, strict=True)
        ]
        self.lengths.fromlist(list(map(len, fragments)))
        self.fragments.append(b"".join(fragments))

    def _correct(
        self, start: int, table: list[list[str]], recipients: list[Recipient], addresses: list[Address]
    ) -> list[list[str]]:
        """Apply the corrections from review.xlsx, and return the cells that `{column}` fields print.

        An opt-out is matched both before and after its correction.
        """
        mapping, suppressing, printed_cells = self.mapping, self.setup.suppressing, table.copy()
        if suppressing:
            self.optout_keys += map(self.stop_keys, recipients, addresses, table)
        for at, row in enumerate(self.rows[start:] if self.corrections.fixes else ()):
            if row in self.corrections.fixes:
                before = recipients[at]
                recipients[at], addresses[at] = self.corrections.apply(row, recipients[at], addresses[at])
                if recipients[at].joint != before.joint:
                    table[at] = with_joint(table[at], mapping, recipients[at].joint)
                printed_cells[at] = as_corrected(table[at], mapping, before, recipients[at])
                if suppressing:
                    self.optout_keys[start + at] += self.stop_keys(recipients[at], addresses[at], table[at])
        return printed_cells

    def _lines(
        self, table: list[list[str]], recipients: list[Recipient], addresses: list[Address]
    ) -> list[bytes]:
        lines: list[tuple[str, ...]] = [
            (
                to.postal_code, to.line1, to.line2, to.remarks,
                who.company, who.department, who.title, who.name, who.honorific, to.barcode,
            )
            for who, to in zip(recipients, addresses, strict=True)
        ]  # fmt: skip
        if self.others:  # None for another list's column that this one lacks
            columns = [repeat("") if at is None else map(itemgetter(at), table) for at in self.others]
            lines = list(map(add, lines, zip(*columns, strict=False)))
        return csv_lines(lines)

    def _judge(
        self, index: int, recipient: Recipient, address: Address, of_layout: tuple[Finding, ...]
    ) -> None:
        self.statuses[index], findings = judge(recipient, address, of_layout)
        doubtful = failing = False
        for finding in findings:
            topic, level, _ = entry_of(finding.code)
            if level >= Level.WARNING:
                doubtful = True
                failing |= level >= Level.ERROR or (topic == "address" and finding.found != "")
            self.findings.append((index, finding))
        if doubtful:
            self.doubtful.append(index)
            self.failing += failing
            written = written_code(recipient.postal_code)
            if written and written != written_code(address.postal_code):
                self.replaced_codes.append((index, written))

    def save(self, block: str) -> None:
        work, tally = self.job.work, Tally()
        for index, finding in self.findings:
            tally.add(self.rows[index], finding.level, *finding)
        keys = Keys(
            rows=self.rows.tobytes(),
            statuses=bytes(self.statuses),
            lots=self.lots.tobytes(),
            sorted_lots=array("Q", sorted(self.lots)).tobytes(),
            rooms=self.rooms,
            codes=self.codes.tobytes(),
            starts=self._save_fragments(block).tobytes(),
            lengths=self.lengths.tobytes(),
            replaced_codes=self.replaced_codes,
            doubtful=self.doubtful,
            failing=self.failing,
            fingerprint=self.fingerprint,
            tally=tally,
            samples=self.extremes.samples(self.rows),
            glyphs=sorted(composer(self.job).lettering.main.chain.given),
        )
        save(work, f"keys/{block}", keys)
        save(work, f"lines/{block}", Lines.of(self.rows, self.lines, self.joint, self.findings))
        if self.setup.suppressing:
            save(work, f"optout-keys/{block}", self.optout_keys)

    def _save_fragments(self, block: str) -> "array[int]":
        """Stores them near their final order, so that a PDF needs one short range of each block."""
        starts = array("Q", accumulate(self.lengths[:-1], initial=0))
        with self.job.work.create(f"fragments/{block}") as file:
            if not self.job.ticket.presort:
                file.writelines(self.fragments)
                return starts
            joined, reached = b"".join(self.fragments), 0
            for index in sorted(range(len(starts)), key=self.codes.__getitem__):
                start, starts[index] = starts[index], reached
                reached += file.write(joined[start : start + self.lengths[index]])
        return starts


def _check_optouts(job: MailJob, part: str, rows: Iterable[Row]) -> None:
    _, number, sheet, _ = part.split("-")
    stop_sheet = load(job.work, f"stop-sheets/{number}-{sheet}", StopSheet)
    save(job.work, f"optouts/{part}", stop_sheet.entries(rows, analyzer(job), job.ticket.suppress_by))
