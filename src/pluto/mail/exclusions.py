"""Decides which rows are left out: opt-outs first, then duplicates among the rest."""

from array import array
from itertools import compress, count

from pluto.address import room_key
from pluto.findings import Finding
from pluto.mail.duplicates import Duplicates, Person, shared_hashes
from pluto.mail.job import MailJob
from pluto.mail.optouts import OptOuts
from pluto.mail.records import Keys, Lines, Source, Status
from pluto.mail.review import Carried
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
        self._duplicates = Duplicates(self.dedupe)
        self._shared = shared_hashes(
            [array("Q", load(job.work, f"keys/{block}", Keys).sorted_lots) for block in source.blocks]
        )

    def judge(self, block: str, keys: Keys) -> tuple[bytearray, list[tuple[int, Finding]]]:
        """The block's statuses, and the findings that explain them."""
        statuses, findings = bytearray(keys.statuses), list[tuple[int, Finding]]()

        def note(index: int, finding: Finding | None, left_out: bool) -> None:
            if finding:
                findings.append((index, finding))
            if left_out:
                statuses[index] = Status.EXCLUDED

        if self.optouts.origins:
            entries = self.optouts.origins.keys()
            for index, row_keys in enumerate(load(self._work, f"optout-keys/{block}", list[list[int]])):
                if not entries.isdisjoint(row_keys):
                    note(index, *self.optouts.judge(row_keys))

        lots = array("Q", keys.lots)
        if not self._shared.isdisjoint(lots):
            lines = load(self._work, f"lines/{block}", Lines)
            for index in compress(count(), map(self._shared.__contains__, lots)):
                if statuses[index] != Status.EXCLUDED and (cells := lines.cells(index))["line1"]:
                    room = room_key(*keys.rooms.get(index, ("", cells["line2"])))
                    names = cells["company"], cells["department"], cells["name"], lines.joint.get(index, ())
                    person, printable = Person(lots[index], room, *names), statuses[index] == Status.PRINTED
                    note(index, *self._duplicates.judge(lines.rows[index], person, printable))
        return statuses, findings
