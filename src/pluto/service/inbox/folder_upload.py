"""Reads an upload in a folder. No step of any path is followed if it is a link."""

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

from pluto.service.inbox.uploads import MOST_ENTRIES, MOST_LEVELS, UploadEntry


@dataclass(frozen=True)
class FolderUpload:
    """The `Upload` that is the file or folder `name` in `place`."""

    place: Path
    name: str

    def entries(self, most: int = MOST_ENTRIES) -> tuple[UploadEntry, ...]:
        """The list stops just past `most` and `MOST_LEVELS`, which is enough to refuse it."""
        with _folder(self.place) as place:
            found = _walk(place, PurePosixPath(self.name))
            return tuple(sorted(islice(found, most + 2)))

    @contextmanager
    def open(self, entry: UploadEntry) -> Iterator[BufferedReader]:
        with _folder(self.place, *entry.path.parent.parts) as folder:
            # Without O_NONBLOCK, a pipe that has taken the file's place would hang the picker.
            descriptor = os.open(entry.path.name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        with os.fdopen(descriptor, "rb") as file:
            found = os.fstat(descriptor)
            if (found.st_ino, found.st_mode) != (entry.inode, entry.mode):
                raise FileNotFoundError
            yield file

    def is_being_written(self, entries: tuple[UploadEntry, ...]) -> bool | None:
        """Asks for a lease, which a writer prevents. That needs Linux, and ownership or CAP_LEASE."""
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

    def check_readable(self, entry: UploadEntry) -> None:
        with self.open(entry):
            pass

    def sync(self, entries: tuple[UploadEntry, ...]) -> None:
        """Put the upload on disk, so that it survives a power cut."""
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


def uploads_in(place: Path) -> list[FolderUpload]:
    with _folder(place) as folder:
        return [FolderUpload(place, name) for name in os.listdir(folder)]  # noqa: PTH208


@contextmanager
def _folder(place: Path | str, *below: str, within: int | None = None) -> Iterator[int]:
    """A descriptor of the folder `place/below…`, opened step by step."""
    descriptor = os.open(place, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=within)
    try:
        if below:
            with _folder(*below, within=descriptor) as inner:
                yield inner
        else:
            yield descriptor
    finally:
        os.close(descriptor)


def _walk(parent: int, path: PurePosixPath) -> Iterator[UploadEntry]:
    found = os.stat(path.name, dir_fd=parent, follow_symlinks=False)
    entry = UploadEntry(path, found.st_mode, found.st_size, found.st_ino, found.st_mtime_ns)
    yield entry
    if entry.is_folder and len(path.parts) <= MOST_LEVELS:
        with _folder(path.name, within=parent) as folder:
            for name in os.listdir(folder):  # noqa: PTH208
                yield from _walk(folder, path / name)
