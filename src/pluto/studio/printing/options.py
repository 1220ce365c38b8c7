"""A field for each of the mailing's keys, folded away in groups. Types, choices and defaults are the ticket's own."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, get_origin

from nicegui import ui

from pluto.book.keys import mailing_keys
from pluto.findings import Problem
from pluto.layout.sheets.impose import SHEETS
from pluto.mail import Ticket
from pluto.pipeline.ticket import plain_type
from pluto.studio.session import Session
from pluto.studio.widgets import (
    FilePicker,
    box,
    button,
    fold_away,
    key_fields,
    text,
    text_field,
)
from pluto.studio.widgets.key_fields import KeyFields

# A key that is in no group goes in the last, so a new one needs only its words.
GROUPS = {
    "reading": ("honorific", "repair", "dedupe", "dedupe_by", "omit_company", "suppress_by", "keep_lines", "extender"),
    "postage": (
        "mail_class", "discount", "weight", "thickness", "payment", "delay", "regional_office", "pallets",
        "office_districts", "rates", "estimate",
    ),
    "presort": ("presort", "slips", "bundle_min", "bundle_max", "bundle_depth", "districts"),
    "sheets": ("n_up", "press_sheet", "gutter", "bleed", "crop_marks", "output_intent",
               "output_condition", "press_title", "press_date"),
    "output": ("rotate", "backs", "black", "pages_per_file", "numbered", "proof", "compress"),
}  # fmt: skip
FEW = {"delay": (0, 3, 7)}  # the model checks these in a validator
HINTS = {"press_sheet": " / ".join([*map(str.upper, SHEETS), "320x450"]), "press_date": "2026-12-01"}
_BETWEEN_ITEMS = re.compile(r"[\s,、，]+")


def grouped_keys() -> dict[str, list[str]]:
    groups = {name: [key for key in keys if key in mailing_keys()] for name, keys in GROUPS.items()}
    groups["output"] += sorted(mailing_keys().difference(*GROUPS.values()))
    return groups


def choices_of(key: str) -> tuple[Any, ...]:
    return FEW.get(key) or key_fields.choices_of(Ticket.model_fields[key])


class OptionFields:
    def __init__(self, session: Session, on_change: Callable[[], None]) -> None:
        self._session, self._tickets, self._say, self._on_change = (
            session,
            session.book.tickets,
            session.say,
            on_change,
        )
        self._shown: dict[str, Any] | None = None
        self._fields = KeyFields(
            session,
            Ticket,
            "options",
            lambda key: self._tickets.options().get(key),
            lambda key, value, _: self._save(key, value),
        )
        self._groups: dict[str, tuple[ui.element, ui.label]] = {}
        with box():
            for name in GROUPS:
                with fold_away(self._say(f"options.group_{name}")) as details:
                    fields = box("pair").style("gap: 10px 16px")
                with details.default_slot.children[0]:
                    self._groups[name] = fields, text("", "small accent")

    def refresh(self) -> None:
        """Fields are made anew only if the book differs from them, so that the one in use keeps its focus."""
        options = self._tickets.options()
        for name, keys in grouped_keys().items():
            fields, changed = self._groups[name]
            count = len(options.keys() & set(keys))
            changed.text = self._say("options.changed", count=count) if count else ""
            if options != self._shown:
                with fields.clear():
                    for key in keys:
                        self._field(key, options.get(key))
        self._shown = options

    def _field(self, key: str, value: Any) -> None:
        """A text is saved when the user leaves it: half of one would be an impossible job."""
        kind, label = plain_type(Ticket.model_fields[key].annotation), self._fields.word(key)
        if choices := choices_of(key):
            self._fields.choice(key, choices)
        elif kind in (bool, int, float):
            self._fields.add(key)
        elif kind is Path:
            self._file_field(key, label, value)
        else:
            several = get_origin(kind) is tuple
            typed = text_field(label, " ".join(map(str, value or ())) if several else str(value or ""))
            typed.props["placeholder"] = HINTS.get(key, "")

            def entered() -> Any:
                words = (typed.value or "").strip()
                return self._save(key, (_BETWEEN_ITEMS.sub(" ", words).split() if several else words) or None)

            typed.on("change", entered, [])

    def _file_field(self, key: str, label: str, name: object) -> None:
        book = self._session.book

        async def chosen(files: list[Path]) -> None:
            def keep(_: object) -> None:
                with book.journal.change("options"):
                    self._tickets.set_options({key: book.files.add(files[0].name, files[0].read_bytes())})

            await self._session.change(keep)

        with box("line"):
            with box("grow"):
                text(label, "soft small")
                text(str(name or self._say("options.no_file")), "clipped")
            if name:
                button(
                    self._say("options.drop_file"),
                    lambda: self._session.change(lambda _: self._tickets.set_options({key: None})),
                    "quiet",
                )
            with FilePicker(self._session, label, chosen):
                button(self._say("options.choose_file"), None)

    async def _save(self, key: str, value: Any) -> None:
        try:
            with self._session.saving():
                self._tickets.set_options({key: value})
        except Problem as problem:
            self._shown = None
            self.refresh()
            if problem.code != "option_invalid":
                raise
            typed = " ".join(value) if isinstance(value, list) else str(value)
            self._session.alert(self._say("options.refused", label=self._fields.word(key), value=typed[:40]))
            return
        self._shown = self._tickets.options()
        self.refresh()
        await self._session.check()
        self._on_change()
