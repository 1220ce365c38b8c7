"""CSV and TSV: a row for each posting, under a header.

Rows are cut by a pattern, not by the csv module, which cannot go on after a broken row.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

import msgspec

from pluto.feeds.reading.window import Record, Window, malformed, without_controls
from pluto.findings import Refusal

DELIMITERS = "\t,;"
TITLE_ROWS = 30  # the header is looked for in so many
_QUOTED = r'(?:[^"]++|"")*+'
_LINE_END = re.compile(rb"\n")
_EXCEL_HINT = re.compile(rb'(?i)"?sep=."?\n')  # Excel obeys this line and does not show it


class Delimited(msgspec.Struct, tag=True):
    delimiter: str
    header: list[str]

    def parse(self, record: Record) -> dict[str, str]:
        text = record.data.decode(errors="replace").removesuffix("\n")
        cells = _cells(without_controls(text), self.delimiter)
        values: dict[str, str] = {}
        for name, cell in zip(self.header, cells, strict=False):
            values[name] = values.get(name) or cell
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


def open_delimited(
    window: Window, field_of: Callable[[str], str | None]
) -> tuple[Delimited, Iterator[Record]]:
    if hint := _EXCEL_HINT.match(window.data, window.at):
        window.take(hint.end())
    start = window.data[window.at : window.at + 200]
    for row in range(1, TITLE_ROWS + 1):
        matches = {one: _row(one).match(window.data, window.at) for one in DELIMITERS}
        lines = {one: match[0] for one, match in matches.items() if match}
        for delimiter, line in lines.items():
            header = [name.strip() for name in _cells(line.decode(errors="replace").rstrip("\n"), delimiter)]
            fields = set(map(field_of, header)) - {None}
            if len(fields) > 1 and "reference" in fields:
                window.take(window.at + len(line))
                if not line.endswith(b"\n"):
                    raise Refusal("feed_truncated", line=row)
                table = Delimited(delimiter, header)
                return table, _records(window, table, row, line)
        window.take(window.at + max(map(len, lines.values()), default=0))
    if b"\0" in start:
        raise Refusal("feed_wrong_type", kind="binary")
    raise Refusal("feed_no_header", start=start.decode(errors="replace").partition("\n")[0])


def _records(window: Window, table: Delimited, row: int, header: bytes) -> Iterator[Record]:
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


def _is_cut(last: Record, table: Delimited, well_formed: bool) -> bool:
    if not well_formed and last.data.count(b'"') % 2:
        return True
    if last.data.endswith(b"\n") or last.too_large:
        return False
    text = last.data.decode(errors="replace")
    return text.endswith("\ufffd") or len(_cells(text, table.delimiter)) < len(table.header)


def _end_of_broken_row(window: Window, table: Delimited) -> int:
    return _next_full_row(window, table, _after_line(window.data, window.at))


def _next_full_row(window: Window, table: Delimited, at: int) -> int:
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
