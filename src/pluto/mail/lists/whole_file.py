"""Signs at a list's two ends that the file as a whole is damaged."""

from pluto.findings import Finding
from pluto.mail.lists import shapes
from pluto.mail.lists.columns.sample import Row
from pluto.mail.lists.mapping import Mapping
from pluto.tables import LOST

ENOUGH_ROWS = 10  # complete rows, after which one odd end alone is telling


def check_ends(mapping: Mapping, top: list[Row], last: Row, *, short: bool, unended: bool) -> list[Finding]:
    """Warns of a cut file or a slipped column. `short`: only the last row lacks cells; `unended`: its line end too."""
    number, cells = last
    if unended or any(cell.endswith(LOST) for cell in [cell for cell in cells if cell][-1:]):
        return [Finding("last_row_cut", str(number))]
    if number != top[0][0] and _has_slipped(mapping, top, last):
        return [Finding("column_slipped", f"{top[0][0]}, {number}")]
    if short and not all(_holds(mapping, cells)) and not any(cells[column] for column in mapping.company):
        return [Finding("last_row_cut", str(number))]
    return []


def _has_slipped(mapping: Mapping, top: list[Row], last: Row) -> bool:
    """Whether the names are a row off, which leaves an address alone at one end, and a name at the other."""
    first, end = _holds(mapping, top[0][1]), _holds(mapping, last[1])
    if {first, end} == {(True, False), (False, True)}:
        return True
    if end == (True, False) and not any(
        shapes.is_full_name(last[1][c].strip()) for c in mapping.person.name_columns()
    ):
        return False  # 以上, 合計
    # A cell inserted or deleted half-way down shows at the bottom only.
    before = [cells for number, cells in top if number != last[0]]
    complete = len(before) >= ENOUGH_ROWS and all(all(_holds(mapping, cells)) for cells in before)
    return complete and end[0] != end[1]


def _holds(mapping: Mapping, cells: list[str]) -> tuple[bool, bool]:
    """Whether the row has a name, and whether it has an address."""
    if mapping.otherwise and all(_holds(mapping.otherwise, cells)):
        return True, True
    names = mapping.person.name_columns() or mapping.company
    addresses = [column for place in mapping.places for column in place.text_columns()]
    return any(cells[column].strip() for column in names), any(cells[column].strip() for column in addresses)
