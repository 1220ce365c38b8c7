"""A field for each of the mailing's keys, folded away in groups. Types, choices and defaults are the ticket's own."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, Literal, get_args, get_origin

from nicegui import ui

from pluto.book.keys import mailing_keys
from pluto.findings import Problem
from pluto.layout.sheets.impose import SHEETS
from pluto.mail import Ticket
from pluto.mail.ticket import load_ticket
from pluto.pipeline.ticket import plain_type
from pluto.studio.session import Session
from pluto.studio.widgets import (
    FilePicker,
    box,
    button,
    checkbox,
    choice,
    fold_away,
    number_field,
    text,
    text_field,
)
from pluto.studio.wording import has_words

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
# Numbers of which only a few are possible.
FEW = {"rotate": (0, 90, 180, 270), "delay": (0, 3, 7)}
UNSET = ""
_BETWEEN_ITEMS = re.compile(r"[\s,、，]+")


def grouped_keys() -> dict[str, list[str]]:
    groups = {name: [key for key in keys if key in mailing_keys()] for name, keys in GROUPS.items()}
    groups["output"] += sorted(mailing_keys().difference(*GROUPS.values()))
    return groups


def choices_of(key: str) -> tuple[Any, ...]:
    kind = plain_type(Ticket.model_fields[key].annotation)
    return get_args(kind) if get_origin(kind) is Literal else FEW.get(key, ())


class OptionFields:
    def __init__(self, session: Session, on_change: Callable[[], None]) -> None:
        self._session, self._tickets, self._say, self._on_change = (
            session,
            session.book.tickets,
            session.say,
            on_change,
        )
        self._shown: dict[str, Any] | None = None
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
                        self._field(key, options.get(key, Ticket.model_fields[key].default))
        self._shown = options

    def _label(self, key: str) -> str:
        return (
            self._say(word)
            if has_words(word := f"options.{key}")
            else Ticket.model_fields[key].description or key
        )

    def _field(self, key: str, value: Any) -> None:
        field, label, save = Ticket.model_fields[key], self._label(key), partial(self._save, key)
        kind = plain_type(field.annotation)
        if choices := choices_of(key):
            options = {
                one: self._say(word) if has_words(word := f"options.{key}-{one}") else str(one)
                for one in choices
            }
            if field.default is None:
                options = {
                    UNSET: self._say(word if has_words(word := f"options.{key}-") else "options.unset")
                } | options
            choice(label, options, UNSET if value is None else value, save)
        elif kind is bool:
            checkbox(label, bool(value), save)
        elif kind in (int, float):
            number_field(label, value if isinstance(value, int | float) else None, save)
        elif kind is Path:
            self._file_field(key, label, value)
        else:
            several = get_origin(kind) is tuple
            typed = text_field(label, " ".join(map(str, value)) if several else str(value or ""))
            typed.props["placeholder"] = (
                " / ".join([*SHEETS, "320x450"]).upper() if key == "press_sheet" else ""
            )
            typed.on(
                "change",
                lambda: save(_BETWEEN_ITEMS.sub(" ", typed.value or "").split() if several else typed.value),
                [],
            )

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

    async def _save(self, key: str, typed: Any) -> None:
        session = self._session
        try:
            value = None if typed in (UNSET, []) else self._as_read(key, typed)
            with session.saving():
                self._tickets.set_options({key: None if value == Ticket.model_fields[key].default else value})
        except Problem as problem:
            self._shown = None
            self.refresh()
            if problem.code != "option_invalid":
                raise
            session.alert(
                self._say(
                    "options.invalid", label=self._label(key), value=str(typed)[:40], range=self._range(key)
                )
            )
            return
        self._shown = self._tickets.options()
        self.refresh()
        await session.check()
        self._on_change()

    def _as_read(self, key: str, typed: Any) -> Any:
        """Numbers as the ticket reads them, in any width."""
        is_number = plain_type(Ticket.model_fields[key].annotation) in (int, float)
        return getattr(load_ticket(None, {key: typed}), key) if is_number else typed

    def _range(self, key: str) -> str:
        limits = {
            name: limit
            for rule in Ticket.model_fields[key].metadata
            for name in ("ge", "gt", "le")
            if (limit := getattr(rule, name, None)) is not None
        }
        return " ".join(self._say(f"options.limit_{name}", limit=limit) for name, limit in limits.items())
