"""CSV and TSV: a row for each posting, under a header.

Rows are cut by a pattern, not by the csv module, which cannot go on after a broken row.
"""

import re
from collections.abc import Iterator
from functools import cache

from pluto.feeds.reading.fields import FieldNames
from pluto.feeds.reading.header import TITLE_ROWS, HeaderSearch
from pluto.feeds.reading.values import NamedTexts, without_controls
from pluto.feeds.reading.window import STAMP, AnyFormat, FeedRecord, FeedWindow, by_header, malformed
from pluto.findings import Refusal

DELIMITERS = "\t,;"
_QUOTED = r'(?:[^"]++|"")*+'
_LINE_END = re.compile(rb"\n")
_EXCEL_HINT = re.compile(rb'(?i)"?sep=."?\n')  # Excel obeys this line and does not show it


class DelimitedFormat(AnyFormat, tag="Delimited"):
    """A record is the text of one row."""

    delimiter: str
    header: list[str]

    def parse(self, record: FeedRecord) -> NamedTexts:
        text = record.data.decode(errors="replace").removesuffix("\n")
        cells = _cells(without_controls(text), self.delimiter)
        values = by_header(self.header, cells)
        if record.too_large or ("\ufffd" in text and text.encode() != record.data.removesuffix(b"\n")):
            raise malformed(record, "", values)
        if '"' in text and not _row(self.delimiter).fullmatch(record.data):
            plain = text.split("\t")
            if self.delimiter != "\t" or "\n" in text or len(plain) != len(self.header):
                raise malformed(record, 'unbalanced quote (")', values)
            # TSV is often written without quoting, and then a quote is only a character.
            return dict(zip(self.header, map(without_controls, plain), strict=True))
        if any(cell.strip() for cell in cells[len(self.header) :]):
            raise malformed(record, f"{len(cells)} cells under {len(self.header)} headers", values)
        return values

    def stamp(self, names: FieldNames) -> re.Pattern[bytes] | None:
        fields, end = list(map(names.field_of, self.header)), self.delimiter
        if "posted" not in fields:
            return None
        before = rf'(?:(?:"{_QUOTED}"|[^"{end}\n]*+){end}){{{fields.index("posted")}}}"?'
        return re.compile(before.encode() + STAMP.replace(b"+,", b"+") + rf'(?=["{end}\n])'.encode())


def open_delimited(window: FeedWindow, fields: FieldNames) -> tuple[DelimitedFormat, Iterator[FeedRecord]]:
    if hint := _EXCEL_HINT.match(window.data, window.at):
        window.take(hint.end())
    start, search = window.data[window.at : window.at + 200], HeaderSearch(fields)
    for row in range(1, TITLE_ROWS + 1):
        matches = {one: _row(one).match(window.data, window.at) for one in DELIMITERS}
        lines = {one: match[0] for one, match in matches.items() if match}
        for delimiter, line in lines.items():
            if header := search.header(_cells(line.decode(errors="replace").rstrip("\n"), delimiter)):
                window.take(window.at + len(line))
                if not line.endswith(b"\n"):
                    raise Refusal("feed_truncated", line=row)
                table = DelimitedFormat(delimiter, header.names, chosen=header.chosen)
                return table, _records(window, table, row, line)
        window.take(window.at + max(map(len, lines.values()), default=0))
    if b"\0" in start:
        raise Refusal("feed_wrong_type", kind="binary")
    raise search.failure()


def _records(window: FeedWindow, table: DelimitedFormat, row: int, header: bytes) -> Iterator[FeedRecord]:
    whole_row = _row(table.delimiter).match
    blank = re.compile(rb'(?:[\s"%s]|\xe3\x80\x80)*+' % table.delimiter.encode()).fullmatch
    while window.ahead():
        row += 1
        found = whole_row(window.data, window.at)
        end = found.end() if found else _end_of_broken_row(window, table)
        if end == len(window.data) and not window.ended:
            yield window.long_record(row, _LINE_END)
            window.take(_next_full_row(window, table, window.at))
            continue
        record = window.record(row, end)
        if blank(record.data) or record.data.removeprefix(b"\xef\xbb\xbf") == header:
            continue
        if end == len(window.data) and _is_cut(record, table, well_formed=bool(found)):
            raise Refusal("feed_truncated", line=record.line)
        yield record


def _is_cut(last: FeedRecord, table: DelimitedFormat, well_formed: bool) -> bool:
    if not well_formed and last.data.count(b'"') % 2:
        return True
    if last.data.endswith(b"\n") or last.too_large:
        return False
    text = last.data.decode(errors="replace")
    return text.endswith("\ufffd") or len(_cells(text, table.delimiter)) < len(table.header)


def _end_of_broken_row(window: FeedWindow, table: DelimitedFormat) -> int:
    return _next_full_row(window, table, _after_line(window.data, window.at))


def _next_full_row(window: FeedWindow, table: DelimitedFormat, at: int) -> int:
    """Where the next line starts that is a row by itself, rather than more of a broken cell."""
    data, delimiter = window.data, table.delimiter
    while at < len(data):
        found = _row(delimiter).match(data, at)
        line = found[0] if found else data[at : _after_line(data, at)]
        if len(_cells(line.decode(errors="replace"), delimiter)) >= len(table.header):
            break
        at = _after_line(data, at)
    return at


def _after_line(data: bytes, at: int) -> int:
    return data.find(b"\n", at) + 1 or len(data)


@cache
def _row(delimiter: str) -> re.Pattern[bytes]:
    cell = rf'(?> *"{_QUOTED}" *|(?! *")[^{delimiter}\n]*+)'
    return re.compile(rf"{cell}(?:{delimiter}{cell})*+(?:\n|\Z)".encode())


@cache
def _cell(delimiter: str) -> re.Pattern[str]:
    return re.compile(rf'(?: *"({_QUOTED})" *|([^{delimiter}]*+)){delimiter}')


def _cells(text: str, delimiter: str) -> list[str]:
    if '"' not in text:
        return text.split(delimiter)
    return [
        plain or quoted.replace('""', '"') for quoted, plain in _cell(delimiter).findall(text + delimiter)
    ]
