"""Finds rows that address the same person, or the same household, as an earlier row."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from xxhash import xxh3_128_intdigest as _hash

from pluto.address import fold_name
from pluto.findings import Finding
from pluto.mail.selection.identity import Identity, Unit, full_names, loose, surnames

KEYS_AT_ONCE = 200_000


def shared_hashes(blocks: Sequence["array[int]"]) -> set[int]:
    """The 64-bit hashes that stand more than once in these sorted arrays, counted a range at a time."""
    ranges = sum(map(len, blocks)) // KEYS_AT_ONCE + 1
    shared: set[int] = set()
    for number in range(ranges):
        low, high = (number << 64) // ranges, (number + 1 << 64) // ranges
        counts: Counter[int] = Counter()
        for block in blocks:
            counts.update(block[bisect_left(block, low) : bisect_left(block, high)])
        shared.update(key for key, count in counts.items() if count > 1)
    return shared


class Duplicates:
    """Remembers the rows that it has judged, which must come in list order. `leave_out` gets one piece."""

    def __init__(self, leave_out: Unit | None) -> None:
        self._leave_out = leave_out
        self._first_rows: dict[int, int] = {}

    def judge(self, one: Identity) -> tuple[Finding | None, bool]:
        """What to report, and whether the row is left out. Only a row that prints can make others duplicates."""
        row, lot, room, _, company, department, name, joint, held, _, _, _ = one
        first_rows, place = self._first_rows, f"{lot}{room}"
        names = full_names(name, joint) if name else [fold_name(company + department)]
        people = [_hash(f"{place} person {folded}".encode()) for folded in names]
        # Colleagues who share a surname are no household.
        homes = (
            [_hash(f"{place} home {own}".encode()) for own in surnames(name)] if name and not company else []
        )
        on_lot = _hash(f"{lot} lot {loose(names[0])}".encode())
        is_new = first_rows.keys().isdisjoint([*people, *homes, on_lot])  # as nearly every neighbour is
        finding, left_out = (None, False) if is_new else self._compare(people, homes, on_lot)
        if not (held or left_out):
            for key in (*people, *homes[:1], on_lot):
                first_rows.setdefault(key, row)
        return finding, left_out

    def _compare(self, people: list[int], homes: list[int], on_lot: int) -> tuple[Finding, bool]:
        same = [str(self._first_rows[key]) for key in people if key in self._first_rows]
        kin = [str(self._first_rows[key]) for key in homes if key in self._first_rows]
        # A row that adds a joint name is more than a repeat: leaving it out would lose that person.
        if self._leave_out and len(same) == len(people):
            return Finding("duplicate_excluded", same[0]), True
        if self._leave_out == "household" and (same or kin):
            return Finding("duplicate_household_excluded", (same or kin)[0]), True
        if same:
            return Finding("duplicate" if len(same) == len(people) else "duplicate_in_part", same[0]), False
        if on_lot in self._first_rows:
            return Finding("duplicate_perhaps", str(self._first_rows[on_lot])), False
        return Finding("duplicate_household", kin[0]), False
