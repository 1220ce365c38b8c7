"""What the stages leave for each other in the work store.

setup            JudgingSetup
blocks           list[RecordBlock]
records/BLOCK    list[FeedRecord]
keys/BLOCK       list[PostingKey]
postings/BLOCK   list[Staged]
findings/BLOCK   list[Line]
outcome/BLOCK    JudgedCounts
verdicts/BLOCK   a count, and PackedVerdicts as MessagePack
remembered/      the verdicts on the last feed; see verdicts.py
"""

import re
from functools import lru_cache
from typing import NamedTuple

import msgspec

from pluto.feeds.reading import FeedFormat
from pluto.feeds.rules import Rulebook
from pluto.findings import Finding, Lang, Level
from pluto.results import Tally
from pluto.tables import csv_line

FOUND_CHARACTERS = 300
_is_plain = re.compile(r"[A-Za-z][\w-]*|\d*").fullmatch  # a cell that needs neither quotes nor a guard

PostingKey = tuple[int, str, int | None]  # row, reference, and the digest unless it is rejected
Staged = tuple[int, int, msgspec.Raw]  # row, digest, posting
Line = tuple[int, bytes]  # row, a line of findings.csv


class JudgingSetup(msgspec.Struct):
    """The feed's format and the rules. They travel with the job, so an edit of the rules cannot split it."""

    format: FeedFormat
    rules: Rulebook
    basis: int | None = None  # of the verdicts, if they are to be remembered
    recalls: bool = False  # whether there are any from the last feed


class RecordBlock(NamedTuple):
    """The records that one task judges."""

    name: str
    first_row: int
    last_row: int

    @property
    def rows(self) -> range:
        return range(self.first_row, self.last_row + 1)


class JudgedCounts(msgspec.Struct):
    """The totals of one block, or of several added up."""

    accepted: int = 0
    rejected: int = 0
    tally: Tally = msgspec.field(default_factory=Tally)
    ignored: set[str] = set()  # names in the feed that are no field
    hidden: list[int] = []  # rows

    def add(self, later: "JudgedCounts") -> None:
        self.accepted += later.accepted
        self.rejected += later.rejected
        self.tally.merge(later.tally)
        self.ignored |= later.ignored
        self.hidden += later.hidden


class FindingLines:
    """Collects one block's findings, for findings.csv and for the report."""

    def __init__(self, rules: Rulebook, lang: Lang) -> None:
        self.lines: list[Line] = []
        self.tally = Tally()
        self._rules, self._lang = rules, lang
        self._ends = lru_cache(1024)(self._end_of_line)

    def add(self, row: int, reference: str, finding: Finding, level: Level) -> None:
        reference = reference[:FOUND_CHARACTERS]
        cell = reference if _is_plain(reference) else csv_line([reference])
        self.lines.append((row, f"{row},{cell},".encode() + self._ends(finding, level)))
        code, found, suggested = finding
        self.tally.add(row, level, code, f"[{reference}] {found}" if reference else found, suggested)

    def _end_of_line(self, finding: Finding, level: Level) -> bytes:
        cause = [str(level), finding.code, self._rules.message(finding, self._lang)]
        return f"{csv_line([*cause, finding.found[:FOUND_CHARACTERS], finding.suggested])}\r\n".encode()
