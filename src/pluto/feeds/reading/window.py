"""A moving view of the feed's bytes, from which each format cuts its records."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import msgspec

from pluto.feeds.reading.fields import FieldNames
from pluto.feeds.reading.values import NamedColumns, NamedTexts
from pluto.findings import Finding, Refusal

STAMP = rb"(?P<stamp>[\w :/+,.-]{8,40}+)"  # a date, in characters that no format gives a meaning
HEAD_BYTES = 4096  # of a record over the limit, kept to find its reference
HOPELESS_BYTES = 256 << 20  # with no record's end in so much, this is no feed


class AnyFormat(msgspec.Struct, kw_only=True):
    """What is needed to parse a feed's records. `chosen` has the names that `--column` gives to fields."""

    chosen: dict[str, list[str]] = {}

    def parse(self, record: "FeedRecord") -> NamedTexts:
        """The record's values. Raises `MalformedRecord`."""
        raise NotImplementedError

    def parse_usual(self, datas: Sequence[bytes]) -> tuple[NamedColumns, Iterable[int]]:
        """A shortcut: the values of the records that have the usual shape, and the indexes of those left to `parse`."""
        return {}, range(len(datas))

    def without_shortcuts(self) -> Self:
        """A copy without what only makes parsing faster."""
        return self

    def stamp(self, names: FieldNames) -> re.Pattern[bytes] | None:
        """Matches a record from its start to the end of its date of posting, which is the group `stamp`."""
        return None


class FeedRecord(msgspec.Struct, array_like=True, gc=False):
    """One posting, not yet parsed."""

    row: int  # in a table, the spreadsheet's row; in JSON Lines, the line; otherwise its place among the postings
    line: int
    data: bytes
    too_large: bool = False


class MalformedRecord(Exception):
    """A record that cannot be parsed, with whatever can be told of its values."""

    def __init__(self, finding: Finding, values: dict[str, str]) -> None:
        self.finding, self.values = finding, values


class FeedWindow:
    """The part of a feed that is in memory.

    After `ahead()`, `data[at:]` holds more than two records of the largest size, or all that is left.
    """

    def __init__(self, chunks: Iterator[bytes], limit: int) -> None:
        self._chunks, self._reach = chunks, max(2 * limit + 1, 1 << 20)
        self.limit, self.data, self.at, self.line, self.ended = limit, b"", 0, 1, False

    def ahead(self) -> bool:
        """Whether anything is left."""
        if len(self.data) - self.at < self._reach and not self.ended:
            parts, size = [self.data[self.at :]], 0
            for chunk in self._chunks:
                parts.append(chunk)
                if (size := size + len(chunk)) >= 2 * self._reach:
                    break
            else:
                self.ended = True
            self.data, self.at = b"".join(parts), 0
            if self.ended:  # old programs end a file with Ctrl-Z
                self.data = self.data.removesuffix(b"\x1a")
        return self.at < len(self.data)

    def take(self, end: int) -> bytes:
        taken = self.data[self.at : end]
        self.at = end
        self.line += taken.count(b"\n")
        return taken

    def record(self, row: int, end: int) -> FeedRecord:
        line, data = self.line, self.take(end)
        if len(data) > self.limit:
            return FeedRecord(row, line, data[:HEAD_BYTES], True)
        return FeedRecord(row, line, data)

    def records(self, pattern: re.Pattern[bytes], row: int) -> list[FeedRecord]:
        """`record` of each match in a row, as its group 1, numbered from `row`."""
        data, line, at, start, records = self.data, self.line, self.at, self.at, []
        while found := pattern.match(data, at):
            line += data.count(b"\n", start, start := found.start(1))
            at = found.end()
            if at - start > self.limit:
                records.append(FeedRecord(row, line, data[start : min(at, start + HEAD_BYTES)], True))
            else:
                records.append(FeedRecord(row, line, found[1]))
            row += 1
        self.line, self.at = line + data.count(b"\n", start, at), at
        return records

    def long_record(self, row: int, end: re.Pattern[bytes]) -> FeedRecord:
        """A record that runs out of the window. It is passed over, up to the end of the first match."""
        record = FeedRecord(row, self.line, self.data[self.at : self.at + HEAD_BYTES], True)
        passed = len(self.take(self.at + 1))
        while not (found := end.search(self.data, self.at)):
            if self.ended:
                raise Refusal("feed_truncated", line=record.line)
            passed += len(self.take(len(self.data) - HEAD_BYTES))
            if passed > HOPELESS_BYTES:
                raise Refusal("feed_endless_record", line=record.line, limit=HOPELESS_BYTES >> 20)
            self.ahead()
        self.take(found.end())
        return record


def malformed(record: FeedRecord, reason: str, values: dict[str, str]) -> MalformedRecord:
    """Why the record failed: its size or its bytes if they are at fault, or else the parser's `reason`."""
    place = f"line {record.line}"
    if record.too_large:
        return MalformedRecord(Finding("posting_too_large", place), values)
    try:
        record.data.decode()
    except UnicodeDecodeError:
        return MalformedRecord(Finding("posting_undecodable", place), values)
    return MalformedRecord(Finding("posting_malformed", f"{place}: {reason}"), values)


def by_header(header: Iterable[str], cells: Iterable[str]) -> NamedTexts:
    """Of columns with one name, the first that has a value counts."""
    values: NamedTexts = {}
    for name, cell in zip(header, cells, strict=False):
        values[name] = values.get(name) or cell
    return values
