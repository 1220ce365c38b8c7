"""The pane beside the card: the list of its parts, or the settings of the one that is chosen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from nicegui import ui

from pluto.layout.geometry import Box
from pluto.studio.design.editor import DesignEditor, element_index, is_removable
from pluto.studio.design.element_form import ElementForm, kind_of
from pluto.studio.design.parts import Handle, moved, put_back
from pluto.studio.widgets import box, button, heading, icon_button, text
from pluto.studio.widgets.key_fields import measure_field

_MEASURES = {"left": (-500, 2000), "top": (-500, 2000), "width": (1, 2000), "height": (1, 2000)}
_SETTABLE = {"box": (0, 1, 2, 3), "move": (0, 1), "x": (0,), "y": (1,)}


def part_name(editor: DesignEditor, role: str) -> str:
    """An element is known by its kind and the start of its content."""
    say, index = editor.session.say, element_index(role)
    if index is None or index >= len(editor.elements):
        return say(f"parts.{role.split()[0]}")
    kind = kind_of(element := editor.elements[index])
    content = " ".join(str(element.get(kind, "")).split())
    return say(
        "design.element_name", kind=say(f"design.kind_{kind}"), text=content[:10] + "…" * (len(content) > 10)
    )


def part_list(editor: DesignEditor, handles: Sequence[Handle], on_select: Callable[[str], Any]) -> None:
    say = editor.session.say
    text(say("design.parts_advice"), "soft small")
    for side in ("front", "back"):
        if roles := [handle.role for handle in handles if handle.side == side]:
            text(say(f"design.{side}_side"), "subheading")
            with box("part-list"):
                for role in roles:
                    button(part_name(editor, role), partial(on_select, role), "quiet")


class PartForm:
    """`handle` gives the part as it now lies. `content` is the field of an element's text, if it has one."""

    def __init__(
        self, editor: DesignEditor, handle: Callable[[], Handle], on_select: Callable[[str | None], Any]
    ) -> None:
        self._editor, self._handle, self._on_select, say = editor, handle, on_select, editor.session.say
        role = handle().role
        self.content: ui.input | None = None
        self._index = element_index(role)
        form = None if self._index is None else ElementForm(editor, self._index)
        with box("line"):
            icon_button("o_arrow_back", say("design.all_parts"), partial(on_select, None))
            heading(say(f"design.kind_{form.kind}" if form else f"parts.{role}"), "heading grow clipped")
            if is_removable(role):
                icon_button("o_delete", say("design.remove"), self._remove)
        if form:
            self.content = form.add_content()
        else:
            text(say(f"design.about_{role}"), "soft small")
        self._measures: dict[int, ui.input] = {}
        with box("pair"):
            for at in _SETTABLE[handle().freedom]:
                name, limits = list(_MEASURES.items())[at]
                self._measures[at] = measure_field(
                    editor.session,
                    say(f"design.{name}"),
                    handle().box[at],
                    "mm",
                    limits,
                    partial(self._typed, at),
                )
        if form:
            form.add_details()
            self._arranging()
        else:
            button(say("design.put_back"), lambda: editor.set(put_back(editor, role)))

    def update(self) -> None:
        """Show where the part now lies."""
        for at, field in self._measures.items():
            field.value = f"{round(self._handle().box[at], 1):g}"

    def _typed(self, at: int, value: float) -> None:
        handle = self._handle()
        lengths = [value if number == at else length for number, length in enumerate(handle.box)]
        self._editor.set(moved(self._editor, handle, Box(*lengths)))

    def _remove(self) -> None:
        changes = self._editor.without(self._handle().role)
        self._on_select(None)
        self._editor.set(changes, rebuild=True)

    def _arranging(self) -> None:
        editor, say, index = self._editor, self._editor.session.say, self._index or 0
        other = "back" if self._handle().side == "front" else "front"

        def rearrange(place: int | None, **changes: Any) -> None:
            """Moves the element to a place in the order; with None, adds a copy at the end."""
            elements = editor.elements
            element = (elements[index] if place is None else elements.pop(index)) | changes
            place = len(elements) if place is None else place
            elements.insert(place, element)
            editor.set({"element": elements}, rebuild=True)
            self._on_select(f"element {place + 1}")

        def copy() -> None:
            page, own = editor.engine.composer.places.page, self._handle().box
            shifted = own.moved(3, 3) if page.holds(own.moved(3, 3)) else own
            rearrange(None, box=list(shifted))

        with box("line wrap"):
            button(say("design.duplicate"), copy)
            button(say("design.to_top"), lambda: rearrange(len(editor.elements) - 1))
            button(say("design.to_bottom"), partial(rearrange, 0))
            if not editor.engine.composer.places.paper.labels:
                button(say(f"design.to_{other}"), partial(rearrange, index, side=other))
