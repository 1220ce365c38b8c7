"""Finds rows that address the same person, or the same household, as an earlier row."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from xxhash import xxh3_128_intdigest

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
        row, lot, room, _, company, department, name, joint, held, *_ = one
        place = f"{lot}{room}"
        names = full_names(name, joint) if name else [fold_name(company + department)]
        people = [_key(place, "person", folded) for folded in names]
        # Colleagues who share a surname are no household.
        homes = [_key(place, "home", surname) for surname in surnames(name)] if name and not company else []
        same = [self._first_rows[key] for key in people if key in self._first_rows]
        kin = [self._first_rows[key] for key in homes if key in self._first_rows]

        # A row that adds a joint name is more than a repeat: leaving it out would lose that person.
        if self._leave_out and len(same) == len(people):
            return Finding("duplicate_excluded", str(same[0])), True
        if self._leave_out == "household" and (same or kin):
            return Finding("duplicate_household_excluded", str((same or kin)[0])), True
        nearby = self._first_rows.get(on_lot := _key(str(lot), "lot", loose(names[0])))
        if not held:
            for key in (*people, *homes[:1], on_lot):
                self._first_rows.setdefault(key, row)
        if same:
            return Finding(
                "duplicate" if len(same) == len(people) else "duplicate_in_part", str(same[0])
            ), False
        if nearby:
            return Finding("duplicate_perhaps", str(nearby)), False
        return (Finding("duplicate_household", str(kin[0])) if kin else None), False


def _key(place: str, kind: str, name: str) -> int:
    return xxh3_128_intdigest(f"{place} {kind} {name}".encode())
