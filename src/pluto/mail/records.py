"""What the mail stages leave for each other in the work store. Each record's docstring gives its key.

A row's *index* counts from 0 in its block; its *position* counts from 0 in the whole mailing.
Where a record has a row, that is its id: see `row_ids`. Long runs of numbers are the bytes of an `array`.
"""

import csv
import struct
from array import array
from collections.abc import Sequence
from itertools import accumulate
from operator import itemgetter

from msgspec import Struct

from pluto.findings import Finding, Level
from pluto.mail.lists.mapping import CLEANED_COLUMNS, Mapping
from pluto.mail.postage import Counts
from pluto.mail.postage.presort import Bundle
from pluto.mail.selection.stop_lists import StopSheet
from pluto.results import Tally
from pluto.tables import unguard

LINE_COLUMNS = CLEANED_COLUMNS[CLEANED_COLUMNS.index("postal_code") :]
_BETWEEN_LINES = b"\xff"  # no UTF-8 has it
_two_numbers = struct.Struct("II").unpack_from

Row = tuple[int, list[str]]  # the spreadsheet row number and the cells; `rows/PART` is a list of these
Joint = tuple[tuple[str, str], ...]  # the names after the first, each with its honorific


class Setup(Struct):
    """`setup`: what every block needs to know about the lists."""

    mappings: list[Mapping]
    other_names: list[str]  # the headers that `cleaned.csv` has after its own
    others: list[list[int | None]]  # each list's column under each of them
    suppressing: bool
    stop_columns: list[list[str]]  # see `OptOuts.columns`


class Source(Struct):
    """`source`: the lists as a whole, once they are read."""

    blocks: list[str]
    optout_blocks: list[str]
    stop_sheets: list[StopSheet]
    list_findings: list[list[Finding]]  # about each list
    findings: list[Finding]  # about the stop lists and the design
    postal_data: str


class Sample(Struct, array_like=True):
    """A piece that is extreme in one way. The higher its score, the more so."""

    kind: str
    score: float
    index: int
    row: int
    fragment: bytes
    piece: int = 0  # its running number, once that is known


class Keys(Struct):
    """`keys/BLOCK`: the few bytes of each row that the ordering stage needs."""

    rows: bytes  # I
    statuses: bytes
    lots: bytes  # Q: a hash of `lot_key`
    sorted_lots: bytes  # Q
    rooms: dict[int, tuple[str, str]]  # what `room_key` takes, where that is not just line 2
    codes: bytes  # I: see `presort.sort_key`
    starts: bytes  # Q: where the row's fragment lies in `fragments/BLOCK`
    lengths: bytes  # I
    replaced_codes: list[tuple[int, int]]  # index, and the code that the list gave
    doubtful: list[int]  # indexes with a warning or worse
    failing: int  # rows that are held, or whose address does not agree with the postal data
    fingerprint: int
    tally: Tally
    samples: list[Sample]
    glyphs: list[int]  # `Chain.given`, which may have other blocks' too


class Lines(Struct):
    """`lines/BLOCK`: each row's line of `cleaned.csv` from `postal_code` on, and the findings by index.

    The lines are one text, since most stages want only a few of them.
    """

    ids: bytes  # I
    text: bytes
    starts: bytes  # I: the length of the lines before each one, and of them all
    joint: dict[int, Joint]
    findings: list[tuple[int, Finding]]

    @classmethod
    def of(
        cls,
        rows: "array[int]",
        lines: list[bytes],
        joint: dict[int, Joint],
        findings: list[tuple[int, Finding]],
    ) -> "Lines":
        starts = array("I", accumulate(map(len, lines), initial=0))
        return cls(rows.tobytes(), _BETWEEN_LINES.join(lines), starts.tobytes(), joint, findings)

    @property
    def rows(self) -> Sequence[int]:
        return memoryview(self.ids).cast("I")

    def all_lines(self) -> list[bytes]:
        return self.text.split(_BETWEEN_LINES)

    def line(self, index: int) -> bytes:
        start, end = _two_numbers(self.starts, 4 * index)
        return self.text[start + index : end + index]

    def split(self, index: int) -> list[str]:
        """A row's cells: `LINE_COLUMNS`, then those carried over from the source."""
        return cells_of_line(self.line(index))

    def cells(self, index: int) -> dict[str, str]:
        """A row's own columns, by name."""
        return dict(zip(LINE_COLUMNS, self.split(index), strict=False))


class Verdicts(Struct):
    """`verdicts/BLOCK`: what the ordering stage decided."""

    statuses: bytes
    pieces: bytes  # I
    files: bytes  # I
    pages: bytes  # I
    findings: list[tuple[int, Finding]]


class FilePlan(Struct):
    """`plans/FILE`: the pieces of one PDF, in order."""

    first: int  # the running number of its first piece
    blocks: bytes  # I
    starts: bytes  # Q
    lengths: bytes  # I
    bundles: list[tuple[int, Bundle]]  # those that it touches, each with its number
    slips: list[int]  # the bundles whose slip is in this file
    glyphs: list[int]  # those of the whole job, or none if the file has to find its own


class ListOutcome(Struct):
    """One list's share of the outcome."""

    name: str
    counts: dict[str, int]  # rows by status
    overlaps: dict[str, int]  # rows whose recipient an earlier list has too, by its name
    findings: list[Finding]  # about the whole of this list


class Outcome(Struct):
    """`outcome`: the job in figures, for the reports."""

    counts: dict[str, int]  # rows by status
    files: list[str]
    first_pieces: list[int]
    lists: list[ListOutcome]
    job_findings: list[Finding]  # about neither a row nor one list
    tally: Tally
    samples: list[Sample]
    bundles: list[Bundle]
    to_review: dict[str, list[int]]  # indexes by block
    districts: list[tuple[str, bool, int]] = []  # the items of `by_district`, if the postage needs them

    @property
    def findings(self) -> list[Finding]:
        """All that are not about a row."""
        return [finding for one in self.lists for finding in one.findings] + self.job_findings

    @property
    def by_district(self) -> Counts:
        return {(district, barcoded): count for district, barcoded, count in self.districts}

    @property
    def review_rows(self) -> int:
        return sum(map(len, self.to_review.values()))

    @property
    def list_warnings(self) -> list[Finding]:
        return first_warnings(self.findings)


def first_warnings(findings: list[Finding]) -> list[Finding]:
    """The first warning of each cause."""
    return list({one.code: one for one in reversed(findings) if one.level >= Level.WARNING}.values())[::-1]


def cells_of_line(line: bytes) -> list[str]:
    """The cells of one of a block's `Lines`."""
    text = line.decode()
    cells = next(csv.reader([text])) if '"' in text else text.split(",")
    return list(map(unguard, cells)) if "'" in text else cells


def file_name(number: int, *, backs: bool = False) -> str:
    return f"{'backs' if backs else 'pages'}-{number:04}.pdf"


def block_name(index: int) -> str:
    return f"{index + 1:04}"


def all_findings(lines: Lines, verdicts: Verdicts) -> list[tuple[int, Finding]]:
    """A block's findings from both stages, by index."""
    return sorted(lines.findings + verdicts.findings, key=itemgetter(0))
