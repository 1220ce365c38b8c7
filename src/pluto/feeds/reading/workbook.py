"""Excel and OpenDocument workbooks: a row for each posting, under a header.

The library holds a sheet in memory, with a copy of a shared text for each cell, so a workbook's size has a limit.
"""

import re
import zipfile
import zlib
from array import array
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import msgspec

from pluto.feeds.reading.fields import FieldNames
from pluto.feeds.reading.header import TITLE_ROWS, HeaderSearch
from pluto.feeds.reading.unpack import CHUNK, OFFICE_PARTS
from pluto.feeds.reading.values import NamedTexts, without_controls
from pluto.feeds.reading.window import AnyFormat, FeedRecord, by_header
from pluto.findings import Refusal
from pluto.tables import read_sheets
from pluto.text import HEAD_BYTES, file_type

WORKBOOK_BYTES = 100 << 20
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[\s/>]")
_SHARING_CELL = re.compile(rb"""t=["']s["'][^<]*+<(?:\w+:)?v>(\d{1,9})<""")
KEPT_CHARACTERS = 300  # of each cell of a row over the limit, to find its reference
_cells = msgspec.msgpack.Decoder(list[str]).decode


class WorkbookFormat(AnyFormat, tag="Workbook"):
    """A record is the cells of one row, as MessagePack."""

    header: list[str]

    def parse(self, record: FeedRecord) -> NamedTexts:
        return by_header(self.header, map(without_controls, _cells(record.data)))


def is_workbook(path: Path, max_bytes: int) -> bool:
    """Whether the file is for the reader of workbooks, which also says what else an Office file is."""
    with path.open("rb") as file:
        kind = file_type(file.read(HEAD_BYTES))
    size = path.stat().st_size if kind == "OLE" else _unpacked_size(path) if kind == "ZIP" else 0
    if size > WORKBOOK_BYTES:
        raise Refusal("feed_workbook_too_large", limit=WORKBOOK_BYTES >> 20)
    if size > max_bytes:
        raise Refusal("feed_too_large", limit=f"{max_bytes >> 20:,}")
    return bool(size)


def _unpacked_size(path: Path) -> int:
    """The size of a zip that is a workbook, with each cell's text written out; or else 0."""
    size = 0
    with (
        suppress(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OSError),
        zipfile.ZipFile(path) as archive,
    ):
        names = archive.namelist()
        if OFFICE_PARTS.intersection(names) and any(
            name.startswith(("xl/", "content.xml")) for name in names
        ):
            size = sum(member.file_size for member in archive.infolist())
            if size <= WORKBOOK_BYTES and "xl/sharedStrings.xml" in names:
                size += _repeated_bytes(archive)
    return size


def _repeated_bytes(archive: zipfile.ZipFile) -> int:
    """About how much an xlsx file saves by storing once a text that many cells have."""
    texts = archive.read("xl/sharedStrings.xml")
    starts = array("Q", (found.start() for found in _SHARED_TEXT.finditer(texts)))
    starts.append(len(texts))
    in_cells = 0
    for name in archive.namelist():
        if name.startswith("xl/worksheets/"):
            with archive.open(name) as sheet:
                while chunk := sheet.read(CHUNK):
                    numbers = map(int, _SHARING_CELL.findall(chunk))
                    in_cells += sum(starts[one + 1] - starts[one] for one in numbers if one + 1 < len(starts))
    return max(0, in_cells - len(texts))


def open_workbook(
    path: Path, sheet: str | None, fields: FieldNames, limit: int
) -> tuple[WorkbookFormat, Iterator[FeedRecord]]:
    """The named sheet, or else the first that has a feed's header."""
    search = HeaderSearch(fields)
    for one in read_sheets(path, sheet):
        rows = enumerate(one.rows(), 1)
        for _, cells in islice(rows, TITLE_ROWS):
            if header := search.header(cells):
                return WorkbookFormat(header.names, chosen=header.chosen), _records(rows, cells, limit)
    raise search.failure()


def _records(rows: Iterator[tuple[int, list[str]]], header: list[str], limit: int) -> Iterator[FeedRecord]:
    for row, cells in rows:
        if cells != header and any(map(str.strip, cells)):
            data = msgspec.msgpack.encode(cells)
            if too_large := len(data) > limit:
                data = msgspec.msgpack.encode([cell[:KEPT_CHARACTERS] for cell in cells])
            yield FeedRecord(row, row, data, too_large)
