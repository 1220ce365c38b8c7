"""What commands share on the terminal: its language, the progress bar and the way a job ends."""

import codecs
import locale
import os
import sys
import time
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from pluto.findings import Lang, phrase

if TYPE_CHECKING:
    from pluto.pipeline import Progress

HELD_UNDER_STRICT = 4  # the exit code
QUIET_SECONDS = 0.7  # a job that ends sooner shows no bar


def screen_lang(chosen: Lang | None = None) -> Lang:
    """The chosen language, which then holds for the rest of the command, or else the locale's."""
    context = click.get_current_context(silent=True)
    meta = context.meta if context else {}
    if chosen:
        meta["lang"] = chosen
    names = [*map(os.environ.get, ("LC_ALL", "LC_MESSAGES", "LANG")), locale.getlocale()[0], "en"]
    lang: Lang = meta.get("lang", "ja" if next(filter(None, names)).lower().startswith("ja") else "en")
    return lang


def printable(text: str) -> str:
    """Users' text without the control characters that a terminal would obey."""
    return "".join(
        char if char == "\n" or not (char < " " or "\x7f" <= char <= "\x9f") else " " for char in text
    )


def output_is_utf8() -> bool:
    """If not, as in a pipe on Japanese Windows, JSON is written in ASCII, which every reader decodes alike."""
    return codecs.lookup(getattr(sys.stdout, "encoding", None) or "utf-8").name == "utf-8"


@contextmanager
def progress_bar() -> Iterator["Progress | None"]:
    """A bar on standard error, on a terminal only."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich import console, progress

    columns = (progress.TextColumn("{task.description}"), progress.BarColumn(), progress.MofNCompleteColumn())
    # Without a refreshing thread, the process is safe to fork.
    bar = progress.Progress(
        *columns, console=console.Console(stderr=True), transient=True, auto_refresh=False
    )
    task, started = bar.add_task(""), time.monotonic()

    def show(stage: str, done: int, total: int) -> None:
        if time.monotonic() - started > QUIET_SECONDS:
            bar.update(
                task, description=phrase(f"stages.{stage}", screen_lang()), completed=done, total=total
            )
            bar.start()
            bar.refresh()

    try:
        yield show
    finally:
        if bar.live.is_started:
            bar.stop()


def aligned(rows: list[list[str]]) -> str:
    """A table whose columns line up in a terminal, where a kanji is two cells wide."""
    widths = [max(map(_cells, column)) + 2 for column in zip(*rows, strict=True)]
    return "\n".join(
        "".join(text + " " * (width - _cells(text)) for text, width in zip(row, widths, strict=True)).rstrip()
        for row in rows
    )


def _cells(text: str) -> int:
    return sum(2 if unicodedata.east_asian_width(character) in "WF" else 1 for character in text)
