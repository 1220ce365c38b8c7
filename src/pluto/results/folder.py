"""The output folder that `-o` names. It looks finished only when it is, and a user's work in it is never lost."""

import os
import shutil
import sys
from collections.abc import Iterable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from types import TracebackType
from typing import BinaryIO, Self

from pluto.findings import UsageError
from pluto.results.manifest import (
    MANIFEST,
    PREVIOUS,
    Digests,
    files_in,
    is_unchanged,
    result_files,
    write_manifest,
)
from pluto.results.summary import REPORT, SUMMARY
from pluto.text import is_litter

UNFINISHED = ".pluto-unfinished"


class OutputFolder:
    """An output folder, for the time of one job, which writes to `work` and `result` in a hidden subfolder.

    The earlier result moves to `previous/` first, so that it is whole, and plainly old, however the job ends.
    Once the new result is in place, those of its files that nobody has changed are deleted. A `UsageError`
    puts it back: a mistyped option costs nothing.
    """

    def __init__(self, folder: Path, inputs: Iterable[Path]) -> None:
        self.folder = folder
        self._hidden = folder / UNFINISHED
        self.work, self.result = self._hidden / "work", self._hidden / "result"
        self._existed = folder.exists()
        self._earlier: Digests = {}
        if self._existed and not _usable(folder):
            raise UsageError("output_in_use", folder=folder)
        for path in inputs:
            # Either the file or a link to it could move when the result is replaced.
            if any(
                place.is_relative_to(folder.resolve()) for place in (path.resolve(), path.parent.resolve())
            ):
                raise UsageError("input_in_output", file=path, folder=folder)

    def __enter__(self) -> Self:
        try:
            self._hidden.mkdir(parents=True, exist_ok=True)
            self._lock = (self._hidden / "lock").open("ab")
        except OSError as error:
            raise UsageError("output_unwritable", folder=self.folder, cause=error.strerror) from None
        if not _lock(self._lock):
            self._lock.close()
            raise UsageError("output_busy", folder=self.folder)
        self._kept = _free_place(self.folder)
        try:
            self._clear()
            self._set_aside()
        except BaseException as error:
            self.__exit__(None, error, None)
            raise
        return self

    def publish(self, *, keep_earlier: bool = False) -> None:
        """Move the finished result into place."""
        write_manifest(self.result)
        names = sorted(files_in(self.result), key=lambda name: (name != MANIFEST, name == SUMMARY))
        # A file of the user's may have the name of one that is new in this result.
        taken = {name for new in names if (name := _in_the_way(self.folder, new))}
        clash = any(os.path.lexists(self._kept / name) for name in taken)
        _move(self.folder, _free_place(self.folder) if clash else self._kept, taken)
        _move(self.result, self.folder, names)
        if not keep_earlier or self._earlier.keys() <= {SUMMARY, REPORT}:
            self._discard_earlier()

    def publish_stopped(self, summary: bytes, report: bytes | None = None) -> None:
        """Give the folder nothing but the summary of a job that stopped, and its report."""
        self._clear()  # which makes room on a full disk
        (self.result / SUMMARY).write_bytes(summary)
        if report:
            try:
                (self.result / REPORT).write_bytes(report)
            except OSError:  # the summary matters more
                (self.result / REPORT).unlink(missing_ok=True)
        self.publish(keep_earlier=True)

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        if isinstance(error, UsageError):
            names = reversed(self._in_leaving_order(self._kept))
            _move(self._kept, self.folder, (name for name in names if not _in_the_way(self.folder, name)))
        for place in (self._kept, self.folder / PREVIOUS):
            with suppress(OSError):
                place.rmdir()
        for place in (self.work, self.result):
            shutil.rmtree(place, ignore_errors=True)
        self._lock.close()
        # Without a result, the hidden folder stays as the sign that Pluto may write here again.
        if result_files(self.folder) is not None or _is_empty(self.folder):
            with suppress(OSError):
                (self._hidden / "lock").unlink()
                self._hidden.rmdir()
        if not self._existed:
            with suppress(OSError):
                self.folder.rmdir()

    def _clear(self) -> None:
        for place in (self.work, self.result):
            shutil.rmtree(place, ignore_errors=True)
        self.work.mkdir(exist_ok=True)
        self.result.mkdir(exist_ok=True)

    def _set_aside(self) -> None:
        self._earlier = result_files(self.folder) or {}
        try:
            _move(self.folder, self._kept, self._in_leaving_order(self.folder))
        except PermissionError as error:  # Windows does not move a file that Excel has open
            raise UsageError("output_open", file=error.filename) from None

    def _in_leaving_order(self, place: Path) -> list[str]:
        """The earlier result's files that lie in `place`: the summary first, and the manifest last."""
        names = [*sorted(self._earlier.keys() - {MANIFEST}, key=lambda name: name != SUMMARY), MANIFEST]
        return [name for name in names if os.path.lexists(place / name)]

    def _discard_earlier(self) -> None:
        for name, written in [*self._earlier.items(), (MANIFEST, None)]:
            with suppress(OSError):
                if name == MANIFEST or is_unchanged(self._kept / name, written):
                    (self._kept / name).unlink()
        _prune(self._kept, self._earlier)


def _usable(folder: Path) -> bool:
    return folder.is_dir() and (
        (folder / UNFINISHED).exists() or _is_empty(folder) or result_files(folder) is not None
    )


def _is_empty(folder: Path) -> bool:
    return all(path.name == UNFINISHED or is_litter(path.name) for path in folder.iterdir())


def _free_place(folder: Path) -> Path:
    """`previous/`, or if that is taken `previous/2/` and so on: nothing that was kept is overwritten."""
    top = next(
        place
        for place in chain([folder / PREVIOUS], (folder / f"{PREVIOUS}-{number}" for number in count(2)))
        if not os.path.lexists(place) or (place.is_dir() and not place.is_symlink())
    )
    if not top.exists() or not any(top.iterdir()):
        return top
    return next(top / str(number) for number in count(2) if not os.path.lexists(top / str(number)))


def _in_the_way(folder: Path, name: str) -> str | None:
    """What has this file's name, or is no folder and has the name of a folder above it."""
    parts = name.split("/")
    for depth in range(1, len(parts) + 1):
        path = folder.joinpath(*parts[:depth])
        if not os.path.lexists(path):
            break
        if depth == len(parts) or path.is_symlink() or not path.is_dir():
            return "/".join(parts[:depth])
    return None


def _move(source: Path, target: Path, names: Iterable[str]) -> None:
    names = list(names)
    for name in names:
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        (source / name).rename(target / name)
    _prune(source, names)


def _prune(folder: Path, gone: Iterable[str]) -> None:
    """Remove the subfolders that these files have left empty."""
    parents = {parent for name in gone for parent in Path(name).parents[:-1]}
    for parent in sorted(parents, reverse=True):
        with suppress(OSError):
            (folder / parent).rmdir()


def _lock(file: BinaryIO) -> bool:
    """Whether this job got the lock, which ends when the file is closed."""
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True
