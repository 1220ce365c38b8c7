"""For each block: analyse the addresses, lay the pieces out, and leave fragments, lines and keys."""

import gc
from array import array
from itertools import accumulate
from pathlib import Path

from xxhash import xxh3_64_intdigest

from pluto.address import address_key
from pluto.findings import Finding, Level, catalogue
from pluto.layout import Addressee
from pluto.mail import optouts, samples
from pluto.mail.job import MailJob, analyzer, composer, press
from pluto.mail.lists import ListOptions, Mapping, recipient_reader
from pluto.mail.presort import sort_key
from pluto.mail.records import Keys, Lines, Person, Rows, Setup, Status
from pluto.mail.review import Corrections, fingerprint, with_joint
from pluto.mail.slippage import written_code
from pluto.mail.stages.split import OPTOUT_PART
from pluto.pipeline import load, save
from pluto.results import Tally
from pluto.tables import csv_line


def check(job: MailJob, part: str) -> None:
    # A block makes many small objects and no cycles: collecting among them costs a tenth of its time.
    collecting = gc.isenabled()
    gc.disable()
    try:
        rows: Rows = load(job.work, f"rows/{part}", Rows)
        if part.startswith(OPTOUT_PART):
            _check_optouts(job, part, rows)
        else:
            block = _Block(job, rows)
            block.check_rows()
            block.save(part)
    finally:
        if collecting:
            gc.enable()


class _Block:
    """Each list has one item for each row, unless its items start with a row's index."""

    def __init__(self, job: MailJob, rows: Rows) -> None:
        self.job, self.rows = job, rows
        self.setup = load(job.work, "setup", Setup)
        self.statuses = bytearray(len(rows))
        self.addressees: list[Addressee] = []
        self.sizes: list[float] = []
        self.fragments: list[bytes] = []
        self.lines: list[str] = []
        self.people: list[Person] = []
        self.optout_keys: list[list[int]] = []
        self.findings: list[tuple[int, Finding]] = []
        self.replaced_codes: list[tuple[int, int]] = []
        self.doubtful: list[int] = []
        self.failing = 0

    def check_rows(self) -> None:
        job, setup = self.job, self.setup
        read, analyze = recipient_reader(setup.mapping, job.ticket), analyzer(job).analyze_lines
        compose, fragment = composer(job).compose, press(job).fragment
        corrections = Corrections(job)
        others, width, barcoded = setup.mapping.others, len(setup.mapping.header), job.ticket.barcode
        earlier_remarks = setup.mapping.remarks

        for index, (row, cells) in enumerate(self.rows):
            recipient = read(cells)
            address = analyze(recipient.address, recipient.postal_code)
            if len(cells) < width:
                cells = cells + [""] * (width - len(cells))
            if earlier_remarks >= 0:  # the list is a cleaned.csv
                address = address._replace(remarks=f"{cells[earlier_remarks]} {address.remarks}".strip())
            if setup.suppressing:
                self.optout_keys.append(optouts.row_keys(recipient, address))
            if row in corrections.fixes:
                joint = recipient.joint
                recipient, address = corrections.apply(row, recipient, address)
                if recipient.joint != joint:
                    cells = with_joint(cells, setup.mapping, recipient.joint)
                if setup.suppressing:
                    self.optout_keys[-1] += optouts.row_keys(recipient, address)

            given_code, _, company, department, title, name, honorific, joint, excluded, findings = recipient
            code, line1, line2, barcode = address.postal_code, address.line1, address.line2, address.barcode
            addressee = Addressee(
                code, line1, line2, address.lot_start, company, department, title, name, honorific, joint, barcode,
                tuple([cells[column] for column in setup.fields]) if setup.fields else (),
            )  # fmt: skip
            piece = compose(addressee)
            findings += address.findings + piece.findings
            if findings or excluded:
                self._judge(index, findings, excluded)
                if (written := written_code(given_code)) and written != written_code(code):
                    self.replaced_codes.append((index, written))

            fixed = [
                code,
                line1,
                line2,
                address.remarks,
                company,
                department,
                title,
                name,
                honorific,
                barcode,
            ]
            self.lines.append(csv_line(fixed + [cells[column] for column in others] if others else fixed))
            self.people.append((address_key(address), company, department, name, joint))
            self.addressees.append(addressee)
            self.sizes.append(piece.smallest)
            self.fragments.append(fragment(piece) if job.ticket.pdf and not self.statuses[index] else b"")
        self.codes = array(
            "I", [sort_key(a.postal_code, barcoded and a.barcode != "") for a in self.addressees]
        )

    def _judge(self, index: int, findings: tuple[Finding, ...], excluded: bool) -> None:
        if excluded:
            # The list itself leaves the row out, so its faults need nobody's time.
            findings = tuple(finding for finding in findings if finding.level < Level.WARNING)
            self.statuses[index] = Status.EXCLUDED
        worst, failing = Level.INFO, False
        for finding in findings:
            self.findings.append((index, finding))
            entry = catalogue()[finding.code]
            worst = max(worst, entry.level)
            failing |= entry.topic == "address" and entry.level >= Level.WARNING and bool(finding.found)
        if worst >= Level.WARNING:
            self.doubtful.append(index)
        if worst >= Level.ERROR:
            self.statuses[index] = Status.HELD
        self.failing += failing or worst >= Level.ERROR

    def save(self, block: str) -> None:
        work, numbers = self.job.work, [row for row, _ in self.rows]
        tally = Tally()
        for index, finding in self.findings:
            tally.add(numbers[index], finding.level, *finding)
        places = array("Q", [xxh3_64_intdigest(person[0].encode()) for person in self.people])
        extremes = samples.extremes(
            self.job, numbers, self.statuses, self.addressees, self.sizes, self.findings
        )
        keys = Keys(
            rows=array("I", numbers).tobytes(),
            statuses=bytes(self.statuses),
            places=places.tobytes(),
            sorted_places=array("Q", sorted(places)).tobytes(),
            codes=self.codes.tobytes(),
            starts=self._save_fragments(block).tobytes(),
            lengths=array("I", map(len, self.fragments)).tobytes(),
            replaced_codes=self.replaced_codes,
            doubtful=self.doubtful,
            failing=self.failing,
            fingerprint=fingerprint(self.rows),
            tally=tally,
            samples=extremes,
        )
        save(work, f"keys/{block}", keys)
        joint = {index: person[-1] for index, person in enumerate(self.people) if person[-1]}
        save(work, f"lines/{block}", Lines(numbers, self.lines, joint, self.findings))
        save(work, f"people/{block}", self.people)
        if self.setup.suppressing:
            save(work, f"optout-keys/{block}", self.optout_keys)

    def _save_fragments(self, block: str) -> "array[int]":
        """Stores them near their final order, so that a PDF needs one short range of each block."""
        order: list[int] | range = range(len(self.fragments))
        if self.job.ticket.presort:
            order = sorted(order, key=self.codes.__getitem__)
        ordered = [self.fragments[index] for index in order]
        with self.job.work.create(f"fragments/{block}") as file:
            file.write(b"".join(ordered))
        starts = array("Q", bytes(8 * len(ordered)))
        for index, start in zip(order, accumulate(map(len, ordered), initial=0), strict=False):
            starts[index] = start
        return starts


def _check_optouts(job: MailJob, part: str, rows: Rows) -> None:
    number = int(part.split("-")[1])
    name = Path(job.ticket.suppress[number]).name.encode(errors="replace").decode()
    read = recipient_reader(load(job.work, f"mappings/{number}", Mapping), ListOptions.model_validate({}))
    entries = optouts.OptOuts()
    for row, cells in rows:
        entry = read(cells)
        entries.enter(
            name, row, entry, analyzer(job).analyze_lines(entry.address, entry.postal_code), job.ticket
        )
    save(job.work, f"optouts/{part}", entries)
