"""The dialog in which opt-out lists are added and removed."""

from functools import partial
from pathlib import Path

from pluto.book.files import TABLES
from pluto.findings import Problem
from pluto.studio.importing import tell_about_list
from pluto.studio.session import Session
from pluto.studio.widgets import FilePicker, box, button, text


def optouts_dialog(session: Session) -> None:
    book, say = session.book, session.say

    def show() -> None:
        with lists.clear():
            for name in book.optouts.names():
                with box("line"):
                    text(name, "grow clipped")
                    button(say("review.optout_remove"), partial(remove, name), "quiet")
            text(
                say("review.opted_out", count=book.review.count_opted_out())
                if book.optouts.names()
                else say("review.no_optouts"),
                "note",
            ).style("margin-top: 8px")

    async def remove(name: str) -> None:
        await session.change(lambda _: book.optouts.remove(name))
        show()

    async def add(files: list[Path]) -> None:
        for file in files:
            try:
                findings = await session.change(lambda _: book.add_optouts(file.name, file.read_bytes()))  # noqa: B023
            except Problem as problem:
                if problem.code not in ("address_column_missing", "name_column_missing"):
                    raise
                session.alert(say("review.optout_unreadable", file=file.name))
                return
            show()
            tell_about_list(session, list(map(session.explain, findings[:20])))

    with session.dialog(say("review.optouts_title")) as dialog:
        text(say("review.optouts_advice"), "soft")
        lists = box("stack rows scrolls")
        with box("actions"):
            with FilePicker(session, say("review.optout_add"), add, kinds=TABLES, several=True):
                button(say("review.optout_add"), None, "primary", "o_add")
            box("grow")
            button(say("shell.close"), dialog.close)
    show()
