"""The search field and the filters above a list of people."""

from collections.abc import Callable
from functools import partial
from typing import Any, get_args

from nicegui import ui

from pluto.book import Query
from pluto.book.search import Show
from pluto.studio.session import Session
from pluto.studio.widgets.controls import box, button, choice, menu


def value_choices(session: Session, column: int) -> dict[str, str]:
    """A column's commonest values, each with its number of people."""
    say = session.say
    return {
        value: say("people.value", value=value[:40] or say("people.blank"), count=count)
        for value, count in session.book.search.values(column)
    }


class Finder:
    """Edits `session.query`, and calls `on_change` when the user has."""

    def __init__(self, session: Session, on_change: Callable[[], None]) -> None:
        self._session, self._on_change, say = session, on_change, session.say
        self._field = ui.input(value=session.query.text, placeholder=say("people.search_hint")).classes(
            "search"
        )
        self._field.props("outlined dense debounce=40 autocomplete=off type=search")
        self._field.props["aria-label"] = say("people.search")
        self._field.on_value_change(lambda event: self._change(text=event.value or ""))
        with self._field.add_slot("prepend"):
            ui.icon("o_search")
        with menu(say("people.filter"), "o_filter_list", worded=True):
            for show in get_args(Show):
                ui.menu_item(
                    say(f"people.show_{show}"),
                    self.clear if show == "all" else partial(self._change, show=show),
                )
            ui.separator()
            ui.menu_item(say("people.by_column"), self._ask_column)
        box("grow").style("flex-grow: 0.01")

    def add_filter_line(self) -> None:
        """Put the line that names the filters in force here, under the toolbar."""
        self._filters = box("filters")
        self._show_filters()

    def set(self, query: Query) -> None:
        self._session.query = query
        self._field.value = query.text
        self._show_filters()

    def clear(self) -> None:
        self.set(Query())
        self._on_change()

    def _change(self, **changes: Any) -> None:
        if (query := self._session.query._replace(**changes)) != self._session.query:
            self._session.query = query
            self._show_filters()
            self._on_change()

    def _show_filters(self) -> None:
        query, say = self._session.query, self._session.say
        names = self._session.book.settings.columns.names
        with self._filters.clear():
            if query.show != "all":
                button(say(f"people.show_{query.show}"), partial(self._change, show="all"), icon="o_close")
            if query.column is not None:
                words = f"{''.join(names[query.column : query.column + 1])}: {query.value[:40] or say('people.blank')}"
                button(words, partial(self._change, column=None), icon="o_close")
            if query.marks:
                words = " ".join(
                    say("history.marked", year=one[:4], mark=say(f"history.{one[5:]}")) for one in query.marks
                )
                button(words, partial(self._change, marks=()), icon="o_close")

    def _ask_column(self) -> None:
        session, say = self._session, self._session.say
        columns = session.book.settings.columns
        first = columns.having("group")[0]

        def chosen(value: str | None) -> None:
            if value is not None:
                dialog.close()
                self._change(column=column.value, value=value)

        with session.dialog(say("people.by_column")) as dialog:
            names = {at: columns.names[at] for at in columns.in_form_order()}
            column = choice(
                say("people.field"), names, first, lambda at: values.set_options(value_choices(session, at))
            )
            values = choice(say("people.content"), value_choices(session, first), None, chosen)
            with box("actions"):
                button(say("shell.cancel"), dialog.close)
