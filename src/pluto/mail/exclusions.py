"""Runs the selection over a job's stored blocks."""

from array import array
from itertools import compress, count

from pluto.address import room_key
from pluto.findings import Finding
from pluto.mail.job import MailJob
from pluto.mail.records import Keys, Lines, Source
from pluto.mail.review import Carried
from pluto.mail.row import Status
from pluto.mail.selection import Identity, OptOuts, Selector
from pluto.mail.selection.duplicates import shared_hashes
from pluto.pipeline import load


class Exclusions:
    """Give it the blocks in order. What an earlier round left out stays out without its options being repeated."""

    def __init__(self, job: MailJob, source: Source, carried: Carried) -> None:
        self._work, ticket = job.work, job.ticket
        self.optouts = OptOuts()
        for part in source.optout_blocks:
            self.optouts.add(load(job.work, f"optouts/{part}", OptOuts))
        self.optouts.add(carried.optouts)

        self.dedupe = carried.dedupe
        if ticket.model_fields_set & {"dedupe", "dedupe_by"}:
            wanted = ticket.dedupe or "dedupe" not in ticket.model_fields_set
            unit = ticket.dedupe_by if "dedupe_by" in ticket.model_fields_set else carried.dedupe or "person"
            self.dedupe = unit if wanted else None
        self._selector = Selector(self.dedupe)
        self._shared = shared_hashes(
            [array("Q", load(job.work, f"keys/{block}", Keys).sorted_lots) for block in source.blocks]
        )

    def judge(self, block: str, keys: Keys) -> tuple[bytearray, list[tuple[int, Finding]]]:
        """The block's statuses, and the findings that explain them."""
        statuses, findings = bytearray(keys.statuses), list[tuple[int, Finding]]()
        stopped, lots = self._stopped(block), array("Q", keys.lots)
        indexes = sorted({*compress(count(), map(self._shared.__contains__, lots)), *stopped})
        if indexes:
            lines = load(self._work, f"lines/{block}", Lines)
        for index in indexes:
            one = _identity(index, lots[index], keys, lines)
            if decision := self._selector.judge(one, stopped.get(index), shares_lot=one.lot in self._shared):
                findings += [(index, finding) for finding in decision.findings]
                if decision.left_out:
                    statuses[index] = Status.EXCLUDED
        return statuses, findings

    def _stopped(self, block: str) -> dict[int, Finding]:
        """What the stop lists say about the block's rows, by index."""
        entries = self.optouts.origins.keys()
        rows = load(self._work, f"optout-keys/{block}", list[list[int]]) if entries else []
        return {
            index: finding
            for index, keys in enumerate(rows)
            if not entries.isdisjoint(keys) and (finding := self.optouts.judge(keys))
        }


def _identity(index: int, lot: int, keys: Keys, lines: Lines, flag: str = "") -> Identity:
    cells, status = lines.cells(index), keys.statuses[index]
    return Identity(
        lines.rows[index], lot if cells["line1"] else 0, room_key(*keys.rooms.get(index, ("", cells["line2"]))),
        cells["postal_code"], cells["company"], cells["department"], cells["name"], lines.joint.get(index, ()),
        status == Status.HELD, status == Status.EXCLUDED, flag,
    )  # fmt: skip
