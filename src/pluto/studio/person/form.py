"""The fields of one person. Each keystroke is saved."""

import json
from collections.abc import Callable
from functools import partial

from nicegui import ui

from pluto.address import Candidate
from pluto.book import Conflict, Entry
from pluto.book.columns import ADDRESS, Columns
from pluto.studio.session import Session
from pluto.studio.widgets import box, button, fold_away, text, text_field

# Fields that share a line, where both are there.
NEIGHBOURS = [
    ("surname", "given_name"), ("reading", "reading"), ("honorific", "joint"), ("prefecture", "city"),
    ("department", "title"), ("floor", "room"), ("lot", "go"),
]  # fmt: skip
HINTS = ("honorific", "joint", "postal_code", "group")
MOST_EMPTY_FIELDS = 6  # more unprinted ones than this are folded away


class Form:
    """`entry` is the person as this form last saw them saved."""

    def __init__(self, session: Session, entry: Entry, on_saved: Callable[[], None]) -> None:
        self._session, self._book, self._on_saved = session, session.book, on_saved
        self.entry, self.columns = entry, session.book.settings.columns
        self._fields: dict[int, ui.input] = {}
        self._showing = self._has_typed = False
        self._filled_in = ""  # the address that a postal code has put in, while the user has not added to it
        self._lay_out(self.columns)

    def focus(self) -> None:
        next(iter(self._fields.values())).run_method("focus")

    def fill(self, entry: Entry) -> None:
        """Show the same person after a change. The field in use keeps its focus."""
        self.entry, self._showing = entry, True
        for at, field in self._fields.items():
            field.value = entry.cells[at]
        self._showing = False

    def _lay_out(self, columns: Columns) -> None:
        order, roles = columns.in_form_order(), [column.role for column in columns.all]
        idle = [at for at in order if not (roles[at] or self.entry.cells[at] or columns.all[at].own)]
        idle = idle if len(idle) > MOST_EMPTY_FIELDS else []
        order = [at for at in order if at not in idle]
        while order:
            at, following = order.pop(0), roles[order[0]] if order else None
            if roles[at] == "postal_code":
                self._code_line(columns.having("postal_code"))
                order = [other for other in order if roles[other] != "postal_code"]
            elif (roles[at], following) in NEIGHBOURS:
                with box("pair"):
                    self._field(at)
                    self._field(order.pop(0))
            else:
                self._field(at)
        if idle:
            with fold_away(self._session.say("person.empty_fields", count=len(idle))):
                for at in idle:
                    self._field(at)

    def _code_line(self, columns: list[int]) -> None:
        say = self._session.say
        with box("line").style("margin-top: 8px"):
            for at in columns:
                self._field(at).classes("grow").props("inputmode=numeric")
            with box("stack").style("gap: 0"):
                button(say("person.to_address"), self._offer_places, "inline").props("tabindex=-1")
                button(say("person.to_code"), partial(self._find_code, asked=True), "inline").props(
                    "tabindex=-1"
                )
        self._suggestions = box("stack suggestions scrolls").style("gap: 4px")

    def _field(self, at: int) -> ui.input:
        name, role, _ = self.columns.all[at]
        cell = self.entry.cells[at]
        field = text_field(
            name,
            cell,
            partial(self._typed, at),
            lines="\n" in cell or len(cell) > 18 or role in ("", "address"),
        )
        if role:
            field.classes("one-line")
        if role in HINTS:
            field.props["placeholder"] = self._session.say(f"person.hint_{role}")
        if role == "company":
            field.style("margin-top: 8px")
        if role in ADDRESS:
            field.on("blur", partial(self._find_code, asked=False), [])
        self._fields[at] = field
        return field

    def _typed(self, at: int, typed: str) -> None:
        if self._showing:
            return
        self._save({at: typed}, run=f"{self._session.client.id} {self.entry.id} {at}")
        if self.columns.all[at].role in ADDRESS:
            self._has_typed = True
            self._suggestions.clear()
        self._session.client.run_javascript(f"markSaved({json.dumps(typed)})")
        if self.columns.all[at].role == "postal_code":
            self._has_typed = False  # a code that the user has just cleared must not come back by itself
            self._suggestions.clear()
            if self.columns.text(self.entry.cells, *ADDRESS) in ("", self._filled_in):
                self._offer_places(asked=False)

    def _save(self, texts: dict[int, str], run: str | None = None) -> None:
        """What an earlier save failed to keep is still in its field, and is tried again."""
        seen = self.entry.cells
        unsaved = {
            at: field.value or "" for at, field in self._fields.items() if (field.value or "") != seen[at]
        }
        with self._session.saving():
            self._book.people.edit(self.entry.id, unsaved | texts, dict(enumerate(seen)), run)
            if (entry := self._book.people.get(self.entry.id)) is None:
                raise Conflict("book_person_gone")
        self.fill(entry)
        self._on_saved()

    def put(self, cells: list[str]) -> None:
        """Save cells that the engine has worked out from `entry`."""
        self._suggestions.clear()
        self._save({at: cell for at, cell in enumerate(cells) if cell != self.entry.cells[at]})

    def _offer_places(self, *, asked: bool = True) -> None:
        places = self._book.review.corrector().places_for_code(self.entry.cells)
        is_free = self.columns.text(self.entry.cells, *ADDRESS) in ("", self._filled_in)
        if len(places) == 1 and is_free:
            self._take(places[0])
        elif places or asked:
            self._suggest(places, "person.no_place")

    def _find_code(self, *, asked: bool) -> None:
        """Unasked, it fills only an empty field, and only with a sure code."""
        cells = self.entry.cells.copy()
        if not asked and (self.columns.text(cells, "postal_code") or not self._has_typed):
            return
        found = self._book.review.corrector().without_code(self._book.checks.tools().engine.check(self.entry))
        if found.postal_code and found.town:
            self.columns.put_code(cells, found.postal_code)
            self.put(cells)
        elif asked:
            self._suggest(list(found.candidates), "person.no_code")

    def _suggest(self, places: list[Candidate], otherwise: str) -> None:
        with self._suggestions.clear():
            text(self._session.say("person.choose_place" if places else otherwise), "soft small")
            for place in places:
                button(str(place), partial(self._take, place))

    def _take(self, place: Candidate) -> None:
        row = self._book.checks.tools().engine.check(self.entry)
        self.put(self._book.review.corrector().choose(self.entry.cells, row, place))
        self._filled_in = "" if row.address.lot else self.columns.text(self.entry.cells, *ADDRESS)
