"""What the stages leave for each other in the work store.

setup            Setup
blocks           list[Block]
records/BLOCK    list[Record]
keys/BLOCK       list[PostingKey]
postings/BLOCK   list[Staged]
findings/BLOCK   list[Line]
outcome/BLOCK    Outcome
"""

from typing import NamedTuple

import msgspec

from pluto.feeds.reading import Format
from pluto.feeds.rules import Rulebook
from pluto.findings import Finding, Lang, Level
from pluto.results import Tally
from pluto.tables import csv_line

FOUND_CHARACTERS = 300

PostingKey = tuple[int, str, int | None]  # row, reference, and the digest unless it is rejected
Staged = tuple[int, int, msgspec.Raw]  # row, digest, posting
Line = tuple[int, bytes]  # row, a line of findings.csv


class Setup(msgspec.Struct):
    """The rules travel with the job, so every block is judged alike even if the file is edited meanwhile."""

    format: Format
    rules: Rulebook


class Block(NamedTuple):
    name: str
    first_row: int
    last_row: int

    @property
    def rows(self) -> range:
        return range(self.first_row, self.last_row + 1)


class Outcome(msgspec.Struct):
    accepted: int = 0
    rejected: int = 0
    tally: Tally = msgspec.field(default_factory=Tally)
    ignored: set[str] = set()  # names in the feed that are no field

    def add(self, later: "Outcome") -> None:
        self.accepted += later.accepted
        self.rejected += later.rejected
        self.tally.merge(later.tally)
        self.ignored |= later.ignored


class Notes:
    """Collects one block's findings, for findings.csv and for the report."""

    def __init__(self, rules: Rulebook, lang: Lang) -> None:
        self.lines: list[Line] = []
        self.tally = Tally()
        self._rules, self._lang = rules, lang
        self._causes: dict[str, str] = {}

    def add(self, row: int, reference: str, finding: Finding, level: Level) -> None:
        code, found, suggested = finding.code, finding.found[:FOUND_CHARACTERS], finding.suggested
        if code not in self._causes:  # the feeds' messages have no fields
            self._causes[code] = csv_line([str(level), code, self._rules.message(finding, self._lang)])
        reference = reference[:FOUND_CHARACTERS]
        line = f"{row},{csv_line([reference])},{self._causes[code]},{csv_line([found, suggested])}\r\n"
        self.lines.append((row, line.encode()))
        self.tally.add(row, level, code, f"[{reference}] {found}" if reference else found, suggested)
