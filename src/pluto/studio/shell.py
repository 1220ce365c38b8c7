"""The frame around every screen: navigation, undo and redo, the saved indicator, help and quitting."""

import asyncio
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from nicegui import background_tasks, ui

from pluto.book.undo import Step
from pluto.findings import Problem, Refusal, as_problem
from pluto.studio.book_menu import book_menu_items, studio_menu_items
from pluto.studio.design import DesignScreen
from pluto.studio.history import HistoryScreen
from pluto.studio.people import PeopleScreen
from pluto.studio.printing import PrintScreen
from pluto.studio.review import ReviewScreen
from pluto.studio.session import SaveState, Session, Visit
from pluto.studio.start import StartScreen
from pluto.studio.studio import Studio, key_of, url_of
from pluto.studio.widgets import box, button, icon_button, link, menu, text
from pluto.studio.wording import has_words

SCREENS: dict[str, Any] = {
    "people": PeopleScreen,
    "review": ReviewScreen,
    "design": DesignScreen,
    "print": PrintScreen,
    "history": HistoryScreen,
}
STYLES = ("theme", "shell", "people", "screens", "design")
FOLLOW_SECONDS = 0.7
STARTED = int(time.time())  # in URLs, so that the browser may keep a file, but not beyond an upgrade


async def start_page(studio: Studio, wish: str) -> None:
    visit = Visit(studio)
    visit.enter = partial(_enter, visit)
    screen = _start_screen(visit)
    ui.add_head_html(
        '<script type="module">import("nicegui-aggrid")</script>'
    )  # while the user chooses a book
    if file := studio.wished_file(wish):
        await visit.client.connected(timeout=60)
        await screen.take(file, in_place=True)


async def book_page(studio: Studio, key: str, screen: str) -> None:
    path = None
    try:
        path = studio.path_of(key)
        book = await asyncio.to_thread(studio.open, path)
        await asyncio.to_thread(book.checks.pending)
    except Exception as error:  # whatever a book holds, the user gets a way on
        problem = error if isinstance(error, Problem) else Refusal("book_damaged", name=path and path.name)
        _start_screen(Visit(studio)).cannot_open(path, problem)
        return
    shell = Shell(Session(studio, book))
    if book.checks.pending():
        await shell.session.client.connected(timeout=60)
    await shell.show(screen if screen in SCREENS else "people")


def failure_page(studio: Studio, error: Exception) -> None:
    """In place of a page that could not be made."""
    _start_screen(Visit(studio)).cannot_open(None, as_problem(error))


def _enter(visit: Visit, path: Path) -> None:
    """A book takes the place of はじめに in the same page, since loading a page takes longer than opening any book."""
    client, studio = visit.client, visit.studio

    async def enter() -> None:
        with client.content.clear():
            client.run_javascript(
                f"history.pushState(null, '', '{url_of(path)}'); onpopstate = () => location.reload()"
            )
            try:
                await book_page(studio, key_of(path), "people")
            except Exception as error:
                client.content.clear()
                failure_page(studio, error)
                raise

    # Later, as the caller may still have a dialog to close; and once, however often it is clicked.
    visit.enter = lambda _: None
    background_tasks.create(enter())


def _start_screen(visit: Visit) -> StartScreen:
    _dress(visit, "Pluto")
    with box("frame"):
        with box("bar", "header"):
            with box("home"):
                text("〒", "mark")
                text("Pluto", "book-name")
            box("grow")
            _bar_end(visit, lambda: studio_menu_items(visit))
        with box("screen"):
            return StartScreen(visit)


def _dress(visit: Visit, title: str) -> None:
    ui.page_title(title)
    ui.colors(primary="#bd3a2b")
    if not visit.client.has_socket_connection:  # otherwise the page has them
        ui.add_head_html(
            "".join(f'<link rel="stylesheet" href="/static/{name}.css?{STARTED}">' for name in STYLES)
        )
        ui.add_head_html(f'<script defer src="/static/keys.js?{STARTED}"></script>')
    with box("offline"), box("dialog"):
        text(visit.say("shell.offline"), "dialog-title")
        text(visit.say("shell.offline_advice"))


def _bar_end(visit: Visit, add_items: Callable[[], None]) -> None:
    with menu(visit.say("shell.menu"), "o_settings"):
        add_items()
    link(visit.say("shell.help"), "/guide/index.html", "quiet")
    button(visit.say("shell.quit"), lambda: _quit(visit), "quiet")


def _quit(visit: Visit) -> None:
    async def confirmed() -> None:
        dialog.close()
        with visit.dialog(visit.say("shell.ended"), persistent=True):
            text(visit.say("shell.ended_advice"))
        await asyncio.sleep(0.3)
        visit.client.run_javascript("document.body.classList.add('ended'); window.socket.disconnect()")
        await asyncio.sleep(0.3)
        visit.studio.quit()

    with visit.dialog(visit.say("shell.quit_title")) as dialog:
        text(visit.say("shell.quit_advice"))
        with box("actions"):
            button(visit.say("shell.cancel"), dialog.close)
            button(visit.say("shell.quit_confirm"), confirmed, "primary").props("autofocus")


class Shell:
    def __init__(self, session: Session) -> None:
        self.session, self._name = session, ""
        self._steps: tuple[Step | None, Step | None] = None, None
        self._crossing = asyncio.Lock()  # quick presses of undo wait their turn
        self._turning = asyncio.Lock()  # and of the tabs, so that the last one wins
        say = session.say
        _dress(session, f"{session.book.name} - Pluto")
        with box("frame"):
            with box("bar", "header"):
                with ui.link(target="/").classes("home") as home:
                    home.props["title"] = home.props["aria-label"] = say("shell.home")
                    text("〒", "mark")
                    text(session.book.name, "book-name")
                with box("tabs", "nav"):
                    self._tabs = {name: self._tab(name) for name in SCREENS}
                    with self._tabs["review"]:
                        self._badge = text("", "badge")
                box("grow")
                with box("save-state"):
                    self._saved = text("", "settled")
                    text(say("shell.saving"), "typing")
                self._undo = icon_button("o_undo", say("shell.undo"), self.undo)
                self._redo = icon_button("o_redo", say("shell.redo"), self.redo)
                _bar_end(session, lambda: book_menu_items(session))
            self._main = box("screen")
        session.on_saved, session.go = self._update, self.show
        self._update("saved")
        ui.on("undo", self.undo)
        ui.on("redo", self.redo)
        ui.timer(FOLLOW_SECONDS, session.follow, immediate=False)

    async def show(self, name: str) -> None:
        async with self._turning:
            await self._show(name)

    async def _show(self, name: str) -> None:
        session = self.session
        if SCREENS[name].needs_checks:
            await session.check()
        session.screen, self._name = None, name
        for other, tab in self._tabs.items():
            tab.props["aria-current"] = "page" if other == name else "false"
        self._main.clear()
        with self._main:
            session.screen = SCREENS[name](session)
            if session.client.has_socket_connection:
                ui.navigate.history.replace(url_of(session.book.path, name))

    async def undo(self) -> None:
        async with self._crossing:
            await self._cross(self._steps[0], self.session.book.journal.undo, "shell.undone")

    async def redo(self) -> None:
        async with self._crossing:
            await self._cross(self._steps[1], self.session.book.journal.redo, "shell.redone")

    async def _cross(self, step: Step | None, cross: Callable[[Step], object], done: str) -> None:
        """Only the step that this tab shows is crossed, and a single person whom it changes comes into view."""
        session = self.session
        if step is None or session.working:
            return
        if len(people := session.book.journal.people_of(step)) == 1:
            session.person = people[0]
        await session.change(lambda _: cross(step))
        session.toast(session.say(done, step=self._named(step)))

    def _tab(self, name: str) -> ui.button:
        return button(self.session.say(f"shell.{name}"), lambda: self.show(name), "tab")

    def _named(self, step: Step) -> str:
        return self.session.say(key if has_words(key := f"steps.{step.label}") else "steps.settings")

    def _update(self, state: SaveState) -> None:
        session, say = self.session, self.session.say
        self._saved.text = say(f"shell.{state}")
        self._saved.props["data-state"] = state
        if state == "failed":
            return
        self._steps = session.book.journal.to_undo(), session.book.journal.to_redo()
        for control, step, word in zip((self._undo, self._redo), self._steps, ("undo", "redo"), strict=True):
            control.enabled = step is not None
            control.props["title"] = say(f"shell.{word}") + (f": {self._named(step)}" if step else "")
        count = session.book.review.count_to_look()
        self._badge.text = f"{count:,}" if count else ""
