"""The controls that set a design's keys."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from nicegui import ui

from pluto.book.keys import Keys
from pluto.layout import Design
from pluto.layout.elements import Element
from pluto.studio.design.editor import DesignEditor
from pluto.studio.widgets import FilePicker, box, button, icon_button, text
from pluto.studio.widgets.key_fields import KeyFields


def design_fields(editor: DesignEditor, rebuild: Collection[str] = ()) -> KeyFields:
    """After a change to a key in `rebuild`, the panel is built again, since other controls depend on it."""

    def save(key: str, value: Any, typed: bool) -> None:
        editor.set({key: value}, run=key * typed, rebuild=key in rebuild)

    return KeyFields(editor.session, Design, "design", lambda key: editor.keys.get(key), save)


def element_fields(editor: DesignEditor, index: int) -> KeyFields:
    def save(key: str, value: Any, typed: bool) -> None:
        editor.set(editor.with_element(index, {key: value}), run=f"{index} {key}" * typed)

    return KeyFields(editor.session, Element, "element", lambda key: editor.elements[index].get(key), save)


def file_field(
    editor: DesignEditor,
    label: str,
    name: str | None,
    kinds: Sequence[str],
    changes: Callable[[str | None], Keys],
    *,
    removable: bool = True,
) -> None:
    """A file that is chosen is kept in the book. `changes` gives the design's change for its name, or for none."""
    say = editor.session.say

    def chosen(paths: list[Path]) -> None:
        editor.save(
            lambda: editor.write(changes(editor.book.files.add(paths[0].name, paths[0].read_bytes())))
        )

    with box("line file-field"):
        with box("grow"):
            text(label, "soft small" if name else "")
            if name:
                text(name, "clipped")
        if name and removable:
            icon_button(
                "o_close", say("design.take_off", part=label), lambda: editor.set(changes(None), rebuild=True)
            )
        with FilePicker(editor.session, label, chosen, kinds=kinds):
            button(say("options.choose_file"), None)


@contextmanager
def tile(caption: str, chosen: bool, action: Callable[[], Any]) -> Iterator[ui.button]:
    """A choice that shows its effect: put the picture inside."""
    with button("", action, "option").classes("tile") as made:
        made.props.update({"aria-pressed": str(chosen).lower(), "aria-label": " ".join(caption.split())})
        yield made
        text(caption, "caption")
