"""Keeps the ordering stage's account of each list: its rows, its overlaps with earlier lists, and its warnings."""

from collections import Counter
from collections.abc import Sequence

from pluto.findings import Finding
from pluto.mail.records import Keys, ListOutcome
from pluto.mail.row import Status
from pluto.mail.row_ids import ListNames
from pluto.mail.slippage import first_slip

FEW_ROWS = 4  # in a list this short, "most rows" says nothing
_OVERLAPS = ("duplicate", "duplicate_in_part", "duplicate_excluded", "duplicate_household_excluded")
_ABOUT_ANOTHER_ROW = ("duplicate", "opted_out")  # how the codes start whose `found` is a row's id


class ListTotals:
    """Give it the blocks in order. With `earlier_wins`, a duplicate of an earlier list's row is left out."""

    def __init__(self, names: ListNames, findings: Sequence[list[Finding]], *, earlier_wins: bool) -> None:
        self._names, self._earlier_wins = names, earlier_wins
        self._findings = findings
        self._statuses = [Counter[int]() for _ in names]
        self._overlaps = [Counter[int]() for _ in names]
        self._replaced_codes = [list[tuple[int, int]]() for _ in names]
        self._failing = [0] * len(names)

    def count(self, keys: Keys, start: int, statuses: bytearray, added: list[tuple[int, Finding]]) -> None:
        """A block from position `start`. In `added`, the ids of other rows become their lists and numbers."""
        names = self._names
        number = names.number_of(memoryview(keys.rows).cast("I")[0])
        for at, (index, finding) in enumerate(added if names.several else ()):
            if not finding.code.startswith(_ABOUT_ANOTHER_ROW):
                continue
            code, other = finding.code, names.number_of(int(finding.found))
            if other != number and code in _OVERLAPS:
                self._overlaps[number][other] += 1
                if code == "duplicate" and self._earlier_wins:
                    code, statuses[index] = "duplicate_excluded", Status.EXCLUDED
            added[at] = index, Finding(code, names.label(int(finding.found)), finding.suggested)
        self._statuses[number].update({status: statuses.count(status) for status in Status})
        self._replaced_codes[number] += [(start + index, code) for index, code in keys.replaced_codes]
        self._failing[number] += keys.failing

    def outcomes(self, rows: Sequence[int], codes: Sequence[int]) -> list[ListOutcome]:
        """`rows` and `codes` have the id and the sort key at each position."""
        outcomes = []
        for number, name in enumerate(self._names):
            statuses, failing, findings = (
                self._statuses[number],
                self._failing[number],
                [*self._findings[number]],
            )
            if (position := first_slip(self._replaced_codes[number], codes)) is not None:
                findings.append(Finding("postal_codes_slipped", str(self._names.row_of(rows[position]))))
            if 2 * failing > statuses.total() >= FEW_ROWS:
                findings.append(Finding("most_rows_fail", f"{failing:,} / {statuses.total():,}"))
            overlaps = {self._names[other]: count for other, count in sorted(self._overlaps[number].items())}
            outcomes.append(
                ListOutcome(name, {str(one): statuses[one] for one in Status}, overlaps, findings)
            )
        return outcomes
