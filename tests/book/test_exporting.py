import csv

import openpyxl
import pytest

from pluto.book import Draft
from pluto.book.exporting import export
from tests.book.conftest import HEADER, TARO, cells, edit, standing

ROWS = [
    [*HEADER, "=見出し", "番号", "空"],
    [*TARO, "=1+1", "007", ""],
    [*TARO[:2], "𠮷田 花子", "<r>二行\n目</r>", "1-2-3", ""],
]


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
def test_an_export_gives_back_every_column_and_can_be_imported_again(
    book_of, shelf, opened, tmp_path, suffix
):
    book, path = book_of(*ROWS), tmp_path / f"out{suffix}"
    book.people.set_off([2], True)
    export(book, [1, 2], path)
    again = opened(shelf.create_from("再", Draft(path))[0])

    assert again.settings.columns.names[:6] == ROWS[0]
    assert cells(again, 1) == cells(book, 1)
    assert cells(again, 2) == cells(book, 2) | {"印刷しない": "○"}
    assert standing(again, 2) == "off"


def test_no_cell_becomes_a_formula(book_of, tmp_path):
    book = book_of(*ROWS)
    book.history.mark([1], 2026, "mourning")
    for name in ("out.csv", "out.xlsx"):
        export(book, [1], tmp_path / name)

    lines = list(csv.reader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))
    assert lines[1][3:] == ["'=1+1", "007", "", "2026喪中"]
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["D2"]
    assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_history_comes_back_from_an_export_as_marks(sample, shelf, opened, listed, tmp_path):
    sample.history.mark([1, 2], 2026, "returned")
    edit(sample, 2, 住所="北海道札幌市中央区北一条西5丁目6")
    ids = sample.people.ids()
    export(sample, ids, path := tmp_path / "out.xlsx")
    again = opened(shelf.create_from("再", Draft(path))[0])

    assert list(map(again.history.of, ids)) == list(map(sample.history.of, ids))
    assert [standing(again, person) for person in (1, 2)] == ["returned", "printed"]
    assert "送受履歴" not in again.settings.columns.names
    assert sample.add_list(Draft(path)).added == []
    (person,) = sample.add_list(Draft(listed([*HEADER, "送受履歴"], [*TARO, "毎年 2026送"]))).added
    assert cells(sample, person)["送受履歴"] == "毎年 2026送"
