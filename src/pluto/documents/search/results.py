"""Where a search finds finished results: in a folder, or in a bucket. A result's key is its path from there."""

import os
import stat
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

import msgspec

from pluto.documents.job import KIND
from pluto.results import SUMMARY
from pluto.results.manifest import MANIFEST, PREVIOUS

if TYPE_CHECKING:
    from pluto.pipeline.bucket import BucketStore

TEXT = "text.txt"


class Results(Protocol):
    """A place that holds results."""

    is_near: ClassVar[bool]  # its texts are quick enough to read, so a search need not index them first

    def finished(self, key: bytes = b"") -> Iterator[tuple[bytes, str]]:
        """Each result with text at or under `key`, and a stamp that starts with the text's size and changes with it."""

    def read(self, key: bytes, name: str) -> bytes:
        """A file of a result. It is empty if the result has just been removed."""

    def place(self, key: bytes) -> Path | str:
        """Where the user finds the result."""


@dataclass(frozen=True)
class FolderResults:
    """Results at any depth under a folder. This runs for each of them in every search, so it keeps to plain strings."""

    root: Path
    is_near: ClassVar[bool] = True

    def finished(self, key: bytes = b"") -> Iterator[tuple[bytes, str]]:
        return _finished(str(self.place(key)), key)

    def read(self, key: bytes, name: str) -> bytes:
        try:
            with open(os.path.join(self.root, os.fsdecode(key), name), "rb", buffering=0) as file:  # noqa: PTH118, PTH123
                return file.read()
        except OSError:
            return b""

    def place(self, key: bytes) -> Path:
        return self.root / os.fsdecode(key)


@dataclass(frozen=True)
class BucketResults:
    """The results under a tenant's `out/` prefix."""

    root: "BucketStore"
    is_near: ClassVar[bool] = False

    def finished(self, key: bytes = b"") -> Iterator[tuple[bytes, str]]:
        entries = {entry.key: entry for entry in self.root.entries()}
        for path, text in entries.items():
            job, _, name = path.rpartition("/")
            if (
                job
                and name == TEXT
                and key in (b"", job.encode())
                and (summary := entries.get(f"{job}/{SUMMARY}"))
            ):
                yield job.encode(), f"{text.size} {text.etag} {summary.etag} {summary.modified.timestamp()}"

    def read(self, key: bytes, name: str) -> bytes:
        with suppress(FileNotFoundError):
            return self.root.read(f"{key.decode()}/{name}")
        return b""

    def place(self, key: bytes) -> str:
        return f"s3://{self.root.bucket}/{self.root.prefix}/{key.decode()}"


def document_name(results: Results, key: bytes) -> str | None:
    """The document's file name, or None if the result is not a document's."""
    with suppress(ValueError):
        summary = msgspec.json.decode(results.read(key, SUMMARY), type=dict[str, Any])
        if summary.get("kind") == KIND:
            name = summary.get("name") or summary.get("source") or Path(results.place(key)).name
            return str(name).encode(errors="replace").decode()
    return None


def whole_text(results: Results, key: bytes) -> str:
    return results.read(key, TEXT).decode(errors="replace")


def _finished(folder: str, key: bytes) -> Iterator[tuple[bytes, str]]:
    try:
        text = os.lstat(f"{folder}/{TEXT}")
        if stat.S_ISREG(text.st_mode):
            summary = os.lstat(f"{folder}/{SUMMARY}")
            yield key, f"{text.st_size} {text.st_mtime_ns} {summary.st_ino} {summary.st_mtime_ns}"
            return
    except OSError:
        pass
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            replaced = entry.name == PREVIOUS and Path(folder, MANIFEST).exists()
            if not (replaced or entry.name.startswith(".")) and entry.is_dir(follow_symlinks=False):
                yield from _finished(entry.path, os.path.join(key, os.fsencode(entry.name)))  # noqa: PTH118
