"""The most that a table file may hold. docs/lists.md states the same figures."""

ROWS = 20_000_000
COLUMNS = 16_384  # as in Excel, which may pad every line of a CSV to this width
CELL_CHARACTERS = 32_767  # as in Excel
LINE_CHARACTERS = 1_000_000
TEXT_BYTES = 8 << 30
# A workbook is held in memory, as a full rectangle of cells.
WORKBOOK_BYTES = 1 << 30
WORKBOOK_CELLS = 50_000_000
SMALL_WORKBOOK_CELLS = 10_000_000  # what a file of any size may span
CELLS_PER_BYTE = 4  # and what a larger one may, for each unpacked byte
