"""A list of people of any length. Its top comes with each listing, and the browser asks for other rows in view."""

from collections.abc import Callable, Sequence
from itertools import count
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments

from pluto.book import Entry, Query
from pluto.book.search import Listed
from pluto.studio.session import Session

Cells = Callable[[Listed, Entry], dict[str, Any]]

SPARE_ROWS = 40  # sent on either side of those in view
MOST_ROWS_AT_ONCE = 300
ui.aggrid  # noqa: B018  # loading the element puts AG Grid in the page's import map


class PeopleGrid(ui.element, component="grid.js"):
    """Each of `columns` is an AG Grid column definition, with a `kind` of `grid.js` where it is not plain text.

    The grid is never the editor: grids swallow the first key of an IME's composition, and end on its Enter.
    """

    def __init__(
        self, session: Session, cells: Cells, on_choice: Callable[[int], Any], on_ticks: Callable[[], Any]
    ) -> None:
        super().__init__()
        self._session, self._cells, self._on_ticks = session, cells, on_ticks
        self.ids: list[int] = []
        self._order: tuple[str | int, bool] = "id", False
        self._query, self._turns = Query(), count()
        words = ("tick", "tick_all", "look", "held", "off", "opted_out", "returned")
        self.props.update(words={word: session.say(f"people.grid_{word}") for word in words}, columns=[])
        self.on("wants", self._deliver, throttle=0.05)
        self.on(
            "chosen", lambda event: on_choice(event.args["id"]), throttle=0.1
        )  # an arrow key may be held down
        self.on("sorted", self._sort)
        self.on("ticked", self._tick)

    def set_columns(self, columns: list[dict[str, Any]]) -> None:
        if columns != self.props["columns"]:
            self.props["columns"] = columns

    def list(self, query: Query, *, keep_place: bool = False) -> None:
        """Show the people whom the query finds, in the order that the user has asked the grid for."""
        self._query = query._replace(order=self._order[0], descending=self._order[1])
        self.ids = self._session.book.search.ids(self._query)
        self.props["listing"] = {
            "edition": next(self._turns),
            "count": len(self.ids),
            "rows": self._rows(self.ids[:SPARE_ROWS]),
            "keepPlace": keep_place,
        }

    def choose(self, person: int | None, *, reveal: bool = False) -> None:
        """Show this person as the chosen one."""
        at = self.ids.index(person) if reveal and person in self.ids else None
        self.props["chosen"] = {"id": person, "reveal": at, "turn": next(self._turns)}

    def redraw(self, ids: Sequence[int]) -> None:
        self.run_method("patch", self._rows(ids))

    def _rows(self, ids: Sequence[int]) -> Sequence[dict[str, Any]]:
        book = self._session.book
        listed, entries = book.search.listed(ids), {entry.id: entry for entry in book.people.each(ids)}
        return [
            _row(listed[one]) | self._cells(listed[one], entries[one])
            if one in listed and one in entries
            else {"id": one}
            for one in ids
        ]

    def _deliver(self, event: GenericEventArguments) -> None:
        start = max(0, event.args["first"] - SPARE_ROWS)
        ids = self.ids[start : min(event.args["last"] + SPARE_ROWS, start + MOST_ROWS_AT_ONCE)]
        self.run_method("deliver", self.props["listing"]["edition"], start, self._rows(ids))

    def _sort(self, event: GenericEventArguments) -> None:
        field = event.args["field"] or "id"
        self._order = int(field[1:]) if field[1:].isdecimal() else field, event.args["descending"]
        self.list(self._query)

    async def _tick(self, event: GenericEventArguments) -> None:
        """One person, all between two, or all who are listed."""
        session, ends = self._session, event.args.get("between")
        if ends and ends[0] == ends[1]:
            with session.saving():
                session.book.people.tick(ends[:1], event.args["on"])
            self.redraw(ends[:1])
            self._on_ticks()
            return
        places = (
            sorted(self.ids.index(one) for one in ends if one in self.ids) if ends else [0, len(self.ids)]
        )
        ids = self.ids[places[0] : places[-1] + 1] if places else []
        on = event.args["on"] if ends else not set(ids) <= set(session.book.people.ticked())
        await session.change(lambda _: session.book.people.tick(ids, on))


def _row(one: Listed) -> dict[str, Any]:
    status = "look" if one.to_look and one.status == "printed" else one.status
    return {"id": one.id, "ticked": bool(one.ticked), "status": status, "name": one.name}
