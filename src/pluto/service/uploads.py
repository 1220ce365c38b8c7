"""Reads what a tenant has put in a folder. No step of any path is followed if it is a link."""

import fcntl
import os
import shutil
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from io import BufferedReader
from itertools import islice
from pathlib import Path, PurePosixPath
from typing import NamedTuple

MOST_ENTRIES = 1000
MOST_LEVELS = 8
TEMPORARY_ENDINGS = (".part", ".filepart", ".partial", ".tmp", ".crdownload")
LITTER = (".ds_store", "thumbs.db", "desktop.ini", "__macosx")
LITTER_STARTS = ("._", "~$", "~WRL", "~WRD", ".~lock.")


class Entry(NamedTuple):
    """Equal entries mean that nothing has changed."""

    path: PurePosixPath  # from the inbox, so it begins with the upload's name
    mode: int
    size: int
    inode: int
    modified: int

    @property
    def is_file(self) -> bool:
        return stat.S_ISREG(self.mode)

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)


@dataclass(frozen=True)
class Upload:
    """The file or folder `name` in `place`."""

    place: Path
    name: str

    def entries(self) -> tuple[Entry, ...]:
        """The upload itself and then all in it, cut off just past the limits."""
        with _folder(self.place) as place:
            found = _walk(place, PurePosixPath(self.name))
            return tuple(sorted(islice(found, MOST_ENTRIES + 1)))

    @contextmanager
    def open(self, entry: Entry) -> Iterator[BufferedReader]:
        with _folder(self.place, *entry.path.parent.parts) as folder:
            # Without O_NONBLOCK, a pipe that has taken the file's place would hang the picker.
            descriptor = os.open(entry.path.name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        with os.fdopen(descriptor, "rb") as file:
            found = os.fstat(descriptor)
            if (found.st_ino, found.st_mode) != (entry.inode, entry.mode):
                raise FileNotFoundError
            yield file

    def is_being_written(self, entries: tuple[Entry, ...]) -> bool | None:
        """None if there is no telling: a lease needs Linux, and ownership or CAP_LEASE."""
        if sys.platform != "linux":
            return None
        answer: bool | None = False
        for entry in entries:
            try:
                if entry.is_file:
                    with self.open(entry) as file:  # closing it ends the lease
                        fcntl.fcntl(file, fcntl.F_SETLEASE, fcntl.F_RDLCK)
            except BlockingIOError:
                return True
            except OSError:
                answer = None
        return answer

    def sync(self, entries: tuple[Entry, ...]) -> None:
        for entry in entries:
            with suppress(PermissionError):  # it will be refused as unreadable
                if entry.is_file:
                    with self.open(entry) as file:
                        os.fsync(file.fileno())
                elif entry.is_folder:
                    with _folder(self.place, *entry.path.parts) as folder:
                        os.fsync(folder)

    def delete(self) -> None:
        path = self.place / self.name
        if stat.S_ISDIR(path.lstat().st_mode):
            shutil.rmtree(path)
        else:
            path.unlink()


def uploads_in(place: Path) -> list[Upload]:
    with _folder(place) as folder:
        return [Upload(place, name) for name in os.listdir(folder)]  # noqa: PTH208


def is_temporary(name: str) -> bool:
    """Clients such as WinSCP use an ending, and rsync a leading dot, until the file is whole."""
    return not is_litter(name) and (name.startswith(".") or name.lower().endswith(TEMPORARY_ENDINGS))


def is_litter(name: str) -> bool:
    """What a desktop leaves in any folder that it shows."""
    return name.lower() in LITTER or name.startswith(LITTER_STARTS)


def as_text(name: str | PurePosixPath) -> str:
    """A file's name. Older Windows clients send it in Shift_JIS."""
    raw = os.fsencode(name)
    try:
        return raw.decode()
    except UnicodeError:
        return raw.decode("cp932", errors="replace")


@contextmanager
def _folder(place: Path | str, *below: str, within: int | None = None) -> Iterator[int]:
    descriptor = os.open(place, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=within)
    try:
        if below:
            with _folder(*below, within=descriptor) as inner:
                yield inner
        else:
            yield descriptor
    finally:
        os.close(descriptor)


def _walk(parent: int, path: PurePosixPath) -> Iterator[Entry]:
    found = os.stat(path.name, dir_fd=parent, follow_symlinks=False)
    entry = Entry(path, found.st_mode, found.st_size, found.st_ino, found.st_mtime_ns)
    yield entry
    if entry.is_folder and len(path.parts) <= MOST_LEVELS:
        with _folder(path.name, within=parent) as folder:
            for name in os.listdir(folder):  # noqa: PTH208
                yield from _walk(folder, path / name)
