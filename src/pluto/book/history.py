"""What was sent to and heard from each person, year by year."""

import re
from collections.abc import Sequence
from datetime import date
from typing import Literal, NamedTuple, get_args

from pluto.book.columns import MARK_NAMES, WORDS
from pluto.book.database import IN_LIST, Database, to_json
from pluto.book.undo import Journal

Mark = Literal["sent", "received", "mourning", "returned"]
MARKS: tuple[Mark, ...] = get_args(Mark)
_BY_NAME = {name: mark for mark, name in MARK_NAMES.items()}
_WRITTEN = re.compile(rf"([0-9]{{4}})({'|'.join(_BY_NAME)})")


class WrittenHistory(NamedTuple):
    """One person's history as an export has it. `is_returned`: mail came back from their present address."""

    marks: str
    is_returned: bool

    def cell(self) -> str:
        words = [one[:4] + MARK_NAMES.get(one[5:], "") for one in self.marks.split()]
        return " ".join(words + [WORDS["still_returned"]] * self.is_returned)

    @classmethod
    def read(cls, cell: str) -> "WrittenHistory | None":
        """None for a cell that is empty, or has anything else in it."""
        words = cell.split()
        found = [_WRITTEN.fullmatch(word) for word in words if word != WORDS["still_returned"]]
        if not (found and all(found)):
            return None
        marks = sorted({f"{one[1]}:{_BY_NAME[one[2]]}" for one in found if one})
        return cls(" ".join(marks), len(found) < len(words))


class Mailing(NamedTuple):
    """A print run that was recorded as sent. `id` is the run's, and starts with its date."""

    id: str
    title: str
    year: int
    pieces: int


def token(year: int, mark: Mark) -> str:
    """One mark as it stands in `history.marks`."""
    return f"{year:04}:{mark}"


def greeting_year(today: date) -> int:
    """The year whose New Year cards are in hand: the coming one, from September on."""
    return today.year + (today.month >= 9)


class History:
    def __init__(self, database: Database, journal: Journal) -> None:
        self._database, self._journal = database, journal

    def of(self, person: int) -> list[str]:
        """The person's marks, as `token` writes them, oldest first."""
        return str(self._database.value("SELECT marks FROM history WHERE id = ?", person) or "").split()

    def mark(self, ids: Sequence[int], year: int, mark: Mark, on: bool = True) -> None:
        """Set or clear one mark. 返送 keeps the address as last checked, and holds while that is the person's."""
        wanted, changed = token(year, mark), {}
        with self._journal.change("mark") as change:
            for person, text in self._database.rows(
                f"SELECT id, marks FROM people LEFT JOIN history USING (id) WHERE id {IN_LIST}", to_json(ids)
            ):
                before = set((text or "").split())
                if (marks := before | {wanted} if on else before - {wanted}) != before:
                    changed[person] = " ".join(sorted(marks))
            change.put("history", [(person, marks) for person, marks in changed.items() if marks])
            change.delete("history", [person for person, marks in changed.items() if not marks])
            if mark == "returned" and on:
                sql = f"SELECT id, postal_code, address FROM checks WHERE id {IN_LIST}"
                change.put("returns", self._database.rows(sql, to_json(list(changed))))
            elif mark == "returned":
                change.delete("returns", [person for person, marks in changed.items() if mark not in marks])

    def totals(self, year: int) -> dict[Mark, int]:
        sql = "SELECT count(*) FROM history WHERE instr(marks, ?)"
        return {mark: self._database.value(sql, token(year, mark)) for mark in MARKS}

    def record(self, mailing: Mailing, ids: Sequence[int]) -> None:
        """Note a print run as sent to these people."""
        with self._journal.change("record") as change:
            change.put("mailings", [mailing])
            self.mark(ids, mailing.year, "sent")

    def mailings(self) -> list[Mailing]:
        """The newest first."""
        return [Mailing(*row) for row in self._database.rows("SELECT * FROM mailings ORDER BY id DESC")]
