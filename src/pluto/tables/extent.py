"""Measures a workbook's sheets before they are loaded.

calamine holds a sheet as a full rectangle, so one stray value far from the data can abort the process.
"""

import re
import struct
from collections.abc import Iterator
from zipfile import ZipFile

from pluto.findings import Refusal
from pluto.tables import limits

LAST_SHORT_COLUMN = 26  # Z
# xlsx: cells that are only formatted end in "/>".
_COLUMN = re.compile(rb'c r="([A-Z]{1,3})\d+"[^>]*(?<!/)>')
_FAR_COLUMN = re.compile(rb'c r="([A-Z]{2,3})\d+"[^>]*(?<!/)>')
_LAST_FILLED_ROW = re.compile(rb'.*c r="[A-Z]+(\d+)"[^>]*(?<!/)>', re.DOTALL)
_HIDDEN_ROW = re.compile(rb'row r="\d+"[^>]* hidden="(?:1|true)"')
# ods: a sheet, a row or a cell, and its attributes.
_ODS_TAG = re.compile(rb"<table:(?:covered-)?table(-row|-cell|)(?=[\s/>])([^<>]*)>")
_REPEATS = re.compile(rb"""-repeated=["'](\d{1,18})""")
# xls: the DIMENSIONS record, with the row and the column after the last.
_XLS_DIMENSIONS = re.compile(rb"\x00\x02\x0e\x00..\0\0(..[\0\1]\0).\0(.[\0\1])\0\0", re.DOTALL)
# xlsb: the BrtWsDim record, with the last row and column.
_XLSB_DIMENSIONS = re.compile(rb"\x94\x01\x10.{4}(.{4}).{4}(.{4})", re.DOTALL)


def survey_archive(archive: ZipFile, unpacked: int) -> bool:
    """Refuses an xlsx, xlsb or ods file with a sheet that spans too much. True if it hides rows."""
    limit, hides_rows = _limit(unpacked), False
    for name in archive.namelist():
        if name == "content.xml":
            hides_rows |= _survey_ods(archive, name, limit)
        elif name.startswith("xl/worksheets/") and name.endswith(".xml"):
            hides_rows |= _survey_xlsx(archive, name, limit)
        elif name.startswith("xl/worksheets/sheet") and name.endswith(".bin"):
            with archive.open(name) as part:
                if found := _XLSB_DIMENSIONS.search(part.read(1024)):
                    row, column = struct.unpack("<II", found[1] + found[2])
                    _check(row + 1, column + 1, limit)
    return hides_rows


def survey_xls(content: bytes) -> None:
    """Refuses an xls file with a sheet that spans too much."""
    for height, width in _XLS_DIMENSIONS.findall(content):
        _check(int.from_bytes(height, "little"), int.from_bytes(width, "little"), _limit(len(content)))


def _survey_xlsx(archive: ZipFile, name: str, limit: int) -> bool:
    height, width, hides_rows = 0, LAST_SHORT_COLUMN, False
    for text in _whole_tags(archive, name):
        width = max(width, _widest(_FAR_COLUMN, text))
        height = max(height, int(last[1]) if (last := _LAST_FILLED_ROW.match(text)) else 0)
        hides_rows = hides_rows or bool(_HIDDEN_ROW.search(text))
    if height * width > limit and width == LAST_SHORT_COLUMN:  # only now is it worth looking at every cell
        width = max(_widest(_COLUMN, text) for text in _whole_tags(archive, name))
    _check(height, width, limit)
    return hides_rows


def _widest(column: re.Pattern[bytes], text: bytes) -> int:
    names = set(column.findall(text))
    return max(
        (sum((letter - 64) * 26**i for i, letter in enumerate(name[::-1])) for name in names), default=0
    )


def _survey_ods(archive: ZipFile, name: str, limit: int) -> bool:
    """Cells have no addresses here, so they are counted."""
    row = column = width = 0
    hides_rows = False
    for text in _whole_tags(archive, name):
        for kind, attributes in _ODS_TAG.findall(text):
            count = int(repeats[1]) if (repeats := _REPEATS.search(attributes)) else 1
            if kind == b"-cell":
                column += count
                if b"value-type" in attributes:
                    width = max(width, column)
                    _check(row, width, limit)
            elif kind == b"-row":
                row, column = row + count, 0
                hides_rows = hides_rows or b'visibility="collapse' in attributes or b'="filter"' in attributes
            else:
                row = width = 0
    return hides_rows


def _whole_tags(archive: ZipFile, name: str) -> Iterator[bytes]:
    """An XML file in chunks that cut no tag of ordinary length."""
    rest = b""
    with archive.open(name) as part:
        while chunk := part.read(1 << 20):
            text = rest + chunk
            cut = text.rfind(b"<", -4096)
            text, rest = (text, b"") if cut < 0 else (text[:cut], text[cut:])
            yield text
    yield rest


def _limit(unpacked: int) -> int:
    """A small file cannot fill a large rectangle: a filled cell takes ten bytes or more."""
    return min(limits.WORKBOOK_CELLS, max(limits.SMALL_WORKBOOK_CELLS, limits.CELLS_PER_BYTE * unpacked))


def _check(height: int, width: int, limit: int) -> None:
    if height * width > limit:
        raise Refusal("workbook_too_many_cells", rows=f"{height:,}", columns=f"{width:,}", limit=f"{limit:,}")
