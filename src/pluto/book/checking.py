"""Keeps what the engine makes of each person up to date: status, findings, duplicates, and the text to search."""

import tempfile
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from time import monotonic
from typing import NamedTuple

from pluto.address import postal_status
from pluto.book.bearing import bearing_on_rows
from pluto.book.database import IN_LIST, Database, to_json
from pluto.book.designs import Designs
from pluto.book.engine import Engine
from pluto.book.files import Files, safe_name
from pluto.book.keys import Keys, only
from pluto.book.neighbours import Neighbours
from pluto.book.people import BATCH, People
from pluto.book.settings import Settings
from pluto.book.tickets import Tickets
from pluto.book.undo import Journal
from pluto.book.verdicts import CheckedBatch, PeopleBatch, received, second_process, submit, verdicts_of
from pluto.findings import Finding, Problem
from pluto.mail.selection import Decision, OptOuts, Unit, read_stop_list
from pluto.pipeline.local import usable_cores

Progress = Callable[[int, int], None]  # done, and of how many; it may raise to stop the work

WORTH_A_PROCESS = 20_000  # people
_PLAIN_DESIGN = ("paper", "direction")
# A check of many people drops these and makes them anew: each batch would write most of their pages again.
_INDEXES = {
    "checks_by_lot": "lot",
    "checks_by_name": "name_order",
    "checks_by_code": "postal_code",
    "checks_by_address": "postal_code, address",
}


class Tools(NamedTuple):
    """What the checks are made with. `fault` says why a plain design stands in for the current one.

    `stamp` is all that they were made from, and `basis` as much of it as bears on a person without an adjustment.
    """

    stamp: str
    basis: str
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
        self._journal, self._neighbours = journal, Neighbours(database, people)
        self._tools: Tools | None = None
        self._version = version("pluto-atena")
        # Asked for once a second: it looks at the disk, and a keystroke needs the tools several times.
        self._postal_status = lru_cache(1)(lambda _second: postal_status())

    def pending(self) -> int:
        """About how many people `refresh` would check; none only if it has nothing to do."""
        with self._database.lock:
            tables = "stale_people", self._outdated(self.tools())
            counts = [self._database.value(f"SELECT count(*) FROM {table}") for table in tables if table]
            return int(max(*counts, self._neighbours.are_stale()))

    def refresh(self, progress: Progress = lambda done, total: None) -> None:
        """Check whoever has changed: everybody, if the options, the postal data or the address's layout have.

        Each batch is saved by itself, so an interrupted check goes on where it stopped.
        """
        database, done, total = self._database, 0, self.pending()

        def count(people: int) -> None:
            nonlocal done
            progress(done := done + people, max(done, total))

        if total > BATCH and total * 10 > len(self._people):
            with database.transaction():
                self._neighbours.note_everybody()
                for name in _INDEXES:
                    database.run(f"DROP INDEX IF EXISTS {name}")
        if total >= WORTH_A_PROCESS and usable_cores() > 1:
            self._check_on_two_cores(count)
        while total and self.pending():
            with database.transaction():
                tools, ids = self._stale(BATCH)
                self._store(verdicts_of(self._batch(ids, tools), tools.engine, tools.optouts))
                if len(ids) < BATCH:
                    for name, columns in _INDEXES.items():
                        database.run(f"CREATE INDEX IF NOT EXISTS {name} ON checks ({columns})")
                    self._neighbours.compare()
            count(len(ids))

    def tools(self) -> Tools:
        with self._database.lock:
            beside, digests = self._beside_the_design(), self._files.digests()
            design = self._designs.current()
            stamp = to_json([beside, design.id, design.keys, digests])
            if self._tools is None or self._tools.stamp != stamp:
                keys, engine, fault = self._engine()
                basis = beside + bearing_on_rows(keys, engine, digests)
                optouts = None
                for name in self._optouts.names():
                    optouts = optouts or OptOuts()
                    optouts.add(self.read_optouts(name, self._optouts.read(name), engine)[0])
                self._tools = Tools(stamp, basis, engine, design.id, optouts, fault)
            return self._tools

    def read_optouts(self, name: str, content: bytes, engine: Engine) -> tuple[OptOuts, list[Finding]]:
        """Raises `Refusal` for a file that is no opt-out list."""
        unit = self._tickets.options().get("suppress_by", "person")
        with tempfile.TemporaryDirectory() as folder:
            (path := Path(folder, safe_name(name))).write_bytes(content)
            return read_stop_list(path, engine.header, engine.analyzer, unit)

    def decisions(self, ids: list[int], dedupe: Unit) -> dict[int, Decision]:
        """Which of these people a job would leave out as duplicates."""
        return self._neighbours.decisions(ids, dedupe)

    def _engine(self) -> tuple[Keys, Engine, Problem | None]:
        design, fault = self._designs.current().keys, None
        for keys in map(self._tickets.for_card, (design, only(_PLAIN_DESIGN, design), {})):
            try:
                return keys, self._tickets.engine(keys), fault
            except Problem as problem:
                fault = fault or problem
        keys = {"column": self._settings.columns.overrides()}
        return keys, self._tickets.engine(keys), fault

    def _beside_the_design(self) -> str:
        """All that a check depends on, beside the person, the design and its files."""
        return to_json([
            self._version, self._postal_status(int(monotonic())), self._settings.columns.all,
            self._tickets.reading_options(), self._optouts.digests(), self._tickets.options().get("suppress_by"),
        ])  # fmt: skip

    def _outdated(self, tools: Tools) -> str | None:
        """The table of those who were checked with other tools than these, if any were."""
        state = dict(self._database.rows("SELECT id, value FROM state"))
        if state.get("checked_with") != tools.basis:
            return "people"
        return "adjustments" if state.get("adjusted_with") != tools.stamp else None

    def _stale(self, most: int = -1) -> tuple[Tools, list[int]]:
        database = self._database
        with database.transaction():
            if outdated := self._outdated(tools := self.tools()):
                database.run(f"INSERT OR IGNORE INTO stale_people SELECT id FROM {outdated}")
                database.run(
                    "REPLACE INTO state VALUES ('checked_with', ?), ('adjusted_with', ?)",
                    tools.basis,
                    tools.stamp,
                )
            return tools, database.column("SELECT id FROM stale_people ORDER BY id LIMIT ?", most)

    def _check_on_two_cores(self, count: Callable[[int], None]) -> None:
        """It gives up if the book changes or the other process dies; `refresh` then does the rest."""
        with self._database.transaction():
            (tools, ids), revision = self._stale(), self._journal.revision
        waiting = deque(ids[start : start + BATCH] for start in range(0, len(ids), BATCH))
        sent: deque[Future[bytes]] = deque()
        with suppress(BrokenProcessPool), second_process(tools.engine, tools.optouts) as process:
            while waiting or sent:
                while waiting and len(sent) < 3:
                    sent.append(submit(process, self._batch(waiting.popleft(), tools)))
                if sent[0].done() or not waiting:
                    verdicts = received(sent.popleft())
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
        database, listed, (ids, checks, findings) = self._database, to_json(verdicts.ids), verdicts
        self._neighbours.note(ids)
        database.run(f"DELETE FROM checks WHERE id {IN_LIST}", listed)
        database.run(f"DELETE FROM findings WHERE person {IN_LIST}", listed)
        database.run_many(
            "INSERT INTO checks VALUES (?1, ?2, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12)", checks
        )
        database.run_many("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)", findings)
        self._neighbours.note(ids)
        database.run(f"DELETE FROM stale_people WHERE id {IN_LIST}", listed)
