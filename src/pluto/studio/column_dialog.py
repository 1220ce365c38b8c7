"""The dialog in which a book's columns are added, renamed, given a meaning and deleted."""

from collections.abc import Callable
from functools import partial

from pluto.book.column_edits import remove_column, rename_column
from pluto.book.columns import FLAGS, ROLES, Columns
from pluto.studio.importing import meaning_name
from pluto.studio.session import Session
from pluto.studio.widgets import box, button, choice, icon_button, text, text_field


class ColumnDialog:
    def __init__(self, session: Session) -> None:
        self._session, self._book, say = session, session.book, session.say
        with session.dialog(say("menu.columns"), size="wide") as dialog:
            text(say("menu.columns_advice"), "soft")
            self._rows = box("columns scrolls")
            with box("actions"):
                self._new = text_field(say("menu.new_column")).on("keydown.enter", self._add, [])
                button(say("menu.add_column"), self._add)
                box("grow")
                button(say("shell.close"), dialog.close, "primary")
        self._show()

    def _show(self) -> None:
        columns = self._book.settings.columns
        with self._rows.clear():
            for at in sorted(columns.in_form_order()):
                self._row(columns, at)

    def _row(self, columns: Columns, at: int) -> None:
        session, say, (name, role, _) = self._session, self._session.say, columns.all[at]
        meanings = {
            one: meaning_name(session, one) for one in ("", *ROLES) if one not in FLAGS or one == role
        }
        with box("line"):
            choice(name, meanings, role, partial(self._mean, at)).classes("grow")
            icon_button("o_edit", say("menu.rename_column", name=name), partial(self._ask_name, at, name))
            remove = icon_button(
                "o_delete", say("menu.remove_column", name=name), partial(self._ask_to_remove, at, name)
            )
            remove.style("" if columns.can_go(at) else "visibility: hidden")

    async def _change(self, change: Callable[[], None]) -> None:
        await self._session.change(lambda _: change())
        self._show()

    async def _mean(self, at: int, role: str) -> None:
        await self._change(partial(self._book.settings.set_role, at, role))

    async def _add(self) -> None:
        await self._change(partial(self._book.settings.add_column, self._new.value or ""))
        self._new.value = ""

    def _ask_name(self, at: int, was: str) -> None:
        say = self._session.say

        async def rename() -> None:
            await self._change(partial(rename_column, self._book, at, was, name.value or ""))
            dialog.close()

        with self._session.dialog(say("menu.rename_column", name=was)) as dialog:
            name = text_field(say("menu.column_name"), was).props("autofocus").on("keydown.enter", rename, [])
            text(say("menu.rename_advice"), "soft small")
            with box("actions"):
                button(say("shell.cancel"), dialog.close)
                button(say("menu.rename"), rename, "primary")

    def _ask_to_remove(self, at: int, name: str) -> None:
        say = self._session.say

        async def remove() -> None:
            dialog.close()
            await self._change(partial(remove_column, self._book, at, name))

        with self._session.dialog(say("menu.remove_column", name=name)) as dialog:
            text(say("menu.remove_advice"))
            with box("actions"):
                button(say("shell.cancel"), dialog.close)
                button(say("menu.remove"), remove, "primary")
