"""Where a job's files lie. Stages see only `Store`, so a folder and a bucket serve alike."""

import os
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO, Protocol, TypeVar

import msgspec

from pluto.findings import Fault

T = TypeVar("T")
BUFFER = 1 << 18
WORK_FORMAT = b"\x02"  # the first byte of every work file. Raise it in a release that changes their shape.


class Store(Protocol):
    """Files under keys such as `blocks/0001`. A missing key raises `FileNotFoundError`."""

    def read(self, key: str, start: int = 0, end: int | None = None) -> bytes:
        """The file, or a range of it."""

    def create(self, key: str) -> AbstractContextManager[BinaryIO]:
        """A file to write. It appears whole or not at all, and replaces one of the same key."""

    def path(self, key: str) -> Path:
        """The file on this machine, for reading only."""


@dataclass(frozen=True)
class FolderStore:
    """A store in a local folder. `durable` makes each file survive a power cut."""

    root: Path
    durable: bool = False

    def read(self, key: str, start: int = 0, end: int | None = None) -> bytes:
        with self.path(key).open("rb") as file:
            file.seek(start)
            return file.read(-1 if end is None else end - start)

    @contextmanager
    def create(self, key: str) -> Iterator[BinaryIO]:
        target = self.path(key)
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{os.urandom(8).hex()}.part")
        try:
            with draft.open("wb", BUFFER) as file:
                yield file
                if self.durable:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
        if self.durable:
            sync_folder(target.parent)

    def path(self, key: str) -> Path:
        return self.root / key


def sync_folder(folder: Path) -> None:
    """Put the folder's list of names on disk."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def save(store: Store, key: str, value: object) -> None:
    """Store a value for a later stage."""
    with store.create(key) as file:
        file.write(WORK_FORMAT)
        file.write(msgspec.msgpack.encode(value))


def load(store: Store, key: str, kind: type[T]) -> T:
    """A value that `save` stored."""
    data = memoryview(store.read(key))
    if data[:1] != WORK_FORMAT:
        raise Fault("work_format", key=key)
    return msgspec.msgpack.decode(data[1:], type=kind)
