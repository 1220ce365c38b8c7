"""Decides which rows are left out: stop lists first, then opt-outs on other rows, then duplicates."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from pluto.findings import Finding
from pluto.mail.selection.duplicates import Duplicates
from pluto.mail.selection.flags import FlaggedRows
from pluto.mail.selection.identity import Identity, Unit


class Decision(NamedTuple):
    """What to report about a row, and whether it gets no piece. A finding about another row has its number."""

    findings: tuple[Finding, ...]
    left_out: bool


def select(
    rows: Sequence[Identity], *, dedupe: Unit | None = None, stopped: Mapping[int, Finding] | None = None
) -> dict[int, Decision]:
    """The decision for each row that has one, by its number. Of two duplicates the earlier is kept.

    `dedupe` is the unit that gets one piece; without it duplicates are only reported.
    `stopped` has what `OptOuts.match` found, by row.
    """
    lots, stopped = Counter(one.lot for one in rows), stopped or {}
    selector = Selector(dedupe, FlaggedRows(one for one in rows if one.flag))
    decisions = (
        (one.row, selector.judge(one, stopped.get(one.row), shares_lot=lots[one.lot] > 1)) for one in rows
    )
    return {row: decision for row, decision in decisions if decision}


class Selector:
    """`select`, a row at a time and in list order, for a list that is not held in memory."""

    def __init__(self, dedupe: Unit | None, flagged: FlaggedRows) -> None:
        self._duplicates, self._flagged = Duplicates(dedupe), flagged

    def judge(self, one: Identity, stop: Finding | None, *, shares_lot: bool) -> Decision | None:
        """`stop` is what the stop lists say. `shares_lot`: some other row is at the same lot."""
        if stop and stop.code == "suppressed":
            return Decision((stop,), True)
        flag = twin = None
        left_out = False
        if not one.excluded and self._flagged.lots and self._flagged.concerns(one):
            flag = self._flagged.judge(one)
        if flag and flag.code == "opted_out_elsewhere":
            return Decision((flag,), True)
        if shares_lot and one.lot and not one.excluded:
            twin, left_out = self._duplicates.judge(one)
        if left_out:
            flag = None  # the row that is kept has the same warning
        return Decision(tuple(filter(None, (stop, flag, twin))), left_out) if stop or flag or twin else None
