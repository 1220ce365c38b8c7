"""The fields that say who gets the mailing."""

from collections.abc import Callable
from datetime import date
from typing import Any, get_args

from pluto.book.audience import Order, Past, Selection, Who, saved_audience, select_audience
from pluto.studio.session import Session
from pluto.studio.widgets import box, button, checkbox, choice, segments, text
from pluto.studio.widgets.finder import value_choices


def audience_fields(session: Session, selection: Selection, on_change: Callable[[], None]) -> None:
    book, say = session.book, session.say

    def choose(**changes: Any) -> None:
        with session.saving():
            book.settings.set("audience", saved_audience(book).changed(**changes), "audience")
        on_change()

    def choose_and_show(**changes: Any) -> None:
        choose(**changes)
        show_detail()

    async def choose_greeting(on: bool) -> None:
        """The year may follow, and its field must then show it."""
        choose(greeting=on, greeting_design=book.designs.current().id)
        if select_audience(book, saved_audience(book), today).year != selection.year:
            await session.refresh()

    def show_detail() -> None:
        audience, columns = saved_audience(book), book.settings.columns
        detail.visible = audience.who != "all"
        with detail.clear():
            if audience.who == "ticked":
                text(say("printing.ticked_advice", count=book.people.count_ticked()), "soft")
                button(say("shell.to_people"), lambda: session.go("people"), "inline")
            elif audience.who == "column":
                column = columns.having("group")[0] if audience.column is None else audience.column
                names = {at: columns.names[at] for at in columns.in_form_order()}
                choice(
                    say("people.field"), names, column, lambda at: choose_and_show(column=at, value=None)
                ).style("width: 250px")
                choice(
                    say("people.content"),
                    value_choices(session, column),
                    audience.value,
                    lambda value: choose(value=value),
                ).classes("grow")
            elif audience.who == "history":
                pasts = {past: say(f"printing.past_{past}") for past in get_args(Past)}
                choice(say("printing.past"), pasts, audience.past, lambda past: choose(past=past)).classes(
                    "grow"
                )

    audience, today = saved_audience(book), date.today()
    whos = {who: say(f"printing.who_{who}") for who in get_args(Who)}
    segments(say("printing.who"), whos, audience.who, lambda who: choose_and_show(who=who))
    detail = box("line")
    show_detail()
    with box("line").style("gap: 16px"):
        years = {
            year: say("history.year", year=year)
            for year in sorted({today.year - 1, today.year, today.year + 1, selection.year})
        }
        choice(
            say("printing.year"),
            years,
            selection.year,
            lambda year: choose(year=year, year_set=today),
        ).style("width: 117px")
        orders = {order: say(f"printing.order_{order}") for order in get_args(Order)}
        choice(say("printing.order"), orders, audience.order, lambda order: choose(order=order)).style(
            "width: 130px; margin-left: -8px"
        )
        with box("stack").style("gap: 2px"):
            checkbox(say("printing.greeting"), selection.greeting, choose_greeting)
            checkbox(say("printing.unsent_only"), audience.unsent_only, lambda on: choose(unsent_only=on))
