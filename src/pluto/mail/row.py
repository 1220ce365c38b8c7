"""Sets rows in memory: cells → `Recipient` → `Address` → `Piece`. A job, the Python API and the studio all use it."""

from collections.abc import Sequence
from enum import IntEnum
from functools import cached_property
from typing import NamedTuple

from msgspec.structs import replace

from pluto.address import Address, AddressOptions, Analyzer
from pluto.findings import Finding, Level, UsageError, entry_of
from pluto.layout import Addressee, Composer, Piece
from pluto.mail.lists import ListOptions, Mapping, Recipient, as_printed, recipient_reader
from pluto.mail.lists.marks import is_marked
from pluto.text import fold_tight

Table = Sequence[list[str]]
NO_ADDRESS = ("address_missing", "address_too_long", "lot_is_date")  # nobody can vouch for these


class Status(IntEnum):
    PRINTED = 0
    HELD = 1
    EXCLUDED = 2

    def __str__(self) -> str:
        return self.name.lower()


class SetRow(NamedTuple):
    """One row after every step. Only a piece whose status is `PRINTED` is whole."""

    recipient: Recipient
    address: Address
    piece: Piece
    status: Status
    findings: list[Finding]


class RowSetter:
    """Sets the rows of one list. A job takes each step for many rows at a time, and `set` takes all for one."""

    def __init__(
        self, mapping: Mapping, options: ListOptions, analyzer: Analyzer, composer: Composer
    ) -> None:
        self._mapping, self._analyzer, self._composer = mapping, analyzer, composer
        self._read = recipient_reader(mapping, options)
        self._vouching = column_named(name, mapping.header) if (name := options.as_written_column) else None
        if name and self._vouching is None:
            raise UsageError("column_not_found", column=name, columns=", ".join(mapping.header))
        self._columns = [column_named(name, mapping.header) for name in composer.columns]

    def require_columns(self) -> None:
        """Raises `UsageError` if the list lacks a column that the design must have. Otherwise its rows are held."""
        for name, column in zip(self._composer.columns, self._columns, strict=True):
            if column is None and name in self._composer.required:
                part = next((part.role for part in self._composer.parts if name in part.required), "")
                raise UsageError(
                    "field_unknown", field=name, part=part, columns=", ".join(self._mapping.header)
                )

    def set(self, cells: Sequence[str]) -> SetRow:
        return self.set_all([list(cells)])[0]

    def set_all(self, table: Table) -> list[SetRow]:
        recipients, addresses = self.read(table)
        pieces = list(map(self._composer.compose, self.addressees(table, recipients, addresses)))
        return [
            SetRow(who, to, piece, *judge(who, to, piece.findings))
            for who, to, piece in zip(recipients, addresses, pieces, strict=True)
        ]

    def read(self, table: Table) -> tuple[list[Recipient], list[Address]]:
        """Who each row is for, and the checked address. Short rows are padded in place."""
        mapping, analyze = self._mapping, self._analyzer.analyze_lines
        recipients = list(map(self._read, table))
        addresses = [analyze(one.address, one.postal_code) for one in recipients]
        width = len(mapping.header)
        for cells in table:
            if len(cells) < width:
                cells += [""] * (width - len(cells))
        if (vouching := self._vouching) is not None:
            for at, cells in enumerate(table):
                if is_marked(cells[vouching]):
                    addresses[at] = self._as_written(recipients[at])
        if mapping.remarks is not None:  # the list is a cleaned.csv
            addresses = [
                replace(address, remarks=f"{cells[mapping.remarks]} {address.remarks}".strip())
                for cells, address in zip(table, addresses, strict=True)
            ]
        return recipients, addresses

    def addressees(
        self, table: Table, recipients: list[Recipient], addresses: list[Address]
    ) -> list[Addressee]:
        """What the composer takes."""
        columns = self._columns
        recipients = [as_printed(who) if who.findings else who for who in recipients]
        return [
            Addressee(
                to.postal_code, to.line1, to.line2, to.lot_start,
                who.company, who.department, who.title, who.name, who.honorific, who.joint, to.barcode,
                tuple([None if at is None else cells[at].strip() for at in columns]) if columns else (),
            )
            for cells, who, to in zip(table, recipients, addresses, strict=True)
        ]  # fmt: skip

    def _as_written(self, recipient: Recipient) -> Address:
        """For an address that someone has vouched for: the postal data does not know every place."""
        address = self._unrepairing.analyze_lines(recipient.address, recipient.postal_code)
        kept = [finding for finding in address.findings if finding.code in NO_ADDRESS]
        return replace(address, findings=tuple(kept) or (Finding("address_as_written"),))

    @cached_property
    def _unrepairing(self) -> Analyzer:
        return Analyzer(AddressOptions(repair="suggest"))


def judge(
    recipient: Recipient, address: Address, of_layout: tuple[Finding, ...]
) -> tuple[Status, list[Finding]]:
    """A row's status by itself, before duplicates and opt-outs, and the findings worth telling."""
    findings = recipient.findings
    # Two addresses in one are sure to fail.
    if not findings or all(finding.code != "address_several" for finding in findings):
        findings += address.findings + of_layout
    distinct = [*dict.fromkeys(findings)] if len(findings) > 1 else [*findings]
    if recipient.excluded:  # the list itself leaves the row out, so its faults need nobody's time
        return Status.EXCLUDED, [finding for finding in distinct if finding.level < Level.WARNING]
    for finding in distinct:
        if entry_of(finding.code).level >= Level.ERROR:
            return Status.HELD, distinct
    return Status.PRINTED, distinct


def column_named(name: str, header: Sequence[str]) -> int | None:
    """The column of a `{field}`: that with exactly this header, or else one that differs in width, case or spaces."""
    for names, wanted in ((header, name), (list(map(fold_tight, header)), fold_tight(name))):
        if wanted in names:
            return names.index(wanted)
    return None
