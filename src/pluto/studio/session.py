"""One browser tab: its book, its screen, and how it saves, waits and reports trouble."""

import asyncio
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import cycle
from pathlib import Path
from typing import Any, Literal, Protocol, TypeVar

from nicegui import context, ui

from pluto.book import Book, Conflict, Query
from pluto.findings import Fault, Finding, Lang, Problem, as_problem
from pluto.studio import wording
from pluto.studio.studio import Studio, url_of

T = TypeVar("T")
Progress = Callable[[int, int], None]  # done, and of how many (0 if unknown)
SaveState = Literal["saved", "failed"]

QUICK_SECONDS = 0.35  # work that ends sooner shows no dialog
TICK_SECONDS = 0.25
QUICK_CHECKS = 50  # so few people are checked without leaving the event loop


class Cancelled(Problem):
    """The user stopped some work. It needs no more than a word."""


def _leaves_unsaved(error: Exception) -> bool:
    problem = as_problem(error)
    return isinstance(problem, Fault) or problem.code == "book_cell_too_long"


class Screen(Protocol):
    """A screen is built by its constructor, which takes the session, in the place where it is shown."""

    needs_checks: bool  # whether everybody must be checked against the current design before it is shown

    def refresh(self) -> None:
        """Show the book as it now is: after undo or redo, or a change from another tab."""


class Visit:
    """A tab that may have no book. Whatever a handler raises is shown to the user by `report`."""

    def __init__(self, studio: Studio) -> None:
        self.studio, self.client = studio, context.client
        self.enter: Callable[[Path], None] = lambda book: self.client.open(url_of(book))
        self.working = self._alert_stays = False
        self._alerts = ui.element("div").classes("alerts").props("role=alert")
        self._toasts = ui.element("div").classes("toasts").props("role=status")
        self._dialogs = ui.element("div")
        ui.on_exception(self.report)

    @property
    def lang(self) -> Lang:
        return self.studio.lang

    def say(self, key: str, /, **values: object) -> str:
        return wording.say(key, self.lang, **values)

    def explain(self, what: Problem | Finding) -> str:
        return wording.explain(what, self.lang)

    def report(self, error: Exception) -> None:
        if self._alerts.is_deleted:
            return  # a book has taken the page over, and its session reports
        if isinstance(error, Cancelled):
            self.toast(self.explain(error))
        else:
            self.alert(self.explain(as_problem(error)))
            self._alert_stays = isinstance(error, Conflict)  # the next keystroke must not hide it

    def alert(self, text: str) -> None:
        """Say what went wrong and what to do, until the user closes it or a change is saved."""
        self._alert_stays = False
        with self._alerts.clear(), ui.element("div").classes("alert"):
            ui.icon("o_error")
            ui.label(text)
            ui.button(self.say("shell.close"), on_click=self._alerts.clear, color=None).props("flat no-caps")

    def clear_alert(self) -> None:
        if self._alerts.default_slot.children and not self._alert_stays:
            self._alerts.clear()

    def toast(self, text: str) -> None:
        """Say in passing what was done."""
        self._toasts.clear()
        with self._toasts:
            ui.label(text).classes("toast")

    @contextmanager
    def dialog(self, title: str, *, size: str = "", persistent: bool = False) -> Iterator[ui.dialog]:
        """Opens a dialog, which outlives a redrawn screen and is deleted when it closes. `size`: wide or full."""
        with self._dialogs, ui.dialog(value=True).props("transition-duration=100") as dialog:
            dialog.props["persistent"], dialog.props["aria-label"] = persistent, title
            dialog.on("hide", dialog.delete)
            with ui.element("div").classes(f"dialog {size}"):
                ui.label(title).classes("dialog-title").props("role=heading aria-level=2")
                yield dialog

    async def work(self, title: str, task: Callable[[Progress], T], *, stoppable: bool = True) -> T:
        """Run `task` in a thread, under a progress dialog if it takes long. Its `progress` raises `Cancelled`."""
        if self.working:
            raise Cancelled("studio_busy")
        reached, stop = [0, 0], threading.Event()

        def progress(done: int, total: int) -> None:
            reached[:] = done, total
            if stop.is_set() or self.client.is_deleted:
                raise Cancelled("studio_cancelled")

        self.working = True
        running = asyncio.ensure_future(asyncio.to_thread(task, progress))
        try:
            if not (await asyncio.wait([running], timeout=QUICK_SECONDS))[0]:
                await self._show_progress(title, running, reached, stop if stoppable else None)
            return await running
        finally:
            stop.set()
            self.working = False

    def download(self, path: Path, name: str = "") -> None:
        self.client.download(self.studio.offer(path, name), name or path.name)

    async def _show_progress(
        self, title: str, running: "asyncio.Future[Any]", reached: list[int], stop: threading.Event | None
    ) -> None:
        with self.dialog(title, size="progress", persistent=True) as dialog:
            bar = ui.element("div").classes("progress-bar").props("role=progressbar")
            bar.props["aria-label"] = title
            with ui.element("div").classes("actions"):
                figure = ui.label().classes("soft grow")
                if stop:
                    ui.button(self.say("shell.stop"), on_click=stop.set, color=None).props(
                        "flat no-caps"
                    ).classes("kind-plain")
        # The bar is moved from here: without a graphics card, an animation would take a core from the work.
        places = cycle(range(0, 81, 10))
        while not (await asyncio.wait([running], timeout=TICK_SECONDS))[0]:
            done, total = reached
            start, length = (0, 100 * done // total) if done and total else (next(places), 20)
            bar.style(f"--start: {start}%; --length: {length}%")
            figure.text = (
                f"{done / total:.0%}" if total else self.say("shell.count", count=done) if done else ""
            )
        dialog.close()


class Session(Visit):
    """A tab with a book. Screens make every change inside `saving`, or through `change`."""

    def __init__(self, studio: Studio, book: Book) -> None:
        super().__init__(studio)
        self.book = book
        self.screen: Screen | None = None
        self.person: int | None = None  # whose card is shown; it follows the user from screen to screen
        self.query = Query()  # what the address book lists
        self.on_saved: Callable[[SaveState], None] = lambda state: None
        self.go: Callable[[str], Any] = lambda screen: None
        self._revision, self._behind = book.journal.revision, False

    @contextmanager
    def saving(self) -> Iterator[None]:
        """Around a quick change whose result the screen shows by itself."""
        journal = self.book.journal
        try:
            self._behind |= journal.revision != self._revision
            yield
        except Exception as error:
            # The screen may show what the book has refused.
            self._behind |= isinstance(error, Conflict)
            self.on_saved("failed" if _leaves_unsaved(error) else "saved")
            raise
        self._revision = journal.revision
        if self.screen and self.screen.needs_checks and self.book.checks.pending() <= QUICK_CHECKS:
            self.book.checks.refresh()
        self.clear_alert()
        self.on_saved("saved")

    async def change(self, task: Callable[[Progress], T], title: str = "", *, stoppable: bool = False) -> T:
        """Make a change of any size in a thread, and then refresh the screen."""
        if self.working:
            raise Cancelled("studio_busy")
        try:
            with self.saving():
                result = await self.work(title or self.say("shell.saving"), task, stoppable=stoppable)
        except Problem as problem:
            self.report(problem)  # now, as the refresh may delete the control through which it would be shown
            raise
        finally:
            await self.refresh()
        return result

    async def check(self) -> None:
        """Bring the book's checks up to date."""
        if self.book.checks.pending():
            await self.work(self.say("shell.checking"), self.book.checks.refresh, stoppable=False)
            self.on_saved("saved")

    async def refresh(self) -> None:
        self._revision, self._behind = self.book.journal.revision, False
        if self.screen:
            if self.screen.needs_checks:
                await self.check()
            self.screen.refresh()

    async def follow(self) -> None:
        """Catch up with what another tab or studio has changed. It never waits for the book."""
        lock = self.book.database.lock
        if self.working or not lock.acquire(blocking=False):
            return
        try:
            behind = self._behind or self.book.journal.revision != self._revision
        except Problem:
            return  # another computer is writing
        finally:
            lock.release()
        if behind:
            await self.refresh()
            self.on_saved("saved")
