"""The menu in the bar: a book's columns and backups, the postal data, and the language."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from nicegui import ui

from pluto.address import postal_status, update_postal_data
from pluto.address.postal.store import uninstall
from pluto.book.backups import Backup
from pluto.studio.column_dialog import ColumnDialog
from pluto.studio.session import Session, Visit
from pluto.studio.widgets import FilePicker, box, button, text


def book_menu_items(session: Session) -> None:
    say = session.say
    ui.menu_item(say("menu.other_book"), lambda: session.client.open("/"))
    ui.separator()
    ui.menu_item(say("menu.columns"), lambda: ColumnDialog(session))
    ui.menu_item(say("menu.backups"), lambda: _backups(session))
    ui.separator()
    studio_menu_items(session)


def studio_menu_items(visit: Visit) -> None:
    def switch() -> None:
        visit.studio.set_lang("en" if visit.lang == "ja" else "ja")
        ui.navigate.reload()

    ui.menu_item(visit.say("menu.postal"), lambda: _postal_data(visit))
    ui.menu_item(visit.say("menu.other_language"), switch)


def _backups(session: Session) -> None:
    book, say = session.book, session.say

    def show() -> None:
        with rows.clear():
            for backup in (backups := book.backups.all()):
                with box("line"):
                    text(say("menu.taken", at=backup.taken), "grow figure")
                    button(say("menu.restore"), partial(restore, backup))
            if not backups:
                text(say("menu.no_backups"), "soft")

    async def take() -> None:
        await session.work(say("shell.saving"), lambda _: book.backups.take(), stoppable=False)
        show()

    async def restore(backup: Backup) -> None:
        dialog.close()
        await session.change(lambda _: book.backups.restore(backup))
        session.toast(say("menu.restored", at=backup.taken))

    async def save_copy() -> None:
        path = session.studio.scratch_file(book.path.name)
        await session.work(say("shell.saving"), lambda _: book.database.copy_to(path), stoppable=False)
        session.download(path)

    with session.dialog(say("menu.backups"), size="wide") as dialog:
        text(say("menu.backups_advice"), "soft")
        rows = box("stack rows scrolls")
        with box():
            text(say("menu.place"), "subheading")
            text(str(book.path), "small path")
        with box("actions"):
            button(say("menu.take"), take)
            button(say("menu.save_copy"), save_copy, icon="o_download")
            box("grow")
            button(say("shell.close"), dialog.close, "primary")
    show()


def _postal_data(visit: Visit) -> None:
    say = visit.say

    def show() -> None:
        status = postal_status()
        source = say("menu.postal_installed" if status.installed else "menu.postal_bundled")
        line.text = say(
            "menu.postal_status",
            date=status.date,
            source=source,
            towns=status.town_rows,
            businesses=status.business_rows,
        )
        if status.merger_rows:
            line.text += say("menu.postal_mergers", rows=status.merger_rows, date=status.last_merger)
        if status.newer_bundled:
            line.text += say("menu.postal_newer", date=status.newer_bundled)
        back.visible = status.installed or bool(status.merger_rows)

    def reset() -> None:
        uninstall()
        postal_status()  # it may have to build the index

    async def update(files: list[Path]) -> None:
        await change(partial(update_postal_data, files))

    async def change(task: Callable[[], object]) -> None:
        await visit.work(say("menu.postal_updating"), lambda _: task(), stoppable=False)
        show()
        visit.clear_alert()
        visit.toast(say("menu.postal_updated"))
        if isinstance(visit, Session):
            await visit.refresh()

    with visit.dialog(say("menu.postal"), size="wide") as dialog:
        line = text("", "note")
        text(say("menu.postal_advice"), "soft")
        with box("actions"):
            with FilePicker(visit, say("menu.postal_choose"), update, kinds=(".zip", ".csv"), several=True):
                button(say("menu.postal_choose"), None)
            back = button(say("menu.postal_reset"), partial(change, reset), "quiet")
            box("grow")
            button(say("shell.close"), dialog.close, "primary")
    show()
