"""The three storage areas: sources, work in progress, and results that await delivery."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol
from urllib.parse import unquote, urlsplit

from pluto.findings import UsageError
from pluto.pipeline import FolderStore, Store
from pluto.service.home import Home

if TYPE_CHECKING:
    from pluto.pipeline.bucket import BucketStore

AREAS = ("sources", "work", "results")


class StorageArea(Protocol):
    """One area. Its files lie under prefixes that begin with a job's id."""

    def store(self, prefix: str) -> Store:
        """The files under a prefix. What is written there survives a power cut."""

    def keys(self, prefix: str) -> list[str]:
        """The finished files of `store(prefix)`."""

    def delete(self, prefix: str) -> None: ...

    def jobs(self) -> list[str]:
        """The ids of the jobs that have files here."""


@dataclass(frozen=True)
class JobStorage:
    sources: StorageArea
    work: StorageArea
    results: StorageArea
    tenants: "BucketStore | None" = None  # only in S3: each tenant's `NAME/in/` and `NAME/out/`


@dataclass(frozen=True)
class FolderArea:
    root: Path

    def store(self, prefix: str) -> Store:
        return FolderStore(self.root / prefix, durable=True)

    def keys(self, prefix: str) -> list[str]:
        folder = self.root / prefix
        # A killed writer leaves its hidden draft behind.
        files = (path for path in folder.rglob("*") if path.is_file() and not path.match(".*.part"))
        return sorted(path.relative_to(folder).as_posix() for path in files)

    def delete(self, prefix: str) -> None:
        folder = self.root / prefix
        shutil.rmtree(folder, ignore_errors=True)
        if folder.parent != self.root:
            with suppress(OSError):  # unless another run has files there
                folder.parent.rmdir()

    def jobs(self) -> list[str]:
        return [path.name for path in self.root.glob("*")]


def open_storage(home: Home) -> JobStorage:
    if home.uses_bucket:
        from pluto.service.storage.bucket import BucketArea, bucket_of

        buckets = {area: BucketArea(bucket_of(home, area)) for area in AREAS}
        return JobStorage(**buckets, tenants=bucket_of(home, "tenants"))
    url = urlsplit(home.settings.storage_url)
    if url.scheme not in ("", "file") or url.netloc:
        raise UsageError("storage_unsupported", scheme=url.scheme)
    root = home.root / unquote(url.path) if url.path else home.state
    return JobStorage(**{area: FolderArea(root / area) for area in AREAS}, tenants=None)


def sweep_copies(home: Home, is_unfinished: Callable[[str], bool]) -> None:
    """Delete this host's copies of bucket files, for the jobs that have ended."""
    for folder in home.copies.glob("*/*"):
        if not is_unfinished(folder.name):
            shutil.rmtree(folder, ignore_errors=True)
