"""Keeps what the engine makes of each person up to date: status, findings, duplicates, and the text to search."""

import tempfile
from collections.abc import Callable
from importlib.metadata import version
from itertools import groupby
from pathlib import Path
from typing import Any, Literal, NamedTuple

from pluto.address import Analyzer, address_key, postal_status
from pluto.book.columns import Columns
from pluto.book.database import IN_LIST, Database, from_json, to_json
from pluto.book.designs import Designs
from pluto.book.engine import Engine
from pluto.book.files import Files, safe_name
from pluto.book.keys import only
from pluto.book.people import BATCH, Entry, People, seen_key
from pluto.book.search import fold_for_search
from pluto.book.settings import Settings
from pluto.book.tickets import Tickets
from pluto.findings import Finding, Level, Problem
from pluto.mail.row import SetRow
from pluto.mail.selection import Decision, Identity, OptOuts, Unit, identify, read_stop_list, select

Standing = Literal["printed", "held", "off", "opted_out", "returned"]
Progress = Callable[[int, int], None]  # done, and of how many; it may raise to stop the work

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
        settings: Settings,
        people: People,
        designs: Designs,
        tickets: Tickets,
        files: Files,
        optouts: Files,
    ) -> None:
        self._database, self._settings, self._people, self._designs = database, settings, people, designs
        self._tickets, self._files, self._optouts = tickets, files, optouts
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
        while self.pending() or database.value("SELECT 1 FROM stale_lots"):
            with database.transaction():
                tools = self.tools()
                if self._checked_with() != tools.stamp:
                    database.run("INSERT OR IGNORE INTO stale_people SELECT id FROM people")
                    database.run("UPDATE state SET value = ? WHERE id = 'checked_with'", tools.stamp)
                if ids := database.column("SELECT id FROM stale_people ORDER BY id LIMIT ?", 2 * BATCH):
                    self._check(ids, tools)
                if len(ids) < 2 * BATCH:
                    self._compare_neighbours()
            progress(done := done + len(ids), max(done, total))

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

    def _check(self, ids: list[int], tools: Tools) -> None:
        database, listed, columns = self._database, to_json(ids), self._settings.columns
        adjustments = self._designs.adjustments(tools.design, ids)
        returns = {
            row[0]: row[1:] for row in database.rows(f"SELECT * FROM returns WHERE id {IN_LIST}", listed)
        }
        checks, findings = [], []
        for entry in self._people.each(ids):
            outcome = tools.engine.check(entry, adjustments.get(entry.id))
            came_back = entry.id in returns and _is_at(outcome, tools.engine.analyzer, *returns[entry.id])
            standing, found = _judge(entry, outcome, tools, came_back)
            checks.append(_check_row(entry, outcome, standing, columns))
            findings += [(entry.id, *one, one.level, seen_key(one) in entry.seen, None) for one in found]
        note_lots = (
            f"INSERT OR IGNORE INTO stale_lots SELECT lot FROM checks WHERE id {IN_LIST} AND lot NOT NULL"
        )
        database.run(note_lots, listed)
        database.run(f"DELETE FROM checks WHERE id {IN_LIST}", listed)
        database.run(f"DELETE FROM findings WHERE person {IN_LIST}", listed)
        database.run_many("INSERT INTO checks VALUES (?1, ?2, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10)", checks)
        database.run_many("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)", findings)
        database.run(note_lots, listed)
        database.run(f"DELETE FROM stale_people WHERE id {IN_LIST}", listed)

    def _compare_neighbours(self) -> None:
        """Judge anew the people on each lot where somebody came, went or changed."""
        database = self._database
        neighbours = "SELECT id FROM checks WHERE lot IN stale_lots"
        database.run(f"DELETE FROM findings WHERE other NOT NULL AND person IN ({neighbours})")
        database.run("UPDATE checks SET status = own_status WHERE lot IN stale_lots AND status != own_status")
        rows = database.rows(
            "SELECT lot, identity, seen FROM checks JOIN people USING (id) WHERE lot IN"
            " (SELECT lot FROM checks WHERE lot IN stale_lots GROUP BY lot HAVING count(*) > 1) ORDER BY lot, id"
        )
        findings, left_out = [], []
        for _, group in groupby(rows, lambda row: row[0]):
            identities = {_identity(identity): seen for _, identity, seen in group}
            seen = {one.row: text for one, text in identities.items()}
            for person, decision in select(list(identities)).items():
                accepted = from_json(seen[person])
                findings += [
                    (person, *one, one.level, seen_key(one) in accepted, _other(one))
                    for one in decision.findings
                ]
                left_out += [(person,)] * decision.left_out
        database.run_many("INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?)", findings)
        database.run_many("UPDATE checks SET status = 'opted_out' WHERE id = ?", left_out)
        database.run("DELETE FROM stale_lots")


def _judge(entry: Entry, outcome: SetRow, tools: Tools, came_back: bool) -> tuple[Standing, list[Finding]]:
    """Whoever is left out anyway needs nobody's time, and has only the findings that say why."""
    if entry.off:
        return "off", [note for note in entry.notes if note.level < Level.WARNING]
    if came_back:
        return "returned", []
    notes = [note for note in entry.notes if note.level >= Level.WARNING and seen_key(note) not in entry.seen]
    found = list(dict.fromkeys((*notes, *outcome.findings))) if notes or outcome.findings else []
    if tools.optouts:
        cells = dict(zip(tools.engine.header, entry.cells, strict=False))
        if stop := tools.optouts.match(outcome.recipient, outcome.address, cells):
            if stop.level < Level.WARNING:
                return "opted_out", [stop]
            found.append(stop)
    return "held" if any(one.level >= Level.ERROR for one in found) else "printed", found


def _is_at(outcome: SetRow, analyzer: Analyzer, postal_code: str, address: str) -> bool:
    return address_key(outcome.address) == address_key(analyzer.analyze(address, postal_code))


def _check_row(entry: Entry, outcome: SetRow, standing: Standing, columns: Columns) -> tuple[Any, ...]:
    recipient, to = outcome.recipient, outcome.address
    identity = identify(entry.id, recipient, to, held=standing != "printed")
    name = recipient.name or recipient.company or recipient.department
    address = f"{to.line1} {to.line2}" if to.line2 else to.line1
    written = "\0".join(filter(None, entry.cells))
    checked = f"{to.postal_code}\0{to.postal_code.replace('-', '')}\0{'' if to.line1 in written else address}"
    reading = columns.text(entry.cells, "reading")
    haystack = fold_for_search(f"{reading or name}\0{name}\0{checked}\0{written}").replace("\0", "\n")
    lot = identity.lot >> 1 or None  # SQLite's integers are signed
    order = haystack[: haystack.index("\n")]
    return (
        entry.id,
        standing,
        name,
        order,
        to.postal_code,
        address,
        bool(to.barcode),
        lot,
        to_json(identity),
        haystack,
    )


def _identity(text: str) -> Identity:
    identity = Identity(*from_json(text))
    return identity._replace(joint=tuple((name, honorific) for name, honorific in identity.joint))


def _other(finding: Finding) -> int:
    return int(finding.found) if finding.found.isdecimal() else 0
