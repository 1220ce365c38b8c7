"""Chooses among a book's designs, and adds, copies, renames and deletes them."""

from collections.abc import Callable
from functools import partial

from nicegui import ui

from pluto.book.keys import only, sender_keys
from pluto.studio.design.editor import DesignEditor
from pluto.studio.widgets import box, button, choice, menu, text_field


def design_chooser(editor: DesignEditor) -> None:
    say, designs, current = editor.session.say, editor.book.designs, editor.design

    def ask(title: str, name: str, change: Callable[[str], object]) -> None:
        def confirmed() -> None:
            editor.save(partial(change, field.value or ""))
            dialog.close()

        with editor.session.dialog(title) as dialog:
            field = (
                text_field(say("design.name"), name)
                .props("autofocus maxlength=80")
                .on("keydown.enter", confirmed, [])
            )
            with box("actions"):
                button(say("shell.cancel"), dialog.close)
                button(say("design.decide"), confirmed, "primary")

    def delete() -> None:
        editor.save(partial(designs.delete, current.id))
        editor.session.toast(say("design.deleted", name=current.name))

    names = {one.id: one.name for one in designs.all()}
    with box("line"):
        choice(
            say("design.current"), names, current.id, lambda one: editor.save(partial(designs.choose, one))
        ).classes("grow")
        with menu(say("design.manage"), "o_more_horiz"):
            for word, name, change in (
                ("new", say("design.new"), lambda name: designs.add(name, only(sender_keys(), editor.keys))),
                (
                    "copy",
                    say("design.copy_name", name=current.name),
                    lambda name: designs.add(name, editor.keys),
                ),
                ("rename", current.name, partial(designs.rename, current.id)),
            ):
                ui.menu_item(say(f"design.{word}"), partial(ask, say(f"design.{word}"), name, change))
            ui.menu_item(say("design.delete"), delete).enabled = len(names) > 1
