"""Streams the rows of text that is parted by commas, tabs or semicolons."""

import csv
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, tee
from pathlib import Path

from pluto.findings import Refusal
from pluto.tables import limits
from pluto.tables.text import LOST, read_lines

DELIMITERS = "\t,;"  # on a tie the first wins: a tab is the least likely to be part of a cell
SAMPLE_LINES = 200
_DECLARATION = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)  # Excel obeys this line and does not show it
_OTHER_TEXT = {
    "HTML/XML": re.compile(r"\s*<(?:\?xml|!doctype|html|table|meta)", re.IGNORECASE),
    "JSON": re.compile(r'\s*(?:\[\s*)?\{\s*"'),
    "RTF": re.compile(r"\{\\rtf"),
}


def read_delimited(path: Path) -> Iterator[list[str]]:
    """Every row. A last cell that was cut off inside its quotes or inside a character ends in `LOST`."""
    _check_size(path)
    lines = read_lines(path)
    sample = list(islice(lines, SAMPLE_LINES))
    for kind, start in _OTHER_TEXT.items():
        if start.match("".join(sample[:5])):
            raise Refusal("table_wrong_type", kind=kind)
    if sample and (declared := _DECLARATION.fullmatch(sample[0])) and declared[1] not in '" \r':
        return _rows(chain(sample[1:], lines), declared[1])
    return _rows(chain(sample, lines), max(DELIMITERS, key=partial(_fit, sample)))


def ends_in_mid_line(path: Path) -> bool:
    """Whether a text file lacks its last line end."""
    with path.open("rb") as file:
        file.seek(max(0, path.stat().st_size - 3))
        return not file.read().rstrip(b"\0\x1a").endswith((b"\n", b"\r"))


def _check_size(path: Path) -> None:
    size = path.stat().st_size
    if size > limits.TEXT_BYTES:
        raise Refusal("table_too_large", limit=f"{limits.TEXT_BYTES >> 30} GB")
    if size > limits.ROWS:  # counting takes a hundredth of the time that reading up to the limit would
        lines = 0
        with path.open("rb") as file:
            while chunk := file.read(1 << 20):
                lines += chunk.count(b"\n") or chunk.count(b"\r")
                if lines > limits.ROWS + 1:
                    raise Refusal("table_too_many_rows", limit=f"{limits.ROWS:,}")


def _fit(sample: list[str], delimiter: str) -> tuple[int, int]:
    """How many rows the delimiter parts, and into how many cells."""
    widths = []
    try:
        for row in csv.reader(sample, delimiter=delimiter, skipinitialspace=True):
            widths.append(len(row))
    except csv.Error:
        pass  # the real reading reports it
    return sum(width > 1 for width in widths), sum(widths)


def _rows(lines: Iterator[str], delimiter: str) -> Iterator[list[str]]:
    lines, raw = tee(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    row = seen = 0
    try:
        for row, (cells, line) in enumerate(zip(reader, raw, strict=False), 1):
            seen += 1
            if reader.line_num != seen:
                record = [line, *islice(raw, reader.line_num - seen)]
                seen = reader.line_num
                if _swallows_rows(record, delimiter, len(cells)):
                    raise Refusal("table_unclosed_quote", row=row)
            elif line[-1] != "\n" and line[-1] != "\r" and _is_open(line, delimiter):
                cells[-1] = cells[-1].removesuffix(LOST) + LOST
            yield cells
    except csv.Error:  # a cell past the csv module's limit
        if reader.line_num > seen + 1:
            raise Refusal("table_unclosed_quote", row=row + 1) from None
        raise Refusal("table_cell_too_long", row=row + 1, limit=f"{limits.CELL_CHARACTERS:,}") from None


def _is_open(line: str, delimiter: str) -> bool:
    """Whether the line ends inside quotes: the reader then goes on into the next one."""
    return len(list(csv.reader([line, "\n"], delimiter=delimiter, skipinitialspace=True))) == 1


def _swallows_rows(record: list[str], delimiter: str, width: int) -> bool:
    """Tells a stray quote from a cell with line breaks, in a row that took several lines."""
    if not "".join(record[1:]).strip():
        return False
    # Two stray quotes, such as ditto marks, make good CSV; but then each line is a whole row by itself.
    if width > 2 and all(line.count(delimiter) == width - 1 for line in record):
        return True
    tight = [re.sub(f'" +(?=[{re.escape(delimiter)}\r\n]|$)', '"', line) for line in record]
    try:
        list(csv.reader(tight, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return True
    return False
