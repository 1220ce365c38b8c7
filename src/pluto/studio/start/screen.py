"""はじめに: drop a list, open a recent book, start an empty one, or try the sample."""

from datetime import date
from functools import partial
from pathlib import Path

from nicegui import ui

from pluto.book import Draft
from pluto.book.backups import backups_of
from pluto.book.files import TABLES
from pluto.book.shelf import SUFFIX, is_book, spine_of
from pluto.findings import Problem
from pluto.studio.importing import ImportDialog, tell_about_list
from pluto.studio.session import Progress, Visit
from pluto.studio.studio import url_of
from pluto.studio.widgets import FilePicker, box, button, heading, text, text_field

# A click that asks for another tab or window is left to the link.
PLAIN_CLICK = "event => event.ctrlKey || event.metaKey || event.shiftKey || (event.preventDefault(), emit())"


class StartScreen:
    def __init__(self, visit: Visit) -> None:
        self._visit, say = visit, visit.say
        with box("start"):
            with box("stack"):
                heading(say("start.title"), "start-title")
                text(say("start.lead"), "soft")
                picker = FilePicker(
                    visit,
                    say("start.choose"),
                    lambda files: self.take(files[0]),
                    kinds=(*TABLES, SUFFIX),
                    anywhere=True,
                )
                with picker.classes("drop"):
                    box("empty-frame")
                    heading(say("start.drop"))
                    text(say("start.kinds"), "soft small")
                    button(say("start.choose"), None, "primary").classes("large")
                    text(say("start.untouched"), "soft small")
                with box("line"):
                    button(say("start.sample"), self._sample, icon="o_auto_stories")
                    button(say("start.empty"), self._ask_name, icon="o_edit_note")
            with box("stack recent scrolls"):
                self._recent()

    async def take(self, file: Path, *, in_place: bool = False) -> None:
        """Open a book, or start to import a list. An uploaded book is not `in_place`, and is copied to the shelf."""
        visit = self._visit
        if not is_book(file):
            await ImportDialog(visit, Draft(file), self._create, name=file.stem).open()
        elif in_place:
            visit.studio.remember(file)
            self._go(file)
        else:
            self._go(
                await visit.work(
                    visit.say("shell.saving"), lambda _: visit.studio.shelf.adopt(file.stem, file)
                )
            )

    def cannot_open(self, path: Path | None, problem: Problem) -> None:
        """Say why, and offer the book's last backup as a book of its own."""
        visit, say = self._visit, self._visit.say
        with visit.dialog(say("start.cannot_open")) as dialog:
            text(visit.explain(problem))
            with box("actions"):
                button(say("shell.close"), dialog.close)
                if path and (backups := backups_of(path)):
                    name, last = say("start.restored_name", name=path.stem), backups[0]
                    words = say("start.open_backup", at=last.taken)
                    button(words, lambda: self._go(visit.studio.shelf.adopt(name, last.path)), "primary")

    def _recent(self) -> None:
        say = self._visit.say
        spines = sorted(
            map(spine_of, self._visit.studio.book_paths()), key=lambda one: one.changed, reverse=True
        )
        heading(say("start.recent" if spines else "start.steps"), "subheading")
        for spine in spines:
            with ui.link(target=url_of(spine.path)).classes("spine") as link:
                link.on("click", partial(self._go, spine.path), js_handler=PLAIN_CLICK)
                text(spine.path.stem, "book-name")
                size = (
                    say("start.unreadable")
                    if spine.people is None
                    else say("shell.count", count=spine.people)
                )
                text(say("start.spine", size=size, at=spine.changed), "soft small")
        with box("stack steps"):
            for number in (1, 2, 3, 4) if not spines else ():
                with box("line"):
                    text(str(number), "numeral")
                    with box():
                        text(say(f"start.step{number}"))
                        text(say(f"start.step{number}_detail"), "soft small")
            text(say("start.private"), "soft small")

    async def _create(self, draft: Draft, name: str) -> None:
        visit, studio = self._visit, self._visit.studio

        def create(progress: Progress) -> tuple[Path, list[str]]:
            path, imported = studio.shelf.create_from(name, draft, lambda rows: progress(rows, 0))
            return path, list(map(visit.explain, imported.late_warnings))

        path, warnings = await visit.work(visit.say("importing.reading"), create)
        tell_about_list(visit, warnings, lambda: self._go(path))

    async def _sample(self) -> None:
        shelf = self._visit.studio.shelf
        self._go(
            await self._visit.work(
                self._visit.say("shell.saving"), lambda _: shelf.create_sample(date.today())
            )
        )

    def _ask_name(self) -> None:
        visit, say = self._visit, self._visit.say

        def create() -> None:
            self._go(visit.studio.shelf.create((name.value or "").strip() or say("start.default_name")))

        with visit.dialog(say("start.empty")) as dialog:
            name = text_field(say("importing.name"), say("start.default_name")).props("autofocus")
            name.on("keydown.enter", create, [])
            with box("actions"):
                button(say("shell.cancel"), dialog.close)
                button(say("start.create"), create, "primary")

    def _go(self, book: Path) -> None:
        self._visit.enter(book)
