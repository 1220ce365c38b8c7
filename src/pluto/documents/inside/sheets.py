"""Rewrites a workbook so that LibreOffice shows what its author saw: the saved values of formulas, and 元年.

LibreOffice calculates some formulas anew, although it lacks functions such as XLOOKUP, and today is another day.
So a formula that has a saved value is taken out, and the value stays.
"""

import re
import struct
import zipfile
from collections.abc import Callable, Iterator
from copy import deepcopy
from datetime import date
from pathlib import Path

import olefile

from pluto.documents.inside.members import rewrite_members

TAG = rb"(?:\w+:)?"  # some programs give the elements a prefix
FORMULA = rb"<%sf\b(?:[^>]*/>|[^>]*>[^<]*</%sf>)(?=\s*<%sv\b[^>/]*>%%s)" % (TAG, TAG, TAG)
WITH_VALUE = re.compile(FORMULA % rb"[^<]")
# A program that cannot calculate saves 0, and asks for a full calculation. Other cells may need a shared formula.
WITH_REAL_VALUE = re.compile(rb"(?!<[^>]*\"shared\")" + FORMULA % rb"(?!0<)[^<]")
PLACEHOLDER = re.compile(
    rb"(<%sf\b(?:[^>]*/>|[^>]*>(?![^<]*_xlfn)[^<]*</%sf>))\s*<%sv>0</%sv>" % ((TAG,) * 4)
)
UNCALCULATED = re.compile(rb'fullCalcOnLoad="(?:1|true)"')
NUMBER_CELL = re.compile(
    rb'(<%sc\b(?![^>]*\bt="[^n])[^>]*\bs=")(\d+)("[^>/]*>\s*<%sv>)([\d.]+)(?=<)' % (TAG, TAG)
)
OPEN_DOCUMENT_CELL = re.compile(rb"<table:table-cell\b(?=[^>]*\boffice:value-type=)[^>]*>")
OPEN_DOCUMENT_FORMULA = re.compile(rb'\stable:(?:formula|number-matrix-\w+-spanned)="[^"]*"')

GANNEN = "{http://schemas.microsoft.com/office/spreadsheetml/2015/02/main}formatCode16"
JAPANESE = re.compile(r"\[\$(?:-ja-JP(?:-x-gannen)?(?:,\w+)?)?\]", re.IGNORECASE)
ERA_YEAR = re.compile(r'"[^"]*"|\[[^]]*\]|\\.|(e+)(?=["\\]?年)', re.IGNORECASE)
ERAS = (date(1912, 7, 30), date(1926, 12, 25), date(1989, 1, 8), date(2019, 5, 1))

# [MS-XLS] records
FORMULA_RECORD, NUMBER, LABEL, BOOLERR, STRING, UNKNOWN = 0x0006, 0x0203, 0x0204, 0x0205, 0x0207, 0x7FFF
FORMULA_PARTS = (0x0221, 0x04BC)  # Array and ShrFmla
FORMAT, END_OF_PART = 0x041E, 0x000A
RECORD = struct.Struct("<HH")
EMPTY_TEXT = b"\x03\0\0\0\0\0\xff\xff"
BIFF8 = b"\x09\x08\x10\0\0\x06"


def keep_saved_values(source: Path, type: str) -> bool:
    """Change the workbook in place, and tell whether a 元年 format was lost. Other documents are left alone."""
    if type == "xlsx":
        _rewrite_xlsx(source)
    elif type == "ods":
        rewrite_members(source, lambda name: _without_formulas if name == "content.xml" else None)
    elif type == "fods":
        source.write_bytes(_without_formulas(source.read_bytes()))
    elif type == "xls" and olefile.isOleFile(str(source)):
        with olefile.OleFileIO(str(source), write_mode=True) as compound:
            book = compound.openstream("Workbook").read() if compound.exists("Workbook") else b""
            if book.startswith(BIFF8):
                dated = _with_plain_era_formats(book)
                if (changed := _without_formula_records(dated)) != book:
                    compound.write_stream("Workbook", changed)
                return dated != book
    return False


def _without_formulas(content: bytes) -> bytes:
    if b"table:formula" not in content:
        return content
    return OPEN_DOCUMENT_CELL.sub(lambda cell: OPEN_DOCUMENT_FORMULA.sub(b"", cell[0]), content)


def _rewrite_xlsx(source: Path) -> None:
    with zipfile.ZipFile(source) as archive:
        book, styles = (
            archive.read(name) if name in archive.namelist() else b""
            for name in ("xl/workbook.xml", "xl/styles.xml")
        )
    styles, first_year_styles = _with_first_year_styles(styles)
    epoch = date(1904, 1, 1) if re.search(rb'date1904="(?:1|true)"', book) else date(1899, 12, 30)
    first_years = [((era - epoch).days, (date(era.year + 1, 1, 1) - epoch).days) for era in ERAS]

    def restyle(cell: re.Match[bytes]) -> bytes:
        twin = first_year_styles.get(int(cell[2]))
        if twin and any(start <= float(cell[4]) < end for start, end in first_years):
            return b"%s%d%s%s" % (cell[1], twin, cell[3], cell[4])
        return cell[0]

    def edit_sheet(sheet: bytes) -> bytes:
        if b"f>" in sheet and UNCALCULATED.search(book):
            sheet = PLACEHOLDER.sub(rb"\1", WITH_REAL_VALUE.sub(b"", sheet))
        elif b"f>" in sheet:
            sheet = WITH_VALUE.sub(b"", sheet)
        return NUMBER_CELL.sub(restyle, sheet) if first_year_styles else sheet

    def editor(name: str) -> Callable[[bytes], bytes] | None:
        if name == "xl/styles.xml":
            return lambda _: styles
        return edit_sheet if re.fullmatch(r"xl/worksheets/[^/]+\.xml", name) else None

    rewrite_members(source, editor)


def _with_first_year_styles(styles: bytes) -> tuple[bytes, dict[int, int]]:
    """Give each cell style in Excel's 元年 format a twin that spells the year as 元. Also: style → its twin."""
    if b"x-gannen" not in styles and b"[$]" not in styles:
        return styles, {}
    from lxml import etree

    root = etree.fromstring(styles, etree.XMLParser(resolve_entities=False))
    formats, twins = root.findall("{*}numFmts/{*}numFmt"), {}
    last_id = max((int(one.get("numFmtId", 0)) for one in formats), default=0)
    for format in formats:
        code = format.get(GANNEN) or format.get("formatCode", "")
        format.attrib.pop(GANNEN, "")
        format.set("formatCode", known := JAPANESE.sub("[$-411]", code))
        if "x-gannen" in code:
            format.addnext(twin := deepcopy(format))
            twin.set("formatCode", ERA_YEAR.sub(lambda part: '"元"' if part[1] else part[0], known))
            twin.set("numFmtId", str(last_id := max(last_id, 200) + 1))
            twins[format.get("numFmtId")] = str(last_id)
    twin_styles = {}
    for cell_styles in root.findall("{*}cellXfs"):
        for number, style in enumerate(list(cell_styles)):
            if twin_id := twins.get(style.get("numFmtId")):
                twin_styles[number] = len(cell_styles)
                cell_styles.append(twin := deepcopy(style))
                twin.set("numFmtId", twin_id)
    return etree.tostring(root, encoding="UTF-8"), twin_styles


def _records(book: bytes) -> Iterator[tuple[int, int, int]]:
    """Each record's type, and where its data starts and ends."""
    end = 0
    while end + RECORD.size <= len(book):
        type, size = RECORD.unpack_from(book, end)
        yield type, end + RECORD.size, (end := end + RECORD.size + size)


def _with_plain_era_formats(book: bytes) -> bytes:
    """Turn each 元年 format, under which LibreOffice shows a day's serial number, into the one that gives 令和1年.

    A record cannot grow, so the quotes around 年, 月 and 日 make room.
    """
    changed = bytearray(book)
    for type, start, end in _records(book):
        if type == END_OF_PART:
            break
        if type == FORMAT and book[start + 4 : start + 5] == b"\1":  # its text is UTF-16
            code = book[start + 5 : end].decode("utf-16-le", "replace")
            if "[$]" in code or "x-gannen" in code:
                known = re.sub('"([年月日])"', r"\1", JAPANESE.sub("[$-411]", code)).encode("utf-16-le")
                if len(known) <= end - start - 5:
                    struct.pack_into(f"<HB{end - start - 5}s", changed, start + 2, len(known) // 2, 1, known)
    return bytes(changed)


def _without_formula_records(book: bytes) -> bytes:
    """Turn each Formula record into a record of its value, of the same length, so that no offset moves.

    An empty text is also what a program saves that cannot calculate, so that formula stays. Cells that share a
    formula go or stay together.
    """
    changed, waiting, records = bytearray(book), None, list(_records(book))
    formulas = [start for type, start, end in records if type == FORMULA_RECORD and end - start >= 22]
    # The expression of such a cell is one PtgExp, which names the first of them.
    kept = {book[at + 22 : at + 27] for at in formulas if book[at + 6 : at + 14] == EMPTY_TEXT}
    going = {at for at in formulas if book[at + 22 : at + 27] not in kept or book[at + 22] != 1}
    gone = False
    for type, start, end in records:
        if type == FORMULA_RECORD:
            value, waiting = book[start + 6 : start + 14], None
            if not (gone := start in going and value != EMPTY_TEXT):
                continue
            if value[6:] != b"\xff\xff":
                RECORD.pack_into(changed, start - RECORD.size, NUMBER, end - start)
            elif value[0] in (1, 2):  # a Boolean or an error
                RECORD.pack_into(changed, start - RECORD.size, BOOLERR, end - start)
                changed[start + 6 : start + 8] = value[2], value[0] - 1
            else:  # a text, which follows in a record of its own
                waiting = start
        elif type in FORMULA_PARTS and gone:
            RECORD.pack_into(changed, start - RECORD.size, UNKNOWN, end - start)
        elif type == STRING and waiting and end <= len(book) and end - waiting <= 0xFFFF:
            RECORD.pack_into(changed, waiting - RECORD.size, LABEL, end - waiting)
            changed[waiting + 6 : waiting + 6 + end - start] = book[start:end]
            waiting = None
    return bytes(changed)
