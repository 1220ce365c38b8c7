"""What can be done with all the ticked people at once."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from pluto.book.audience import saved_audience
from pluto.book.exporting import export
from pluto.studio.session import Session
from pluto.studio.widgets import box, button, choice, menu, text, text_field


def ticked_menu(session: Session) -> None:
    people, say = session.book.people, session.say
    if not (count := people.count_ticked()):
        return

    async def apply(change: Callable[[list[int]], None], done: str = "") -> None:
        await session.change(lambda _: change(people.ticked()))
        if done:
            session.toast(say(done, count=count))

    with menu(say("people.ticked", count=count), "o_check_box", worded=True):
        ui.menu_item(say("people.print_ticked"), lambda: _print(session))
        ui.menu_item(say("people.fill"), lambda: _ask_fill(session, count))
        ui.menu_item(say("people.switch_off"), lambda: apply(partial(people.set_off, off=True)))
        ui.menu_item(say("people.switch_on"), lambda: apply(partial(people.set_off, off=False)))
        ui.menu_item(say("people.export_ticked"), lambda: _export(session))
        ui.separator()
        ui.menu_item(say("people.delete_ticked"), lambda: apply(people.delete, "people.deleted"))
    button(say("people.untick"), lambda: apply(partial(people.tick, on=False)), "quiet")


async def _print(session: Session) -> None:
    with session.saving():
        session.book.settings.set("audience", saved_audience(session.book).changed(who="ticked"), "audience")
    await session.go("print")


async def _export(session: Session) -> None:
    book, path = session.book, session.studio.scratch_file(f"{session.book.name}.xlsx")
    await session.work(
        session.say("people.exporting"), lambda _: export(book, book.people.ticked(), path), stoppable=False
    )
    session.download(path)


def _ask_fill(session: Session, count: int) -> None:
    book, say = session.book, session.say
    columns = book.settings.columns

    async def fill() -> None:
        dialog.close()
        await session.change(
            lambda _: book.people.fill(book.people.ticked(), column.value, words.value or "")
        )
        session.toast(say("people.filled", count=count))

    with session.dialog(say("people.fill")) as dialog:
        text(say("people.fill_advice", count=count), "soft")
        names = {at: columns.names[at] for at in columns.in_form_order()}
        column = choice(say("people.field"), names, columns.having("group")[0])
        words = text_field(say("people.content")).props("autofocus")
        with box("actions"):
            button(say("shell.cancel"), dialog.close)
            button(say("people.fill_go"), fill, "primary")
