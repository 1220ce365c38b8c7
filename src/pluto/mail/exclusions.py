"""Runs `mail.selection` over a job's stored blocks."""

from array import array
from collections.abc import Iterator
from itertools import compress, count, groupby
from operator import itemgetter

from pluto.address import room_key
from pluto.findings import Finding
from pluto.mail.job import MailJob
from pluto.mail.lists import column_key, identifies_person
from pluto.mail.records import LINE_COLUMNS, Keys, Lines, Setup, Source
from pluto.mail.review import Carried
from pluto.mail.row import Status
from pluto.mail.selection import Identity, OptOuts
from pluto.mail.selection.duplicates import shared_hashes
from pluto.mail.selection.flags import FlaggedRows
from pluto.mail.selection.identity import OPTED_OUT, flag_among, numbers_in
from pluto.mail.selection.optouts import verdict
from pluto.mail.selection.selector import Selector
from pluto.pipeline import load

_code_company_name = itemgetter(*map(LINE_COLUMNS.index, ("postal_code", "company", "name")))


class Exclusions:
    """Decides the rows of each block, which must come in order.

    Only a row that shares its lot or matches an opt-out is read again. The stop lists and `--dedupe` of an earlier
    round apply without being given again.
    """

    def __init__(self, job: MailJob, source: Source, carried: Carried) -> None:
        self._work, ticket = job.work, job.ticket
        self.optouts = OptOuts()
        for part in source.optout_blocks:
            self.optouts.add(load(job.work, f"optouts/{part}", OptOuts))
        self._sheets, self._matched = source.stop_sheets, set[str]()
        self._with_entries = {name for name, _ in self.optouts.origins.values()}
        self.optouts.add(carried.optouts)
        self._stop_keys = {key & ~1 for key in self.optouts.origins}

        self.dedupe = carried.dedupe
        if ticket.model_fields_set & {"dedupe", "dedupe_by"}:
            wanted = ticket.dedupe or "dedupe" not in ticket.model_fields_set
            unit = ticket.dedupe_by if "dedupe_by" in ticket.model_fields_set else carried.dedupe or "person"
            self.dedupe = unit if wanted else None
        self._shared = shared_hashes(
            [array("Q", load(job.work, f"keys/{block}", Keys).sorted_lots) for block in source.blocks]
        )
        setup = load(job.work, "setup", Setup)
        has_flags = any(mapping.flags for mapping in setup.mappings)
        self._number_columns = [
            (name, column)
            for column, name in enumerate(setup.other_names, len(LINE_COLUMNS))
            if has_flags and identifies_person(column_key(name))
        ]
        self._flagged = FlaggedRows(self._flagged_rows(source.blocks) if has_flags else ())
        self._selector = Selector(self.dedupe, self._flagged)

    def judge(self, block: str, keys: Keys) -> tuple[bytearray, list[tuple[int, Finding]]]:
        """The block's statuses, and the findings that explain them."""
        statuses, findings = bytearray(keys.statuses), list[tuple[int, Finding]]()
        stopped, lots = self._stopped(block), array("Q", keys.lots)
        indexes = {*compress(count(), map(self._shared.__contains__, lots)), *stopped}
        if not indexes and not self._flagged.reach_other_lots:
            return statuses, findings
        lines = load(self._work, f"lines/{block}", Lines)
        if self._flagged.reach_other_lots:
            indexes.update(index for index in range(len(lots)) if self._may_be_flagged(lines.split(index)))
        for index in sorted(indexes):
            one = self._identity(index, lots[index], keys, lines)
            if decision := self._selector.judge(one, stopped.get(index), shares_lot=one.lot in self._shared):
                findings += [(index, finding) for finding in decision.findings]
                if decision.left_out:
                    statuses[index] = Status.EXCLUDED
        return statuses, findings

    def doubts(self) -> list[Finding]:
        """What there is to say about the stop lists, once every block is judged."""
        return self.optouts.doubts() + [
            sheet.unmatched(has_entries=sheet.name in self._with_entries)
            for sheet in self._sheets
            if sheet.name not in self._matched
        ]

    def _stopped(self, block: str) -> dict[int, Finding]:
        """What the stop lists say about the block's rows, by index."""
        stopped = {}
        rows = load(self._work, f"optout-keys/{block}", list[list[int]]) if self._stop_keys else []
        for index, keys in enumerate(rows):
            if not self._stop_keys.isdisjoint(keys) and (
                finding := verdict(entries := self.optouts.entries_for(keys))
            ):
                stopped[index] = finding
                self._matched.update(name for _, (name, _) in entries)
        return stopped

    def _flagged_rows(self, blocks: list[str]) -> Iterator[Identity]:
        """A flag may stand below the rows that it concerns, so all are gathered first."""
        for block in blocks:
            keys = load(self._work, f"keys/{block}", Keys)
            if not any(keys.statuses):
                continue
            lines, lots = load(self._work, f"lines/{block}", Lines), array("Q", keys.lots)
            for index, found in groupby(lines.findings, itemgetter(0)):
                flag = flag_among(finding for _, finding in found) if keys.statuses[index] else ""
                if flag == OPTED_OUT or (flag and lots[index] in self._shared):
                    yield self._identity(index, lots[index], keys, lines, flag)

    def _may_be_flagged(self, cells: list[str]) -> bool:
        postal_code, company, name = _code_company_name(cells)
        return self._flagged.may_concern(name, postal_code, company, lambda: self._numbers(cells))

    def _numbers(self, cells: list[str]) -> str:
        return numbers_in([(header, cells[column]) for header, column in self._number_columns])

    def _identity(self, index: int, lot: int, keys: Keys, lines: Lines, flag: str = "") -> Identity:
        cells, status = lines.split(index), keys.statuses[index]
        postal_code, line1, line2, _, company, department, _, name, *_ = cells
        return Identity(
            lines.rows[index], lot if line1 else 0, room_key(*keys.rooms.get(index, ("", line2))),
            postal_code, company, department, name, lines.joint.get(index, ()),
            status == Status.HELD, status == Status.EXCLUDED, flag,
            self._numbers(cells) if self._number_columns else "",
        )  # fmt: skip
