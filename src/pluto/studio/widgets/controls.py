"""Boxes, words, buttons and fields, dressed by `static/theme.css`. Every control has a label."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

from nicegui import ui

Kind = Literal["plain", "primary", "quiet", "inline", "tab", "option"]
Action = Callable[[], Any]
OnChange = Callable[[Any], Any]

_FIELD = "outlined dense stack-label hide-bottom-space"


def box(classes: str = "", tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def text(words: str, classes: str = "") -> ui.label:
    return ui.label(words).classes(classes)


def heading(words: str, classes: str = "heading") -> ui.label:
    return text(words, classes).props("role=heading aria-level=2")


def button(words: str, action: Action | None, kind: Kind = "plain", icon: str | None = None) -> ui.button:
    made = ui.button(words, on_click=action and (lambda: action()), color=None, icon=icon)
    made.props["ripple"] = (
        False  # as a value: ":ripple=false" would be compiled anew at each update of the page
    )
    return made.props("flat no-caps no-wrap").classes(f"kind-{kind}")


def icon_button(icon: str, label: str, action: Action | None) -> ui.button:
    made = button("", action, "quiet", icon).classes("icon-only")
    made.props["aria-label"] = made.props["title"] = label
    return made


def link(words: str, url: str, kind: Kind = "plain", icon: str | None = None) -> ui.button:
    """Looks like a button, and opens one of the studio's own URLs in a new tab."""
    made = button(words, None, kind, icon)
    made.props.update(href=url, target="_blank")
    return made


@contextmanager
def menu(label: str, icon: str, *, worded: bool = False) -> Iterator[ui.menu]:
    """A button that drops a menu; put `ui.menu_item`s inside."""
    opener = button(label, None, icon=icon) if worded else icon_button(icon, label, None)
    with opener, ui.menu().props("transition-duration=80") as made:
        yield made


def text_field(
    label: str, value: str = "", on_change: OnChange | None = None, *, lines: bool = False
) -> ui.input:
    """`on_change` gets each keystroke, but nothing while the IME is composing."""
    made = (ui.textarea if lines else ui.input)(label, value=value).props(
        f"{_FIELD} autocomplete=off spellcheck=false"
    )
    if on_change:
        made.on_value_change(lambda event: on_change(event.value or ""))
    return made.props("autogrow" if lines else "")


def number_field(
    label: str, value: float | None, on_change: OnChange | None = None, unit: str = ""
) -> ui.input:
    """A text field, since a number field drops the full-width digits that an IME types.

    `on_change` gets the text when the user leaves the field or presses Enter; a ticket reads it as it is.
    """
    made = text_field(label, "" if value is None else f"{value:g}").props("inputmode=decimal")
    made.props["suffix"] = unit
    if on_change:
        made.on("change", lambda: on_change(made.value or ""), [])
    return made


def choice(
    label: str, options: Mapping[Any, str], value: object, on_change: OnChange | None = None
) -> ui.select:
    made = ui.select(dict(options), label=label, value=value if value in options else None)
    if on_change:
        made.on_value_change(lambda event: on_change(event.value))
    return made.props(f"{_FIELD} options-dense transition-duration=80")


def several_choices(
    label: str,
    options: Mapping[str, str],
    values: Iterable[str],
    on_change: OnChange,
    *,
    open_ended: bool = False,
) -> ui.select:
    """Any number of the options. With `open_ended`, the user can type others too."""
    chosen = [value for value in values if value in options]
    made = ui.select(
        dict(options),
        label=label,
        value=chosen,
        multiple=True,
        new_value_mode="add-unique" if open_ended else None,
    )
    made.on_value_change(lambda event: on_change(event.value))
    return made.props(f"{_FIELD} options-dense use-chips transition-duration=80")


def segments(label: str, options: Mapping[Any, str], value: object, on_change: OnChange) -> ui.element:
    """A few choices side by side."""

    def choose(chosen: object) -> Any:
        for option, control in buttons.items():
            control.props["aria-pressed"] = str(option == chosen).lower()
        return on_change(chosen)

    def add(option: object) -> ui.button:
        return button(options[option], lambda: choose(option), "option").props(
            f"aria-pressed={str(option == value).lower()}"
        )

    with box("segments").props("role=group") as group:
        group.props["aria-label"] = label
        buttons = {option: add(option) for option in options}
    return group


def checkbox(label: str, value: bool, on_change: OnChange) -> ui.checkbox:
    return ui.checkbox(label, value=value, on_change=lambda event: on_change(event.value)).props(
        "dense size=sm"
    )


@contextmanager
def fold_away(label: str, *, opened: bool = False) -> Iterator[ui.element]:
    """For the rare choices."""
    with box("fold", "details").props("open" if opened else "") as details:
        with ui.element("summary"):
            text(label)
        with box("stack"):
            yield details


@contextmanager
def empty_state(title: str, advice: str) -> Iterator[None]:
    """What a screen says when it has nothing to show. Put the buttons for the next step inside."""
    with box("empty"):
        box("empty-frame")
        heading(title)
        text(advice, "soft")
        with box("line"):
            yield
