"""The dialog in which a list's first rows are shown under the meaning of their columns, before it is imported."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from nicegui import ui

from pluto.book import Draft
from pluto.book.columns import ROLES
from pluto.book.draft import Preview
from pluto.findings import Level, Problem
from pluto.mail.lists.columns.sample import letter
from pluto.studio.session import Cancelled, Visit
from pluto.studio.widgets import box, button, choice, segments, text, text_field
from pluto.studio.wording import has_words

MEANINGS = ("", *ROLES)
MOST_COLUMNS = 300


def meaning_name(visit: Visit, meaning: str) -> str:
    return visit.say(key if has_words(key := f"columns.{meaning or 'none'}") else "columns.other")


def tell_about_list(visit: Visit, warnings: list[str], then: Callable[[], Any] = lambda: None) -> None:
    """Show what was noticed about a list as a whole, if anything."""
    if not warnings:
        then()
        return
    with visit.dialog(visit.say("importing.noticed"), persistent=True) as dialog:
        with box("stack scrolls"):
            for warning in warnings:
                text(warning, "note warns")
        with box("actions"):
            button(visit.say("importing.understood"), lambda: (dialog.close(), then()), "primary")


class ImportDialog:
    """`confirm` imports the draft. With a `name`, the list becomes a new book, whose name can be changed."""

    def __init__(
        self,
        visit: Visit,
        draft: Draft,
        confirm: Callable[[Draft, str], Awaitable[None]],
        name: str | None = None,
    ) -> None:
        self._visit, self._draft, self._confirm, self._name = visit, draft, confirm, name

    async def open(self) -> None:
        visit, say, file = self._visit, self._visit.say, self._draft.path.name
        try:
            preview = await self._read(self._draft)
        except Cancelled:
            raise
        except Problem as problem:
            with visit.dialog(say("importing.refused", file=file)) as dialog:
                text(visit.explain(problem), "note warns")
                with box("actions"):
                    button(say("shell.close"), dialog.close, "primary")
            return
        with visit.dialog(say("importing.title", file=file), size="full", persistent=True) as self._dialog:
            self._top = box("line")
            self._table = box("preview scrolls")
            self._notes = box("stack scrolls").style("gap: 6px; max-height: 130px; flex: none")
            with box("actions"):
                if self._name is not None:
                    text_field(say("importing.name"), self._name, partial(setattr, self, "_name")).style(
                        "width: 320px"
                    )
                box("grow")
                button(say("shell.cancel"), self._dialog.close)
                self._go = button(
                    say("importing.add" if self._name is None else "importing.go"), self._import, "primary"
                )
        self._show(preview)

    async def _read(self, draft: Draft) -> Preview:
        return await self._visit.work(
            self._visit.say("importing.reading"), lambda _: draft.preview(), stoppable=False
        )

    async def _change(self, draft: Draft) -> None:
        preview = await self._read(draft)
        self._draft = draft
        self._show(preview)

    async def _import(self) -> None:
        self._go.disable()
        try:
            await self._confirm(self._draft, (self._name or "").strip() or self._draft.path.stem)
        except BaseException:
            self._go.enable()
            raise
        self._dialog.close()

    def _show(self, preview: Preview) -> None:
        visit, say, draft = self._visit, self._visit.say, self._draft
        with self._top.clear():
            text(say("importing.lead", count=len(preview.header)), "soft grow")
            if preview.has_two_addresses:
                sides = {side: say(f"importing.to_{side}") for side in ("home", "company")}
                segments(
                    say("importing.send_to"),
                    sides,
                    draft.options.send_to,
                    lambda side: self._change(draft.with_send_to(side)),
                )
            if len(preview.sheets) > 1:
                sheets = {name: name for name in preview.sheets}
                choice(
                    say("importing.sheet"),
                    sheets,
                    preview.sheet,
                    lambda name: self._change(draft.with_sheet(name)),
                ).style("width: 200px")
        with self._table.clear(), ui.element("table"):
            self._columns(preview)
        with self._notes.clear():
            if preview.problem:
                text(visit.explain(preview.problem), "note warns accent").props("role=alert")
            for finding in sorted(preview.findings, key=lambda one: -one.level):
                text(visit.explain(finding), "note warns" if finding.level >= Level.WARNING else "note")
        self._go.enabled = preview.problem is None

    def _columns(self, preview: Preview) -> None:
        visit, meanings = self._visit, preview.meanings[:MOST_COLUMNS]
        with ui.element("tr"):
            for at, meaning in enumerate(meanings):
                options = {one: meaning_name(visit, one) for one in (*MEANINGS, meaning)}
                label = preview.header[at] or visit.say("importing.column", letter=letter(at))
                with box("" if meaning else "unused", "th"):
                    choice(label, options, meaning, partial(self._mean, preview, at))
        for row in preview.rows:
            with ui.element("tr"):
                for meaning, cell in zip(meanings, row, strict=False):
                    with box("" if meaning else "unused", "td"):
                        text(cell[:80], "clipped")

    async def _mean(self, preview: Preview, column: int, meaning: str) -> None:
        await self._change(self._draft.with_meaning(preview, column, meaning))
