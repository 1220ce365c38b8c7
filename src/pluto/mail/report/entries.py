"""Chooses the rows that the report can show: all that need a look or were changed, up to a fixed size."""

from array import array
from collections import Counter
from collections.abc import Iterator
from enum import IntFlag
from itertools import chain, islice

from msgspec import Struct, json

from pluto.findings import Finding, Level, entry_of
from pluto.mail.job import MailJob
from pluto.mail.records import Joint, Lines, Outcome, Verdicts, cells_of_line
from pluto.mail.report.effects import Effect, as_shown, effect_of
from pluto.mail.row import Status
from pluto.pipeline import load
from pluto.tables import csv_lines

MOST_ENTRIES = 20_000
MOST_BYTES = 5_000_000  # of their JSON
FIRST_OF_A_CAUSE = 100  # are kept before all others, so that one common cause hides no rare one
EVERYONE_UP_TO = 5_000  # in a list this short, anyone's page can be looked up
_LONGEST_TEXT = 200
_LONGEST_KEPT_LINE = (
    2_000  # bytes. A longer one loses the source's other columns, which could fill the memory.
)


class Group(IntFlag):
    """The filters of the page."""

    HELD = 1
    LOOK = 2
    CHANGED = 4
    EXCLUDED = 8
    NOTED = 16


_HELD, _LOOK, _CHANGED, _EXCLUDED, _NOTED = map(int, Group)  # plain numbers are much faster
_EARLY, _NAME_CHANGED = -1, -2
# Where there are too many rows, the last ranks are given up. A row ranks as its first group; 0 has no finding.
_RANKS = (_EARLY, _HELD, _LOOK, _CHANGED, _EXCLUDED, _NAME_CHANGED, _NOTED, 0)


class Note(Struct, array_like=True, gc=False):
    """A finding of one row."""

    code: str
    found: str
    suggested: str
    effect: Effect


class ReportedRow(Struct, array_like=True, gc=False):
    """One row, as `finder.js` reads it. `piece`, `file` and `page` count from 1, and are 0 where there is none."""

    row: int
    groups: int
    piece: int
    file: int
    page: int
    who: str
    code: str
    address: str
    notes: list[Note]


class Entries(Struct):
    """The chosen rows in the list's order. The counts are of rows in the whole list."""

    rows: list[ReportedRow]
    counts: dict[str, int]  # by a group's name
    by_cause: dict[str, int]
    left_off: int  # rows with a finding
    has_everyone: bool

    def first(self, group: str, count: int) -> list[ReportedRow]:
        wanted = int(Group[group.upper()])
        return list(islice((entry for entry in self.rows if entry.groups & wanted), count))


class _Candidate(Struct, gc=False):
    """An entry whose text is not decoded yet."""

    entry: ReportedRow
    line: bytes
    joint: Joint
    findings: list[Finding]


def choose_entries(job: MailJob, outcome: Outcome, blocks: list[str]) -> Entries:
    chooser = _Chooser(job, outcome)
    for block in blocks:
        chooser.offer(load(job.work, f"lines/{block}", Lines), load(job.work, f"verdicts/{block}", Verdicts))
    rows = sorted(chooser.entries(), key=lambda entry: entry.row)
    counts = {
        name.lower(): sum(count for groups, count in chooser.rows.items() if groups & group)
        for name, group in Group.__members__.items()
    }
    with_findings = chooser.rows.total() - chooser.rows[0]
    left_off = with_findings - sum(1 for entry in rows if entry.groups)
    return Entries(rows, counts, chooser.by_cause, left_off, len(rows) == sum(outcome.counts.values()))


class _Chooser:
    """Give it the blocks in order."""

    def __init__(self, job: MailJob, outcome: Outcome) -> None:
        repairs, codes = job.ticket.repair == "apply", outcome.tally.causes
        self._everyone, self._with_pdf = sum(outcome.counts.values()) <= EVERYONE_UP_TO, job.ticket.pdf
        self._effects = {code: effect_of(code, repairs) for code in codes}
        self._levels = {code: entry_of(code).level for code in codes}
        self._groups = {
            code: (_LOOK if self._levels[code] >= Level.WARNING else 0)
            | (_CHANGED if effect == "applied" else 0)
            for code, effect in self._effects.items()
        }
        self.by_cause = dict.fromkeys(codes, 0)
        self._of_addresses = {
            code for code in codes if self._groups[code] & _CHANGED and entry_of(code).topic != "list"
        }
        self._ranked: dict[int, list[_Candidate]] = {rank: [] for rank in _RANKS}
        self.rows: Counter[int] = Counter()  # by their groups

    def offer(self, lines: Lines, verdicts: Verdicts) -> None:
        by_row: dict[int, list[Finding]] = {index: [] for index in range(len(lines.rows) * self._everyone)}
        for index, finding in chain(lines.findings, verdicts.findings):
            by_row.setdefault(index, []).append(finding)
        pieces, files, pages = (array("I", one) for one in (verdicts.pieces, verdicts.files, verdicts.pages))
        by_status = {Status.HELD.value: _HELD, Status.EXCLUDED.value: _EXCLUDED}
        for index in sorted(by_row):
            findings, groups, is_early = by_row[index], 0, False
            for code in (codes := {finding.code for finding in findings}):
                groups |= self._groups[code]
                self.by_cause[code] += 1
                is_early |= self.by_cause[code] <= FIRST_OF_A_CAUSE
            groups = by_status.get(verdicts.statuses[index]) or groups or (_NOTED if findings else 0)
            self.rows[groups] += 1
            rank = (
                _NAME_CHANGED
                if groups == _CHANGED and codes.isdisjoint(self._of_addresses)
                else groups & -groups
            )
            kept = self._ranked[_EARLY if is_early else rank]
            if len(kept) < MOST_ENTRIES:
                place = (files[index], pages[index]) if self._with_pdf else (0, 0)
                entry = ReportedRow(lines.rows[index], groups, pieces[index], *place, "", "", "", [])
                if len(line := lines.line(index)) > _LONGEST_KEPT_LINE:
                    (line,) = csv_lines([tuple(cells_of_line(line)[:9])])
                kept.append(_Candidate(entry, line, lines.joint.get(index, ()), findings))

    def entries(self) -> Iterator[ReportedRow]:
        room, encode = MOST_BYTES, json.Encoder().encode
        for candidate in islice(chain.from_iterable(self._ranked.values()), MOST_ENTRIES):
            entry = self._filled(candidate)
            room -= len(encode(entry))
            if room < 0:
                return
            yield entry

    def _filled(self, candidate: _Candidate) -> ReportedRow:
        entry, findings = candidate.entry, candidate.findings
        code, line1, line2, _, *words = cells_of_line(candidate.line)[:9]
        who = " ".join(filter(None, words))
        for name, honorific in candidate.joint:
            who += f"・{name} {honorific}".rstrip()
        entry.who, entry.code = who[:_LONGEST_TEXT], code[:_LONGEST_TEXT]
        entry.address = f"{line1} {line2}".strip()[:_LONGEST_TEXT]
        if len(findings) > 1:
            findings.sort(key=lambda finding: -self._levels[finding.code])
        notes = entry.notes
        for finding in findings:
            suggested, effect = as_shown(finding, self._effects[finding.code], entry.address)
            note = Note(finding.code, finding.found[:_LONGEST_TEXT], suggested[:_LONGEST_TEXT], effect)
            if (
                notes
                and effect == "none"
                and (notes[-1].code, notes[-1].suggested) == (note.code, note.suggested)
            ):
                notes[-1].found = f"{notes[-1].found}, {note.found}"[:_LONGEST_TEXT]  # two missing characters
            else:
                notes.append(note)
        return entry
