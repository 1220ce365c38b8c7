"""Reads the sheets of xlsx, xlsb, xls and ods files, with every cell as text."""

import datetime
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from pluto.findings import Refusal
from pluto.tables import extent, limits

_WORKBOOK_PARTS = {"xl/workbook.xml", "xl/workbook.bin"}
_OTHER_PARTS = {"word/": "Word", "ppt/": "PowerPoint", "index": "Numbers/Pages/Keynote"}
_ENCRYPTED_PACKAGE = "EncryptedPackage".encode("utf-16-le")
# The first record of an xls file, then perhaps WRITEPROTECT, then FILEPASS.
_XLS_PASSWORD = re.compile(rb"\x09\x08\x10\x00\x00\x06\x05\x00.{12}(?:\x86\0\0\0)?\x2f\x00", re.DOTALL)


class Workbook:
    """An open workbook. `visible` and `names` are its worksheets, in order."""

    def __init__(self, path: Path, *, zipped: bool) -> None:
        _check_size(path.stat().st_size)
        self.hides_rows = zipped and _survey_archive(path)
        if not zipped:
            extent.survey_xls(path.read_bytes())
        try:
            # Given a path, calamine would trust its extension.
            with path.open("rb") as file:
                self._book = CalamineWorkbook.from_filelike(file)
        except CalamineError:
            raise (Refusal("workbook_damaged") if zipped else _why_unreadable(path.read_bytes())) from None
        sheets = [sheet for sheet in self._book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        self.names = [sheet.name for sheet in sheets]
        self.visible = [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]

    def rows(self, name: str) -> Iterator[list[str]]:
        """Every row from the sheet's first, with every column from A."""
        try:
            sheet = self._book.get_sheet_by_name(name)
        except CalamineError:
            raise Refusal("workbook_damaged") from None
        # `iter_rows` gives the empty rows above the data, but not the empty columns to its left.
        margin = [""] * (sheet.start[1] if sheet.start else 0)
        for row in sheet.iter_rows():
            yield margin + [cell if type(cell) is str else _text(cell) for cell in row]


def _text(cell: object) -> str:
    """A number or a date, much as Japanese Excel shows it."""
    match cell:
        case bool():
            return str(cell).upper()
        case float():
            return f"{cell:.0f}" if cell.is_integer() else f"{cell:.15g}"
        case datetime.datetime() if cell.time() != datetime.time():
            return f"{cell.year}/{cell.month}/{cell.day} {cell.hour}:{cell:%M:%S}"
        case datetime.date():
            return f"{cell.year}/{cell.month}/{cell.day}"
    return str(cell)


def _check_size(size: int) -> None:
    if size > limits.WORKBOOK_BYTES:
        raise Refusal("workbook_too_large", limit=f"{limits.WORKBOOK_BYTES >> 30} GB")


def _survey_archive(path: Path) -> bool:
    """Refuses a zip file that is no workbook, is locked or would not fit in memory. True if it hides rows."""
    try:
        with zipfile.ZipFile(path) as archive:
            _check_size(unpacked := sum(member.file_size for member in archive.infolist()))
            names = archive.namelist()
            if "META-INF/manifest.xml" in names and "mimetype" in names:
                if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                    raise Refusal("workbook_locked")
                if b"spreadsheet" not in archive.read("mimetype"):
                    raise Refusal("table_wrong_type", kind="OpenDocument")
            elif _WORKBOOK_PARTS.isdisjoint(name.lower().replace("\\", "/") for name in names):
                kinds = (k for start, k in _OTHER_PARTS.items() for n in names if n.lower().startswith(start))
                raise Refusal("table_wrong_type", kind=next(kinds, "ZIP"))
            return extent.survey_archive(archive, unpacked)
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError):
        raise Refusal("workbook_damaged") from None


def _why_unreadable(compound_file: bytes) -> Refusal:
    if _ENCRYPTED_PACKAGE in compound_file or _XLS_PASSWORD.search(compound_file):
        return Refusal("workbook_locked")
    for stream, kind in (("WordDocument", "Word"), ("PowerPoint Document", "PowerPoint")):
        if stream.encode("utf-16-le") in compound_file:
            return Refusal("table_wrong_type", kind=kind)
    return Refusal("workbook_damaged")
