"""Cells of our CSV files stay text in a spreadsheet, and come back unchanged."""

import csv

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pluto.tables import csv_line, csv_lines, guard, unguard

CELLS = st.text("=+-@'\t\r\n\",－１٣12059/あ ", max_size=8) | st.from_regex(
    r"\d{1,4}[-－]\d{1,3}(-\d)?", fullmatch=True
)


@pytest.mark.parametrize(
    "cell", ["=1+1", "+81", "-", "@a", "\tx", "\rx", "＝1", "1-2-3", "1-2", "１－２", "2045-3", "'=1"]
)
def test_risky_cells_are_guarded(cell):
    assert guard(cell) == "'" + cell


@pytest.mark.parametrize(
    "cell", ["", "154-0023", "若林1-2-3", "26300233-30-8-403", "03-0000-0000", "2020-01-02", "'t", "12"]
)
def test_other_cells_are_left_alone(cell):
    assert guard(cell) == cell


@given(CELLS)
def test_unguard_undoes_guard(cell):
    assert unguard(guard(cell)) == cell


@settings(max_examples=500)
@given(st.lists(CELLS, min_size=2, max_size=3))
def test_a_line_reads_back_as_its_guarded_cells(cells):
    assert list(csv.reader([csv_line(cells)])) == [list(map(guard, cells))]


@given(st.lists(st.lists(CELLS | st.just("架空"), min_size=2, max_size=3), max_size=3), st.integers(0, 60))
def test_many_lines_at_once_are_the_same_lines(odd, place):
    rows = [["架空", ""]] * 60
    rows[place:place] = odd
    assert csv_lines(rows) == [csv_line(row).encode() for row in rows]
