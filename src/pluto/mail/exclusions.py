"""Runs the selection over a job's stored blocks."""

from array import array
from collections.abc import Iterator
from itertools import compress, count, groupby
from operator import itemgetter

from pluto.address import room_key
from pluto.findings import Finding
from pluto.mail.job import MailJob
from pluto.mail.lists import column_key, identifies_person
from pluto.mail.records import Keys, Lines, Setup, Source
from pluto.mail.review import Carried
from pluto.mail.row import Status
from pluto.mail.selection import Identity, OptOuts
from pluto.mail.selection.duplicates import shared_hashes
from pluto.mail.selection.flags import FlaggedRows
from pluto.mail.selection.identity import OPTED_OUT, flag_among, numbers_in
from pluto.mail.selection.optouts import verdict
from pluto.mail.selection.selector import Selector
from pluto.pipeline import load


class Exclusions:
    """Give it the blocks in order. What an earlier round left out stays out without its options being repeated."""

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
        mapping = load(job.work, "setup", Setup).mapping
        self._other_names = mapping.other_names
        self._has_numbers = any(identifies_person(column_key(name)) for name in mapping.other_names)
        self._flagged = FlaggedRows(self._flagged_rows(source.blocks) if mapping.flags else ())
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
            names = map(lines.name, range(len(lots)))
            indexes.update(compress(count(), map(self._flagged.has_name, names)))
        for index in sorted(indexes):
            one = self._identity(index, lots[index], keys, lines, with_numbers=self._flagged.reach_other_lots)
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
                    yield self._identity(index, lots[index], keys, lines, with_numbers=True)._replace(
                        flag=flag
                    )

    def _identity(self, index: int, lot: int, keys: Keys, lines: Lines, *, with_numbers: bool) -> Identity:
        cells, status = lines.cells(index), keys.statuses[index]
        numbers = ""
        if with_numbers and self._has_numbers:
            numbers = numbers_in(zip(self._other_names, lines.others(index), strict=False))
        return Identity(
            lines.rows[index], lot if cells["line1"] else 0, room_key(*keys.rooms.get(index, ("", cells["line2"]))),
            cells["postal_code"], cells["company"], cells["department"], cells["name"], lines.joint.get(index, ()),
            status == Status.HELD, status == Status.EXCLUDED, "", numbers,
        )  # fmt: skip
