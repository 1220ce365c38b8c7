"""Excel and OpenDocument workbooks: a row for each posting, under a header."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec

from pluto.feeds.reading.fields import FieldNames
from pluto.feeds.reading.header import TITLE_ROWS, HeaderSearch
from pluto.feeds.reading.values import NamedTexts, without_controls
from pluto.feeds.reading.window import AnyFormat, FeedRecord, by_header
from pluto.tables import read_sheets

KEPT_CHARACTERS = 300  # of each cell of a row over the limit, to find its reference
_cells = msgspec.msgpack.Decoder(list[str]).decode


class WorkbookFormat(AnyFormat, tag="Workbook"):
    """A record is the cells of one row, as MessagePack."""

    header: list[str]

    def parse(self, record: FeedRecord) -> NamedTexts:
        return by_header(self.header, map(without_controls, _cells(record.data)))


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
