"""A moving view of the feed's bytes, from which each format cuts its records."""

import re
from collections.abc import Iterable, Iterator

import msgspec

from pluto.findings import Finding, Refusal

HEAD_BYTES = 4096  # of a record over the limit, kept to find its reference
HOPELESS_BYTES = 256 << 20  # with no record's end in so much, this is no feed
_CONTROLS = re.compile(r"[\0-\x08\x0b\x0c\x0e-\x1f]")


class Record(msgspec.Struct, array_like=True, gc=False):
    """One posting, not yet parsed."""

    row: int  # XML: its place among the postings. CSV: the spreadsheet's row. JSON Lines: the line
    line: int
    data: bytes
    too_large: bool = False


class Malformed(Exception):
    """A record that cannot be parsed, with whatever can be told of its values."""

    def __init__(self, finding: Finding, values: dict[str, str]) -> None:
        self.finding, self.values = finding, values


class Window:
    """After `ahead()`, `data[at:]` holds more than two records of the largest size, or all that is left."""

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

    def record(self, row: int, end: int) -> Record:
        line, data = self.line, self.take(end)
        if len(data) > self.limit:
            return Record(row, line, data[:HEAD_BYTES], True)
        return Record(row, line, data)

    def long_record(self, row: int, end: re.Pattern[bytes]) -> Record:
        """A record that runs out of the window. It is passed over, up to the end of the first match."""
        record = Record(row, self.line, self.data[self.at : self.at + HEAD_BYTES], True)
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


def malformed(record: Record, reason: str, values: dict[str, str]) -> Malformed:
    """Why the record failed: its size or its bytes if they are at fault, or else the parser's `reason`."""
    place = f"line {record.line}"
    if record.too_large:
        return Malformed(Finding("posting_too_large", place), values)
    try:
        record.data.decode()
    except UnicodeDecodeError:
        return Malformed(Finding("posting_undecodable", place), values)
    return Malformed(Finding("posting_malformed", f"{place}: {reason}"), values)


def gather(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """The different texts of a name that is repeated are joined by line ends."""
    texts: dict[str, dict[str, None]] = {}
    for name, text in pairs:
        texts.setdefault(name, {})[text] = None
    return {name: "\n".join(different) for name, different in texts.items()}


def without_controls(text: str) -> str:
    """The text as XML could carry it. PostgreSQL cannot store NUL."""
    return _CONTROLS.sub("", text.replace("\r\n", "\n").replace("\r", "\n").replace("\v", "\n"))
