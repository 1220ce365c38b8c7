"""The controls that screens are made of. Users' text goes in as text or as a property, never into `props("…")`."""

from pluto.studio.widgets.card import CardView
from pluto.studio.widgets.controls import (
    box,
    button,
    checkbox,
    choice,
    empty_state,
    fold_away,
    heading,
    icon_button,
    link,
    menu,
    number_field,
    segments,
    several_choices,
    text,
    text_field,
)
from pluto.studio.widgets.file_picker import FilePicker

__all__ = [
    "CardView",
    "FilePicker",
    "box",
    "button",
    "checkbox",
    "choice",
    "empty_state",
    "fold_away",
    "heading",
    "icon_button",
    "link",
    "menu",
    "number_field",
    "segments",
    "several_choices",
    "text",
    "text_field",
]
