"""Applies a reviewer's fixes to the rows of the original list."""

from functools import cached_property
from itertools import zip_longest

from msgspec.structs import replace

from pluto.address import Address, Analyzer
from pluto.findings import Finding, Level
from pluto.mail.job import MailJob, analyzer, local_ticket
from pluto.mail.lists import Mapping, Recipient, make_recipient
from pluto.mail.lists.fields import ADDRESS_PARTS
from pluto.mail.records import Joint
from pluto.mail.review.sheet import BETWEEN_NAMES, Cells, Fix
from pluto.pipeline import load

DATE_FOR_LOT = "lot_is_date"
# What these leave in a cell is nobody's name or address, so only an edit releases the row.
NEVER_ACCEPTED = (DATE_FOR_LOT, "row_shifted", "cell_error", "ditto_mark")
BEYOND_THE_SHEET = ("print_flag_unclear", "print_flag_blank")  # no edit of the sheet's columns settles these


class Corrections:
    def __init__(self, job: MailJob) -> None:
        self._job = job
        self.fixes = load(job.work, "fixes", dict[int, Fix])

    def apply(self, row: int, recipient: Recipient, address: Address) -> tuple[Recipient, Address]:
        """The row as corrected. It is checked afresh, so a fix can itself be held."""
        fix, remarks = self.fixes[row], address.remarks
        if recipient.excluded:
            return recipient, address
        before = _in_a_line(recipient, address)
        cells = fix.cells or (_with_lot_restored(recipient, address) if fix.accepted else None)
        if cells:
            kept = [finding for finding in recipient.findings if _is_beyond_the_sheet(finding)]
            if recipient.name and not (recipient.honorific or cells.honorific):
                cells = cells._replace(honorific="none")
            recipient = self._recipient(cells)
            checker = self._unrepairing if fix.accepted and fix.code_typed else analyzer(self._job)
            address = checker.analyze_lines(recipient.address, recipient.postal_code)
            address = replace(
                address, remarks=" ".join(filter(None, dict.fromkeys((remarks, address.remarks))))
            )
            corrected = Finding("corrected", before, _in_a_line(recipient, address))
            recipient = replace(recipient, findings=(corrected, *kept, *recipient.findings))
        if fix.accepted and address.line1 and (recipient.name or recipient.company or recipient.department):
            # Nobody has seen the warnings of an edited row yet.
            seen = Level.ERROR if cells else Level.WARNING
            recipient = replace(recipient, findings=_accept(recipient.findings, seen))
            address = replace(address, findings=_accept(address.findings, seen))
        if fix.declined and all(one.level < Level.ERROR for one in recipient.findings + address.findings):
            recipient = replace(recipient, excluded=True, findings=(Finding("declined"), *recipient.findings))
        return recipient, address

    def _recipient(self, cells: Cells) -> Recipient:
        names, honorifics = (text.replace("／", BETWEEN_NAMES).split(BETWEEN_NAMES) for text in cells[-2:])
        joint = tuple(pair for pair in zip_longest(names, honorifics, fillvalue="") if pair[0].strip())
        return make_recipient(
            cells.postal_code, (cells.line1, cells.line2), cells.company, cells.department, cells.title,
            cells.name, cells.honorific, joint, self._job.ticket,
        )  # fmt: skip

    @cached_property
    def _unrepairing(self) -> Analyzer:
        return Analyzer(local_ticket(self._job).model_copy(update={"repair": "suggest"}))


def _is_beyond_the_sheet(finding: Finding) -> bool:
    """A note in another column, unlike one in a name, is shown with its header."""
    return finding.code in BEYOND_THE_SHEET or (finding.code.startswith("note_") and ": " in finding.found)


def _with_lot_restored(recipient: Recipient, address: Address) -> Cells | None:
    """Accepting a lot that became a date accepts the suggested lot, if there is only one."""
    dates = [finding for finding in (*address.findings, *recipient.findings) if finding.code == DATE_FOR_LOT]
    if not dates or len({finding.suggested for finding in dates}) > 1 or "/" in dates[0].suggested:
        return None
    _, date, lot = dates[0]
    line1, *rest = (part.replace(date, lot) for part in recipient.address)
    names, honorifics = (BETWEEN_NAMES.join(one[at] for one in recipient.joint) for at in (0, 1))
    return Cells(recipient.postal_code, line1, " ".join(rest), *recipient.words, names, honorifics)


def _accept(findings: tuple[Finding, ...], seen: Level) -> tuple[Finding, ...]:
    return tuple(
        Finding("accepted", one.found or one.code)
        if one.level >= seen and one.code not in NEVER_ACCEPTED
        else one
        for one in findings
    )


def with_joint(cells: list[str], mapping: Mapping, joint: Joint) -> list[str]:
    """The source's cells with corrected joint names, which `cleaned.csv` carries in the source's own columns."""
    cells = cells.copy()
    for person in mapping.joint:
        for column in person.columns():
            cells[column] = ""
    if mapping.joint:
        first = mapping.joint[0]
        cells[first.name_columns()[-1]] = BETWEEN_NAMES.join(
            f"{name}{honorific}" for name, honorific in joint
        )
    return cells


def as_corrected(cells: list[str], mapping: Mapping, before: Recipient, after: Recipient) -> list[str]:
    """The source's cells with what a correction changed, so that a letter greets whom its envelope names."""
    cells, fields = cells.copy(), sorted(mapping.fields().items())
    changed = {
        field: getattr(after, field)
        for field in ("postal_code", "company", "department", "title", "name", "honorific")
        if getattr(after, field) != getattr(before, field)
    }
    if "name" in changed:
        changed["surname"], _, changed["given_name"] = after.name.partition(" ")
    if "".join(after.address) != "".join(before.address):
        parts = [field for _, field in fields if field in ADDRESS_PARTS]
        changed |= dict.fromkeys(parts, "") | dict.fromkeys(parts[:1], " ".join(filter(None, after.address)))
    for column, field in fields:
        if field in changed:
            cells[column], changed[field] = changed[field], ""
    return cells


def _in_a_line(recipient: Recipient, address: Address) -> str:
    joint = (name for name, _ in recipient.joint)
    return " ".join(
        filter(None, (address.postal_code, address.line1, address.line2, *recipient.words, *joint))
    )
