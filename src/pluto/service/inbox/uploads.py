"""An upload: one file or folder that a tenant has put in an inbox."""

import os
import stat
from collections.abc import Callable, Collection, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from io import BufferedReader
from pathlib import PurePosixPath
from typing import NamedTuple, Protocol, TypeVar

from pluto.results import SUMMARY
from pluto.service.ledger.records import JOB_ID
from pluto.service.tenants.tenant import INBOXES
from pluto.text import encoding_of, is_litter

T = TypeVar("T")
FILES_AT_ONCE = 8
MOST_ENTRIES = 20_000  # files and subfolders in a job's folder
MOST_LEVELS = 8
STRAY_PLACES = ("", "in", "out")
TEMPORARY_ENDINGS = (".part", ".filepart", ".partial", ".tmp", ".crdownload")


class UploadEntry(NamedTuple):
    """A file or folder of an upload, as it was at one moment. If two are equal, it has not changed."""

    path: PurePosixPath  # from the inbox, so it begins with the upload's name
    mode: int
    size: int
    inode: int  # in a bucket, a hash of the ETag
    modified: int  # nanoseconds; in a bucket, seconds

    @property
    def is_file(self) -> bool:
        return stat.S_ISREG(self.mode)

    @property
    def is_folder(self) -> bool:
        return stat.S_ISDIR(self.mode)


class Upload(Protocol):
    """An upload in a folder or in a bucket. Its methods raise `FileNotFoundError` if it has gone."""

    @property
    def name(self) -> str:
        """Its name in the inbox."""

    def entries(self) -> tuple[UploadEntry, ...]:
        """The upload itself, and then all that is in it."""

    def open(self, entry: UploadEntry) -> AbstractContextManager[BufferedReader]:
        """Open the file that `entry` describes, never one that has taken its place."""

    def is_being_written(self, entries: tuple[UploadEntry, ...]) -> bool | None:
        """Whether a process has one of the files open for writing. None if there is no telling."""

    def check_readable(self, entry: UploadEntry) -> None:
        """Raise `PermissionError` if the file's mode keeps the picker out."""

    def delete(self) -> None: ...


class Stray(NamedTuple):
    """A file or folder in a tenant's space that lies in no inbox."""

    path: str  # from the tenant's folder or prefix, such as `in/list.csv`
    modified: float  # seconds
    files: tuple[UploadEntry, ...]


def may_be_stray(place: str, name: str) -> bool:
    """Whether this name in one of `STRAY_PLACES` is neither the service's own, nor litter or half sent."""
    own = JOB_ID.search(name) if place == "out" else name in (INBOXES if place == "in" else STRAY_PLACES)
    return not (own or is_litter(name) or is_temporary(name))


def sent_files(entries: Iterable[UploadEntry]) -> tuple[UploadEntry, ...]:
    """The files among a stray's entries. None if it is a result that the tenant has renamed."""
    files = tuple(entry for entry in entries if entry.is_file and not is_litter(entry.path.name))
    return () if any(entry.path.parts[1:] == (SUMMARY,) for entry in files) else files


def for_each_file(work: Callable[[T], None], files: Collection[T]) -> None:
    """Do the work for several files at a time. Each mostly waits for a disk or the store."""
    if len(files) <= FILES_AT_ONCE:
        list(map(work, files))
    else:
        with ThreadPoolExecutor(FILES_AT_ONCE) as threads:
            list(threads.map(work, files))


def is_temporary(name: str) -> bool:
    """Whether a client uses this name until the file is whole: WinSCP adds an ending, rsync a leading dot."""
    return not is_litter(name) and (name.startswith(".") or name.lower().endswith(TEMPORARY_ENDINGS))


def decoded_name(name: str | PurePosixPath) -> str:
    """A file's name as text. Older Windows clients send it in Shift_JIS."""
    raw = os.fsencode(name)
    return raw.decode(encoding_of(raw) or "cp932", errors="replace")
