"""All that needs a look, by cause, and what can be done about it."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from pluto.address import Address, Candidate
from pluto.book.checking import Checks, Progress
from pluto.book.columns import BETWEEN_PEOPLE
from pluto.book.corrections import Corrector
from pluto.book.database import IN_LIST, Conflict, Database, to_json
from pluto.book.engine import vouching_key
from pluto.book.history import MARKS, History, token
from pluto.book.people import BATCH, Entry, People, seen_key
from pluto.book.settings import Settings
from pluto.book.undo import Journal
from pluto.findings import Finding, Level, catalogue
from pluto.mail.row import NO_ADDRESS, SetRow
from pluto.mail.selection.identity import full_names
from pluto.mail.slippage import RUN, first_slip, written_code

_OPEN = f"NOT seen AND (level >= {Level.NOTICE:d} OR other)"  # one household is no fault, but can be joined
MOURNING = "note_mourning"


class Cause(NamedTuple):
    code: str
    level: Level
    people: int


class Case(NamedTuple):
    """One person's finding. `corrected` are the cells that accepting it would leave."""

    entry: Entry
    finding: Finding
    outcome: SetRow
    repaired: Address
    corrected: list[str]
    other: Entry | None  # the earlier of two duplicates

    @property
    def has_repair(self) -> bool:
        return self.corrected != self.entry.cells

    @property
    def is_applied(self) -> bool:
        """Whether the piece has the suggestion already, although the book does not."""
        who, to = self.outcome.recipient, self.outcome.address
        printed = "".join([to.postal_code, to.line1, to.line2, *who.words]).replace(" ", "")
        parts = self.finding.suggested.replace("/", " ").split()
        return self.finding.level < Level.ERROR and bool(parts) and all(part in printed for part in parts)

    @property
    def can_vouch(self) -> bool:
        """Whether printing the address as it is written would differ from accepting the finding."""
        finding = self.finding
        is_in_the_way = finding.level >= Level.ERROR or (self.has_repair and finding.level >= Level.WARNING)
        return (
            is_in_the_way and catalogue()[finding.code].topic == "address" and finding.code not in NO_ADDRESS
        )

    @property
    def can_accept(self) -> bool:
        """What holds a person back must be mended, unless it is only a doubt about the imported file."""
        return self.has_repair or self.finding.level < Level.ERROR or self.finding in self.entry.notes


class Review:
    def __init__(
        self,
        database: Database,
        journal: Journal,
        settings: Settings,
        people: People,
        history: History,
        checks: Checks,
    ) -> None:
        self._database, self._journal, self._settings = database, journal, settings
        self._people, self._history, self._checks = people, history, checks
        self._corrector: tuple[str, Corrector] | None = None

    def causes(self) -> list[Cause]:
        """The gravest first, and then the commonest."""
        rows = self._database.rows(
            f"SELECT code, level, count(DISTINCT person) AS people FROM findings WHERE {_OPEN}"
            " GROUP BY code ORDER BY level DESC, people DESC, code"
        )
        return [Cause(code, Level(level), people) for code, level, people in rows if code in catalogue()]

    def count_to_look(self) -> int:
        sql = f"SELECT count(DISTINCT person) FROM findings WHERE NOT seen AND level >= {Level.WARNING:d}"
        return int(self._database.value(sql))

    def first_slipped(self) -> int | None:
        """The person from whom on postal codes are those of the next or the last row's address, if any."""
        rows = self._database.rows(
            "SELECT person, found FROM findings WHERE code = 'postal_code_mismatch' ORDER BY 1"
        )
        if len(rows) < RUN:
            return None
        ids, codes = zip(*self._database.rows("SELECT id, postal_code FROM checks ORDER BY id"), strict=True)
        replaced = [(bisect_left(ids, person), written_code(found)) for person, found in rows]
        position = first_slip(replaced, list(map(written_code, codes)))
        return None if position is None else ids[position]

    def count_opted_out(self) -> int:
        return int(self._database.value("SELECT count(*) FROM checks WHERE own_status = 'opted_out'"))

    def has_accepted(self) -> bool:
        return bool(self._database.value("SELECT 1 FROM people WHERE seen != '[]' LIMIT 1"))

    def people_with(self, code: str) -> list[int]:
        return self._database.column(
            f"SELECT DISTINCT person FROM findings WHERE code = ? AND {_OPEN} ORDER BY 1", code
        )

    def findings_of(self, person: int) -> list[Finding]:
        """Those that are not accepted, the gravest first."""
        sql = "SELECT code, found, suggested FROM findings WHERE person = ? AND NOT seen ORDER BY level DESC"
        return [Finding(*row) for row in self._database.rows(sql, person) if row[0] in catalogue()]

    def corrector(self) -> Corrector:
        tools = self._checks.tools()
        if self._corrector is None or self._corrector[0] != tools.stamp:
            self._corrector = tools.stamp, Corrector(self._settings.columns, tools.engine.ticket)
        return self._corrector[1]

    def cases(self, code: str, ids: Sequence[int]) -> list[Case]:
        corrector, engine, cases = self.corrector(), self._checks.tools().engine, []
        sql = f"SELECT person, found, suggested, other FROM findings WHERE code = ? AND NOT seen AND person {IN_LIST}"
        found = {row[0]: row[1:] for row in self._database.rows(sql, code, to_json(ids))}
        for entry in self._people.each([person for person in ids if person in found]):
            *texts, other = found[entry.id]
            finding, outcome = Finding(code, *texts), engine.check(entry)
            corrected = corrector.accept(entry.cells, outcome, finding)
            twin = self._people.get(other) if other else None
            cases.append(Case(entry, finding, outcome, corrector.repaired(outcome), corrected, twin))
        return cases

    def accept(self, code: str, ids: Sequence[int], progress: Progress = lambda done, total: None) -> int:
        """Write each repair into the book, or note the finding as seen. Returns how many could be accepted."""
        count = 0
        with self._journal.change("accept"):
            self._checks.refresh()
            for start in range(0, len(ids), BATCH):
                cases = [case for case in self.cases(code, ids[start : start + BATCH]) if case.can_accept]
                for case in cases:
                    if case.has_repair:
                        case.entry.cells = case.corrected
                    else:
                        case.entry.seen.append(seen_key(case.finding))
                self._people.save([case.entry for case in cases], "accept")
                count += len(cases)
                progress(min(start + BATCH, len(ids)), len(ids))
        return count

    def mark_mourning(self, ids: Sequence[int], year: int) -> None:
        """Turn these people's notes of 喪中 into that year's mark."""
        with self._journal.change("mark"):
            self._history.mark(ids, year, "mourning")
            self.accept(MOURNING, ids)

    def vouch(self, ids: Sequence[int], on: bool = True) -> None:
        """Print these people's addresses as they are written, until they are edited."""
        with self._journal.change("vouch"):
            entries, columns = list(self._people.each(ids)), self._settings.columns
            for entry in entries:
                key = vouching_key(columns, entry)
                entry.seen = [other for other in entry.seen if other != key] + [key] * on
            self._people.save(entries, "vouch")

    def reopen(self) -> None:
        """Show again everything that was accepted as it stood."""
        with self._journal.change("reopen"):
            entries = list(
                self._people.each(self._database.column("SELECT id FROM people WHERE seen != '[]'"))
            )
            for entry in entries:
                entry.seen = []
            self._people.save(entries, "reopen")

    def choose(self, shown: Entry, place: Candidate) -> None:
        """Take one of the candidates for a person's address."""
        cells = self.corrector().choose(shown.cells, self._checks.tools().engine.check(shown), place)
        self._people.edit(shown.id, dict(enumerate(cells)), dict(enumerate(shown.cells)))

    def merge(self, kept: Entry, dropped: Entry, *, as_joint: bool = False) -> None:
        """Make two people one. The kept one gains the other's history, groups and notes, and cells that it lacks."""
        with self._journal.change("join" if as_joint else "merge"):
            if list(self._people.each([kept.id, dropped.id])) != [kept, dropped]:
                raise Conflict("book_changed_elsewhere")
            columns, cells = self._settings.columns, kept.cells.copy()
            for at in columns.having("group", "") + ([] if as_joint else columns.having("reading")):
                cells[at] = cells[at] or dropped.cells[at]
            for at in columns.having("group") + columns.memos():
                if (theirs := dropped.cells[at].strip()) not in cells[at]:
                    cells[at] += (BETWEEN_PEOPLE if columns.all[at].role else "\n") + theirs
            if as_joint:
                self._add_joint(cells, kept, dropped)
            self._people.edit(kept.id, dict(enumerate(cells)), dict(enumerate(kept.cells)))
            marks = self._history.of(dropped.id)
            for year in {int(one[:4]) for one in marks}:
                for mark in MARKS:
                    if token(year, mark) in marks and mark != "returned":
                        self._history.mark([kept.id], year, mark)
            if self._database.value("SELECT 1 FROM ticks WHERE id = ?", dropped.id):
                self._people.tick([kept.id], True)
            self._people.delete([dropped.id])

    def merge_all(
        self, code: str, progress: Progress = lambda done, total: None, *, as_joint: bool = False
    ) -> None:
        """Merge everybody with this finding into the earlier person whom it names."""
        with self._journal.change("join" if as_joint else "merge"):
            self._checks.refresh()
            pairs = self._database.rows(
                "SELECT other, person FROM findings WHERE code = ? AND NOT seen AND other ORDER BY person DESC",
                code,
            )
            for done, pair in enumerate(pairs, 1):
                if len(both := list(self._people.each(pair))) == 2:
                    self.merge(*both, as_joint=as_joint)
                progress(done, len(pairs))

    def newcomers(self, kept: Entry, dropped: Entry) -> list[str]:
        """The names on the one's piece that are not on the other's."""
        first, second = (self._checks.tools().engine.check(one).recipient for one in (kept, dropped))
        if not (first.name and second.name):
            return []
        surname = second.name.split()[0] if " " in second.name else ""
        written = [
            second.name,
            *(name if " " in name else f"{surname} {name}".strip() for name, _ in second.joint),
        ]
        known = full_names(first.name, first.joint)
        family = first.name.split()[0] + " "
        return [name.removeprefix(family) for name in written if full_names(name, ())[0] not in known]

    def _add_joint(self, cells: list[str], kept: Entry, dropped: Entry) -> None:
        joint = self._settings.columns.having("joint")
        at = next((at for at in joint if not cells[at].strip()), joint[-1])
        cells[at] = BETWEEN_PEOPLE.join(filter(None, (cells[at].strip(), *self.newcomers(kept, dropped))))
