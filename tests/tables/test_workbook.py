"""Workbooks give the rows and the text that a spreadsheet shows."""

import datetime
import zipfile

import openpyxl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from pluto.findings import Refusal, UsageError
from pluto.tables import limits, read_table

EXPECTED = [["", "", "", ""], ["", "髙橋", "950045", "2001/2/3"]]


def xlsx(path):
    book = openpyxl.Workbook()
    book.active.append([])
    book.active.append([None, "髙橋", 950045, datetime.date(2001, 2, 3)])
    book.save(path)


def xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    sheet.write(1, 1, "髙橋")
    sheet.write(1, 2, 950045)
    sheet.write(1, 3, datetime.date(2001, 2, 3), xlwt.easyxf(num_format_str="yyyy/m/d"))
    book.save(str(path))


def ods(path):
    book, table, row, name = (
        OpenDocumentSpreadsheet(),
        Table(name="a"),
        TableRow(),
        TableCell(valuetype="string"),
    )
    name.addElement(P(text="髙橋"))
    number, date = (
        TableCell(valuetype="float", value=950045),
        TableCell(valuetype="date", datevalue="2001-02-03"),
    )
    for cell in (TableCell(), name, number, date):
        row.addElement(cell)
    table.addElement(TableRow())
    table.addElement(row)
    book.spreadsheet.addElement(table)
    book.save(str(path))


def code_of(path):
    with pytest.raises(Refusal) as refusal:
        list(read_table(path))
    return refusal.value.code


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_rows_and_columns_keep_their_places_whatever_the_file_is_called(tmp_path, write):
    write(tmp_path / "list.csv")
    assert list(read_table(tmp_path / "list.csv")) == EXPECTED


@pytest.mark.parametrize("write", [xlsx, xls, ods])
@pytest.mark.parametrize("share", [0.01, 0.1, 0.3, 0.6])
def test_a_cut_off_workbook(tmp_path, write, share):
    write(path := tmp_path / "list")
    content = path.read_bytes()
    path.write_bytes(content[: int(len(content) * share)])
    assert code_of(path) == "workbook_damaged"


def test_sheets_by_name_or_number_and_hidden_ones_only_when_asked(tmp_path):
    book = openpyxl.Workbook()
    book.active.sheet_state = "hidden"
    for sheet in (book.active, book.create_sheet("Ｂ"), book.create_sheet("1")):
        sheet.append([sheet.title])
    book.active = 1
    book.save(path := tmp_path / "a.xlsx")
    for wanted, title in ((None, "Ｂ"), (" b", "Ｂ"), ("1", "1"), ("2", "Ｂ"), ("sheet", "Sheet")):
        assert list(read_table(path, wanted)) == [[title]]
    with pytest.raises(UsageError, match="Sheet, Ｂ, 1"):
        read_table(path, "C")


def test_a_stray_value_in_the_far_corner(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "a.xlsx")
    assert code_of(tmp_path / "a.xlsx") == "workbook_too_many_cells"


def test_the_unpacked_size_is_limited(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "WORKBOOK_BYTES", 1 << 20)
    xlsx(path := tmp_path / "a.xlsx")
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding", bytes(1 << 20))
    assert code_of(path) == "workbook_too_large"


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("password.xls", "workbook_locked"),
        ("default-key.xlsx", "workbook_locked"),
        ("password.odt", "workbook_locked"),
        ("ja.doc", "table_wrong_type"),
        ("ja.docx", "table_wrong_type"),
        ("ja.odt", "table_wrong_type"),
        ("modern.numbers", "table_wrong_type"),
        ("photo.heic", "table_wrong_type"),
    ],
)
def test_real_files_that_are_no_open_workbook(shared, name, code):
    assert code_of(shared / "data/documents" / name) == code


def ods_with_a_value_at(path, rows, columns):
    """Padded with empty cells and rows to the sheet's edges, as LibreOffice saves it."""
    book, table, row = OpenDocumentSpreadsheet(), Table(name="a"), TableRow()
    for cell in (
        TableCell(numbercolumnsrepeated=columns),
        TableCell(valuetype="float", value=1),
        TableCell(numbercolumnsrepeated=1000),
    ):
        row.addElement(cell)
    above, below = TableRow(numberrowsrepeated=rows), TableRow(numberrowsrepeated=900_000)
    for empty in (above, below):
        empty.addElement(TableCell(numbercolumnsrepeated=1024))
    for each in (above, row, below):
        table.addElement(each)
    book.spreadsheet.addElement(table)
    book.save(str(path))
    return path


def test_a_stray_value_in_an_ods_file(tmp_path):
    assert code_of(ods_with_a_value_at(tmp_path / "a.ods", 90_000, 1000)) == "workbook_too_many_cells"
    assert list(read_table(ods_with_a_value_at(tmp_path / "a.ods", 1, 1))) == [["", ""], ["", "1"]]


def test_a_stray_value_in_an_xls_file(tmp_path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("a")
    sheet.write(0, 0, "x")
    sheet.write(65_535, 255, "x")
    book.save(str(tmp_path / "a.xls"))
    assert code_of(tmp_path / "a.xls") == "workbook_too_many_cells"


def test_a_stray_value_far_down_is_judged_by_the_real_width(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["B1048576"] = "x"
    book.save(path := tmp_path / "a.xlsx")
    assert next(read_table(path)) == ["x", ""]
    book.active["Z1"] = "x"
    book.save(path)
    assert code_of(path) == "workbook_too_many_cells"
