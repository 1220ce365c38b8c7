"""The top of a table: where its header is, and what its columns hold."""

from collections import Counter
from collections.abc import Collection
from functools import cached_property
from itertools import zip_longest

from pluto.mail.lists import shapes, words
from pluto.mail.lists.columns.labels import UNPRINTED, label_of
from pluto.mail.lists.columns.vocabulary import squeeze

SAMPLE_ROWS = 1_000  # filled rows that a list is judged by
HEADER_WITHIN = 100  # filled rows
CONTENT_ROWS = 200  # filled cells of a column that its content is judged by

Row = tuple[int, list[str]]


class ListSample:
    """A list's first rows. `above` and `rows` are those before and after `header`, which has an item a column."""

    def __init__(
        self, rows: list[Row], named_by_user: Collection[str] = (), *, whole: bool, headed: bool = False
    ) -> None:
        """`whole`: these are all the list's rows. `headed`: the first is known to be the header."""
        self.whole = whole
        at, header = (0, rows[0][1]) if headed else _find_header(rows, set(map(squeeze, named_by_user)))
        self.has_header = bool(header)
        self.header_number, self.header_row = rows[at] if header else (0, [])
        self.above, self.rows = rows[:at], rows[at + self.has_header :]
        lengths = Counter(len(cells) for _, cells in self.rows)
        self.usual_length = len(self.header_row) or max(lengths, key=lengths.__getitem__)
        self.width = max(_filled_width(cells) for cells in (header, *(cells for _, cells in self.rows)))
        self.header = [name.strip() for name in header[: self.width]] + [""] * (self.width - len(header))

    @cached_property
    def columns(self) -> list[list[str]]:
        """The cells of each column, row by row."""
        columns = zip_longest(self.header, *(cells for _, cells in self.rows), fillvalue="")
        return [[cell.strip() for cell in cells[1:]] for cells, _ in zip(columns, self.header, strict=False)]

    @cached_property
    def filled(self) -> list[list[str]]:
        return [[cell for cell in column if cell][:CONTENT_ROWS] for column in self.columns]

    def name(self, column: int) -> str:
        """The header, or else the letter that a spreadsheet shows."""
        return self.header[column] or letter(column)

    def names(self, columns: Collection[int]) -> str:
        """The columns' headers for a message, each with its letter, since two may have one header."""
        return ", ".join(
            f"{self.header[column].splitlines()[0]} ({letter(column)})"
            if self.header[column]
            else letter(column)
            for column in sorted(columns)
        )


def letter(column: int) -> str:
    return (letter(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


def _filled_width(cells: list[str]) -> int:
    return next((width for width in range(len(cells), 0, -1) if cells[width - 1].strip()), 0)


def _find_header(rows: list[Row], named_by_user: set[str]) -> tuple[int, list[str]]:
    """The header's index among the rows, and its cells; without a header, the first data row's index."""
    top = [[cell.strip() for cell in cells] for _, cells in rows[:HEADER_WITHIN]]
    is_data = [any(map(_is_data, cells)) for cells in top]
    first_data = is_data.index(True) if any(is_data) else len(top)
    best, at, header = 0, 0, list[str]()
    for index, cells in enumerate(top):
        if is_data[index]:
            if best > 1 and 2 * best > sum(map(bool, header)):
                break  # a later header, of a second table, must not turn these rows into titles
            continue
        tiers = [_under(top[index - 1], cells)] if index and not is_data[index - 1] else []
        for candidate in (cells, *tiers):
            known = _known(candidate, named_by_user)
            if known > best and (known > 1 or _could_head(index, top, first_data)):
                best, at, header = known, index, candidate
    if header or first_data == len(top):
        return at, header
    if first_data and _is_unknown_header(top[first_data - 1], top[first_data]):
        return first_data - 1, top[first_data - 1]
    return first_data, []


def _is_data(cell: str) -> bool:
    """Whether a cell is a postal code or an address, and no header such as 市区町村1 that passes for one."""
    return bool(shapes.is_code(cell)) or (shapes.is_address(cell) and not label_of(cell))


def _known(cells: list[str], named_by_user: set[str]) -> int:
    """How many different things the cells name."""
    labels = {label for cell in cells if cell and (label := label_of(cell)) and label.field != UNPRINTED}
    return len(labels) + len(named_by_user and named_by_user.intersection(map(squeeze, filter(None, cells))))


def _could_head(index: int, top: list[list[str]], first_data: int) -> bool:
    """Whether a row with one known word is the header: it is above the data, and no title over wider rows."""
    if index > first_data:
        return False
    below = top[min(max(first_data, index + 1), len(top) - 1)]
    return sum(map(bool, top[index])) > 1 or sum(map(bool, below)) == 1


def _under(upper: list[str], lower: list[str]) -> list[str]:
    """A header of two rows as one: 自宅 merged across 〒 and 住所, 氏名 merged down."""
    joined, group = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        group = above or group
        grouped = below and group and (label := label_of(group + below)) and label.field != UNPRINTED
        joined.append(group + below if grouped and sum(map(bool, upper)) > 1 else below or above)
    return joined


def _is_unknown_header(cells: list[str], data: list[str]) -> bool:
    """Whether a row of unknown words is a header: it has a word, and no name, over each code and address."""
    return (
        sum(map(bool, cells)) > 1
        and not any(shapes.is_full_name(cell) or cell in words.CATEGORIES for cell in cells)
        and all(
            above and not shapes.may_be_code(above) and not shapes.is_lot(above) and len(above) <= 20
            for above, below in zip_longest(cells, data, fillvalue="")
            if _is_data(below)
        )
    )
