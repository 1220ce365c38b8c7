"""履歴: a click sets or clears a mark, and the ticked people are marked all at once."""

from datetime import date
from functools import partial
from typing import Any

from nicegui import ui
from nicegui.events import GenericEventArguments

from pluto.book import Entry
from pluto.book.history import MARKS, Mark, greeting_year, token
from pluto.book.search import Listed
from pluto.studio.session import Session
from pluto.studio.widgets import box, button, empty_state, heading, icon_button, menu, text
from pluto.studio.widgets.finder import Finder
from pluto.studio.widgets.grid import PeopleGrid

YEARS_SHOWN = 4


class HistoryScreen:
    needs_checks = True

    def __init__(self, session: Session) -> None:
        self._session, self._book, self._say = session, session.book, session.say
        self._year = greeting_year(date.today())
        with box("list-pane"):
            with box("toolbar"):
                self._finder = Finder(session, self._list)
                box("grow")
                icon_button("o_chevron_left", self._say("history.earlier"), partial(self._turn, -1))
                self._title = heading("")
                icon_button("o_chevron_right", self._say("history.later"), partial(self._turn, 1))
            self._finder.add_filter_line()
            with box("list-body"):
                self._grid = PeopleGrid(session, _cells, partial(setattr, session, "person"), self._summarise)
                self._grid.on("marked", self._clicked).on("key", self._pressed)
                self._empty = box("list-empty")
            self._foot = box("list-foot")
        self._aside = box("aside stack scrolls")
        self.refresh()

    def refresh(self) -> None:
        say = self._say
        self._title.text = say("history.year", year=self._year)
        self._grid.set_columns([
            {"field": "ticked", "kind": "tick", "width": 34, "minWidth": 34},
            {"field": "name", "headerName": say("people.name"), "width": 140},
            {"field": "address", "headerName": say("columns.address"), "flex": 1, "minWidth": 120},
            *map(self._year_column, range(self._year, self._year - YEARS_SHOWN, -1)),
        ])  # fmt: skip
        self._list(keep_place=True)

    def _year_column(self, year: int) -> dict[str, Any]:
        marks = [[token(year, mark), self._say(f"history.{mark}")] for mark in MARKS]
        width = 146 if self._session.lang == "ja" else 170
        title = self._say("history.year", year=year)
        return {
            "colId": str(year),
            "kind": "marks",
            "headerName": title,
            "width": width,
            "context": {"marks": marks},
        }

    def _list(self, *, keep_place: bool = False) -> None:
        session, say = self._session, self._say
        self._grid.list(session.query, keep_place=keep_place)
        self._grid.choose(session.person)
        with self._empty.clear():
            if not len(self._book.people):
                with empty_state(say("people.empty"), say("history.empty_advice")):
                    button(say("shell.to_people"), lambda: session.go("people"), "primary")
            elif not self._grid.ids:
                with empty_state(say("people.none_found"), say("people.none_found_advice")):
                    button(say("people.show_all"), self._finder.clear)
        self._summarise()

    def _summarise(self) -> None:
        with self._foot.clear():
            self._for_the_ticked()
        with self._aside.clear():
            self._totals()

    def _for_the_ticked(self) -> None:
        say, people = self._say, self._book.people
        listed, total = len(self._grid.ids), len(people)
        text(say("people.all" if listed == total else "people.some", count=listed, total=total), "soft grow")
        if not (count := people.count_ticked()):
            text(say("history.tick_advice"), "soft small")
            return
        text(say("history.for_ticked", count=count, year=self._year))
        for mark in MARKS:
            button(say(f"history.{mark}"), partial(self._mark_ticked, mark, True))
        with menu(say("history.clear"), "o_remove", worded=True):
            for mark in MARKS:
                ui.menu_item(
                    say("history.clear_one", mark=say(f"history.{mark}")),
                    partial(self._mark_ticked, mark, False),
                )
        button(
            say("people.untick"),
            lambda: self._session.change(lambda _: people.tick(people.ticked(), False)),
            "quiet",
        )

    def _totals(self) -> None:
        say, history = self._say, self._book.history
        heading(say("history.totals", year=self._year), "subheading")
        with box("stack rows"):
            for mark, count in history.totals(self._year).items():
                with box("line"):
                    text(say(f"history.{mark}_long"), "grow")
                    shown = button(
                        say("shell.count", count=count), partial(self._show_marked, mark), "inline"
                    )
                    shown.set_enabled(count > 0)
        text(say("history.mourning_rule"), "note small")
        text(say("history.returned_rule"), "note small")
        text(say("history.keys"), "soft small")
        heading(say("history.mailings"), "subheading").style("margin-top: 8px")
        with box("stack rows"):
            for mailing in (mailings := history.mailings()[:50]):
                with box("line"):
                    text(mailing.id[:10].replace("-", "/"), "soft small figure")
                    text(mailing.title, "grow clipped")
                    text(say("printing.pieces", count=mailing.pieces), "figure")
            if not mailings:
                text(say("history.no_mailings"), "soft small")

    def _turn(self, years: int) -> None:
        self._year += years
        self.refresh()

    def _show_marked(self, mark: Mark) -> None:
        self._finder.set(self._session.query._replace(marks=(token(self._year, mark),)))
        self._list()

    def _clicked(self, event: GenericEventArguments) -> None:
        year, name = event.args["token"].split(":")
        self._mark(event.args["id"], int(year), MARKS[MARKS.index(name)], event.args["on"])

    def _pressed(self, event: GenericEventArguments) -> None:
        if event.args["key"].isdecimal():
            person, mark = event.args["id"], MARKS[int(event.args["key"]) - 1]
            self._mark(person, self._year, mark, token(self._year, mark) not in self._book.history.of(person))

    def _mark(self, person: int, year: int, mark: Mark, on: bool) -> None:
        with self._session.saving():
            self._book.history.mark([person], year, mark, on)
        self._grid.redraw([person])
        self._summarise()

    async def _mark_ticked(self, mark: Mark, on: bool) -> None:
        ids = self._book.people.ticked()
        await self._session.change(lambda _: self._book.history.mark(ids, self._year, mark, on))
        word = "history.marked_all" if on else "history.cleared_all"
        self._session.toast(
            self._say(word, count=len(ids), year=self._year, mark=self._say(f"history.{mark}"))
        )


def _cells(listed: Listed, _: Entry) -> dict[str, Any]:
    return {"address": listed.address, "marks": listed.marks.split()}
