"""Keeps what the engine makes of each person up to date: status, findings, duplicates, and the text to search."""

import tempfile
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

from pluto.address import postal_status
from pluto.book.database import IN_LIST, Database, from_json, to_json
from pluto.book.designs import Designs
from pluto.book.engine import Engine
from pluto.book.files import Files, safe_name
from pluto.book.keys import only
from pluto.book.people import BATCH, People, seen_key
from pluto.book.settings import Settings
from pluto.book.tickets import Tickets
from pluto.book.undo import Journal
from pluto.book.verdicts import CheckedBatch, PeopleBatch, second_process, submit, verdicts_of
from pluto.findings import Finding, Problem
from pluto.mail.selection import Decision, Identity, OptOuts, Unit, read_stop_list, select
from pluto.pipeline.local import usable_cores

Progress = Callable[[int, int], None]  # done, and of how many; it may raise to stop the work

WORTH_A_PROCESS = 20_000  # people
_PLAIN_DESIGN = ("paper", "direction")


class Tools(NamedTuple):
    """What the checks are made with. `fault` says why a plain design stands in for the current one."""

    stamp: str
    engine: Engine
    design: int
    optouts: OptOuts | None
    fault: Problem | None


class Checks:
    def __init__(
        self,
        database: Database,
        journal: Journal,
        settings: Settings,
        people: People,
        designs: Designs,
        tickets: Tickets,
        files: Files,
        optouts: Files,
    ) -> None:
        self._database, self._settings, self._people, self._designs = database, settings, people, designs
        self._tickets, self._files, self._optouts = tickets, files, optouts
        self._journal = journal
        self._tools: Tools | None = None
        self._version = version("pluto-atena")

    def pending(self) -> int:
        """How many people `refresh` would check."""
        table = "stale_people" if self._checked_with() == self._stamp() else "people"
        return int(self._database.value(f"SELECT count(*) FROM {table}"))

    def refresh(self, progress: Progress = lambda done, total: None) -> None:
        """Check whoever has changed: everybody, if the design, the options or the postal data have.

        Each batch is saved by itself, so an interrupted check goes on where it stopped.
        """
        database, done, total = self._database, 0, self.pending()

        def count(people: int) -> None:
            nonlocal done
            progress(done := done + people, max(done, total))

        if total >= WORTH_A_PROCESS and usable_cores() > 1:
            self._check_on_two_cores(count)
        while self.pending() or database.value("SELECT 1 FROM stale_lots LIMIT 1"):
            with database.transaction():
                tools, ids = self._stale(BATCH)
                self._store(verdicts_of(self._batch(ids, tools), tools.engine, tools.optouts))
                if len(ids) < BATCH:
                    self._compare_neighbours()
            count(len(ids))

    def tools(self) -> Tools:
        with self._database.lock:
            stamp = self._stamp()
            if self._tools is None or self._tools.stamp != stamp:
                engine, fault = self._engine()
                optouts = None
                for name in self._optouts.names():
                    optouts = optouts or OptOuts()
                    optouts.add(self.read_optouts(name, self._optouts.read(name), engine)[0])
                self._tools = Tools(stamp, engine, self._designs.current().id, optouts, fault)
            return self._tools

    def read_optouts(self, name: str, content: bytes, engine: Engine) -> tuple[OptOuts, list[Finding]]:
        """Raises `Refusal` for a file that is no opt-out list."""
        unit = self._tickets.options().get("suppress_by", "person")
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, safe_name(name))).write_bytes(content)
            return read_stop_list(path, engine.header, engine.analyzer, unit)

    def decisions(self, ids: list[int], dedupe: Unit) -> dict[int, Decision]:
        """Which of these people a job would leave out as duplicates."""
        rows = self._database.column(
            f"SELECT identity FROM checks WHERE id {IN_LIST}"
            " AND lot IN (SELECT lot FROM checks GROUP BY lot HAVING count(*) > 1) ORDER BY id",
            to_json(ids),
        )
        return select(list(map(_identity, rows)), dedupe=dedupe)

    def _engine(self) -> tuple[Engine, Problem | None]:
        columns, design, fault = self._settings.columns, self._designs.current().keys, None
        for keys in (design, only(_PLAIN_DESIGN, design), {}):
            try:
                return self._tickets.engine(self._tickets.for_card(keys)), fault
            except Problem as problem:
                fault = fault or problem
        return self._tickets.engine({"column": columns.overrides()}), fault

    def _stamp(self) -> str:
        """All that a check depends on, beside the person."""
        return to_json([
            self._version, postal_status(), self._settings.columns.names, self._designs.current().id,
            self._tickets.for_card(), self._settings.columns.having("reading"), self._files.digests(),
            self._optouts.digests(), self._tickets.options().get("suppress_by"),
        ])  # fmt: skip

    def _checked_with(self) -> str:
        return str(self._database.value("SELECT value FROM state WHERE id = 'checked_with'"))

    def _stale(self, most: int = -1) -> tuple[Tools, list[int]]:
        database = self._database
        with database.transaction():
            tools = self.tools()
            if self._checked_with() != tools.stamp:
                database.run("INSERT OR IGNORE INTO stale_people SELECT id FROM people")
                database.run("UPDATE state SET value = ? WHERE id = 'checked_with'", tools.stamp)
            return tools, database.column("SELECT id FROM stale_people ORDER BY id LIMIT ?", most)

    def _check_on_two_cores(self, count: Callable[[int], None]) -> None:
        """It gives up if the book changes or the other process dies; `refresh` then does the rest."""
        with self._database.transaction():
            (tools, ids), revision = self._stale(), self._journal.revision
        waiting = deque(ids[start : start + BATCH] for start in range(0, len(ids), BATCH))
        sent: deque[Future[CheckedBatch]] = deque()
        with suppress(BrokenProcessPool), second_process(tools.engine, tools.optouts) as process:
            while waiting or sent:
                while waiting and len(sent) < 3:
                    sent.append(submit(process, self._batch(waiting.popleft(), tools)))
                if sent[0].done() or not waiting:
                    verdicts = sent.popleft().result()
                else:
                    verdicts = verdicts_of(self._batch(waiting.popleft(), tools), tools.engine, tools.optouts)
                with self._database.transaction():
                    if self._journal.revision != revision:
                        return
                    self._store(verdicts)
                count(len(verdicts.ids))

    def _batch(self, ids: list[int], tools: Tools) -> PeopleBatch:
        rows = self._database.rows(f"SELECT * FROM returns WHERE id {IN_LIST}", to_json(ids))
        returns = {person: (postal_code, address) for person, postal_code, address in rows}
        return PeopleBatch(
            ids, list(self._people.each(ids)), self._designs.adjustments(tools.design, ids), returns
        )

    def _store(self, verdicts: CheckedBatch) -> None:
        database, listed, (_, checks, findings) = self._database, to_json(verdicts.ids), verdicts
        note_lots = (
            "WITH changed AS (SELECT lot, namesake, opts_out FROM checks WHERE id IN (SELECT value FROM json_each(?)))"
            " INSERT OR IGNORE INTO stale_lots SELECT lot FROM changed WHERE lot NOT NULL UNION SELECT lot FROM checks"
            " WHERE lot NOT NULL AND namesake IN (SELECT namesake FROM changed WHERE opts_out AND namesake != '')"
        )
        database.run(note_lots, listed)
        database.run(f"DELETE FROM checks WHERE id {IN_LIST}", listed)
        database.run(f"DELETE FROM findings WHERE person {IN_LIST}", listed)
        database.run_many(
            "INSERT INTO checks VALUES (?1, ?2, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)", checks
        )
        database.run_many("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)", findings)
        database.run(note_lots, listed)
        database.run(f"DELETE FROM stale_people WHERE id {IN_LIST}", listed)

    def _compare_neighbours(self) -> None:
        """Judge anew the people on each lot where somebody came, went or changed, or whose namesake opted out."""
        database = self._database
        neighbours = "SELECT id FROM checks WHERE lot IN stale_lots"
        database.run(f"DELETE FROM findings WHERE other NOT NULL AND person IN ({neighbours})")
        database.run("UPDATE checks SET status = own_status WHERE lot IN stale_lots AND status != own_status")
        rows = database.rows(
            "SELECT identity, coalesce(lot IN stale_lots, 0) FROM checks WHERE id IN ("
            " SELECT id FROM checks WHERE lot IN"
            " (SELECT lot FROM checks WHERE lot IN stale_lots GROUP BY lot HAVING count(*) > 1)"
            " UNION SELECT one.id FROM checks one WHERE lot IN stale_lots AND EXISTS"
            " (SELECT 1 FROM checks WHERE opts_out AND namesake = one.namesake)"
            " UNION SELECT id FROM checks WHERE opts_out AND namesake IN"
            " (SELECT namesake FROM checks WHERE lot IN stale_lots)) ORDER BY id"
        )
        identities = [_identity(identity) for identity, _ in rows]
        stale = {one.row for one, (_, is_stale) in zip(identities, rows, strict=True) if is_stale}
        decisions = {person: one for person, one in select(identities).items() if person in stale}
        findings = [
            (entry.id, *one, one.level, seen_key(one) in entry.seen, _other(one))
            for entry in self._people.each(list(decisions))
            for one in decisions[entry.id].findings
        ]
        left_out = [(person,) for person, decision in decisions.items() if decision.left_out]
        database.run_many("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)", findings)
        database.run_many("UPDATE checks SET status = 'opted_out' WHERE id = ?", left_out)
        database.run("DELETE FROM stale_lots")


def _identity(text: str) -> Identity:
    identity = Identity(*from_json(text))
    return identity._replace(joint=tuple((name, honorific) for name, honorific in identity.joint))


def _other(finding: Finding) -> int:
    return int(finding.found) if finding.found.isdecimal() else 0
