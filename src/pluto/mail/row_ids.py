"""Row ids, which let several lists go through a job as one.

A row's id is its row number plus `ROWS_A_LIST` for each list before its own. So ids rise through the mailing, and with
one list an id is just the row number.
"""

from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

ROWS_A_LIST = 40_000_000
MOST_LISTS = 100  # their ids fit 32 bits


class ListNames(tuple[str, ...]):
    """The names of a job's lists, the earliest first."""

    __slots__ = ()

    @property
    def several(self) -> bool:
        return len(self) > 1

    def number_of(self, row_id: int) -> int:
        """Which list a row is from, counted from 0."""
        return row_id // ROWS_A_LIST if self.several else 0

    def row_of(self, row_id: int) -> int:
        return row_id % ROWS_A_LIST if self.several else row_id

    def cells(self, row_id: int) -> list[str]:
        """The `row` cell of a file's line, after a `list` cell if there are several."""
        return [*self[self.number_of(row_id) :][: self.several], str(self.row_of(row_id))]

    def label(self, row_id: int) -> str:
        """`12`, or `members.csv:12`."""
        return ":".join(self.cells(row_id))


def name_lists(paths: Sequence[str]) -> ListNames:
    """Each file's name, with as many of its folders as tell it from the others."""
    parts = [PurePath(path.encode(errors="replace").decode()).parts for path in paths]
    names = ["".join(one[-1:]) for one in parts]
    for depth in range(2, max(map(len, parts)) + 1):
        times = Counter(names)
        names = [
            "/".join(one[-depth:]) if times[name] > 1 else name
            for name, one in zip(names, parts, strict=True)
        ]
    return ListNames(names)
