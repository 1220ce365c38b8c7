"""Table files → rows, and cells → CSV that stays text in a spreadsheet."""

from pluto.tables.delimited import ends_in_mid_line
from pluto.tables.guarding import csv_line, csv_lines, guard, unguard
from pluto.tables.reading import Worksheet, read_sheets, read_table
from pluto.tables.text import LOST

__all__ = [
    "LOST",
    "Worksheet",
    "csv_line",
    "csv_lines",
    "ends_in_mid_line",
    "guard",
    "read_sheets",
    "read_table",
    "unguard",
]
