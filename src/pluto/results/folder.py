"""The folder that `-o` names. It looks finished only when it is, and nothing but a result is ever replaced."""

import json
import shutil
import sys
from collections.abc import Iterable
from pathlib import Path
from types import TracebackType
from typing import Self

from pluto.findings import UsageError
from pluto.results.summary import SUMMARY

UNFINISHED = ".pluto-unfinished"
KINDS = ("mail", "documents", "feeds")
DESKTOP_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini"}


class OutputFolder:
    """While a job runs, the folder holds only a hidden one, with `work`, `result` and the earlier result.

    A `UsageError` puts the earlier result back: a mistyped option costs nothing.
    """

    def __init__(self, folder: Path, inputs: Iterable[Path]) -> None:
        self.folder = folder
        self._hidden = folder / UNFINISHED
        self.work, self.result, self._earlier = (
            self._hidden / name for name in ("work", "result", "earlier")
        )
        self._existed = folder.exists()
        if self._existed and not _replaceable(folder):
            raise UsageError("output_in_use", folder=folder)
        for path in inputs:
            # Either the file or a link to it would go when the folder is replaced.
            if any(
                place.is_relative_to(folder.resolve()) for place in (path.resolve(), path.parent.resolve())
            ):
                raise UsageError("input_in_output", file=path, folder=folder)

    def __enter__(self) -> Self:
        try:
            self._hidden.mkdir(parents=True, exist_ok=True)
            self._lock = (self._hidden / "lock").open("wb")
        except (NotADirectoryError, PermissionError, FileExistsError) as error:
            raise UsageError("output_unwritable", folder=self.folder, cause=error.strerror) from None
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.lockf(self._lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except (BlockingIOError, PermissionError):
                self._lock.close()
                raise UsageError("output_busy", folder=self.folder) from None
        for place in (self.work, self.result, self._earlier):
            shutil.rmtree(place, ignore_errors=True)
            place.mkdir()
        for path in reversed(_summary_last(self.folder)):
            path.rename(self._earlier / path.name)
        return self

    def publish(self) -> None:
        """Move the finished result into place."""
        self._move_up(self.result)

    def publish_only(self, summary: bytes) -> None:
        """Give the folder nothing but the summary of a job that stopped."""
        for place in (self.work, self.result):  # which makes room on a full disk
            shutil.rmtree(place, ignore_errors=True)
        draft = self._hidden / SUMMARY
        draft.write_bytes(summary)
        draft.rename(self.folder / SUMMARY)

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if isinstance(error, UsageError):
            self._move_up(self._earlier)
        self._lock.close()
        if error is None or not _summary_last(self.folder) or (self.folder / SUMMARY).exists():
            shutil.rmtree(self._hidden, ignore_errors=True)
        if not self._existed and not any(self.folder.iterdir()):
            self.folder.rmdir()

    def _move_up(self, place: Path) -> None:
        for path in _summary_last(place):
            path.rename(self.folder / path.name)


def _summary_last(folder: Path) -> list[Path]:
    paths = (path for path in folder.iterdir() if path.name != UNFINISHED)
    return sorted(paths, key=lambda path: path.name == SUMMARY)


def _replaceable(folder: Path) -> bool:
    if not folder.is_dir():
        return False
    names = {path.name for path in folder.iterdir()}
    if names <= DESKTOP_LITTER or UNFINISHED in names:
        return True
    try:
        summary = json.loads((folder / SUMMARY).read_bytes())
    except (OSError, ValueError):
        return False
    return (
        isinstance(summary, dict) and {"format", "status"} <= summary.keys() and summary.get("kind") in KINDS
    )
