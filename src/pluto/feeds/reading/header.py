"""Tells a table's header row, and finds in it the columns that `--column` names."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from pluto.feeds.reading.fields import ChosenNames, FieldNames, fold_name
from pluto.findings import Problem, Refusal, UsageError
from pluto.text import fold

TITLE_ROWS = 30  # the header is looked for in so many
_PLACE = re.compile(r"([a-z]{1,2})|([1-9][0-9]{0,3})")


class FeedHeader(NamedTuple):
    """A table's column names, and the columns that were chosen for fields."""

    names: list[str]
    chosen: ChosenNames


class HeaderSearch:
    """Offer it the first rows, one by one."""

    def __init__(self, fields: FieldNames) -> None:
        self._fields = fields
        self._widest: list[str] = []
        self._lacking: Problem | None = None

    def header(self, cells: Sequence[str]) -> FeedHeader | None:
        """The row as a header, if it names the reference and another field."""
        names = [cell.strip() for cell in cells]
        filled = list(filter(None, names))
        if len(filled) > len(self._widest):
            self._widest, self._lacking = filled, None
        places = {field: self._places(wanted, names) for field, wanted in self._fields.chosen.items()}
        if missing := [self._fields.chosen[field] for field, found in places.items() if found is None]:
            if filled == self._widest:
                self._lacking = UsageError("feed_column_missing", name=missing[0][0], names=_shown(filled))
            return None
        fields = {*places, *map(self._fields.field_of, names)} - {None}
        if len(fields) < 2 or "reference" not in fields or len(filled) < 2:
            return None
        folded = list(map(fold_name, names))
        for place in {place for found in places.values() for place in found or ()}:
            if not folded[place] or folded.count(folded[place]) > 1:
                names[place] = f"#{place + 1}"
        return FeedHeader(
            names, {field: [names[place] for place in found or ()] for field, found in places.items()}
        )

    def failure(self) -> Problem:
        """Why no row was the header."""
        if any("\ufffd" in name for name in self._widest):
            return Refusal("feed_header_undecodable")
        first, second = [*self._widest, "A", "B"][:2] if len(self._widest) > 1 else ("A", "B")
        return self._lacking or Refusal(
            "feed_no_header", names=_shown(self._widest), first=first[:40], second=second[:40]
        )

    def _places(self, wanted: list[str], names: list[str]) -> list[int] | None:
        """Where the columns are. One name may be several, joined by +."""
        folded = list(map(fold_name, names))
        if wanted and fold_name(whole := "+".join(wanted)) in folded:
            return [folded.index(fold_name(whole))]
        places = []
        for name in wanted:
            if fold_name(name) in folded:
                places.append(folded.index(fold_name(name)))
            elif (found := _PLACE.fullmatch(fold(name))) and (place := _index(found)) < len(names):
                places.append(place)
            else:
                return None
        return places


def _index(place: re.Match[str]) -> int:
    if place[2]:
        return int(place[2]) - 1
    return (
        sum((ord(letter) - ord("a") + 1) * 26**power for power, letter in enumerate(reversed(place[1]))) - 1
    )


def _shown(names: list[str]) -> str:
    return ", ".join(names)[:300]
