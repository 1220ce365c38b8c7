"""Where jobs' files lie between the inbox and delivery. Sources, work and results are kept apart."""

import shutil
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol
from urllib.parse import unquote, urlsplit

from pluto.findings import UsageError
from pluto.pipeline import FolderStore, Store
from pluto.service.home import Home


class Area(Protocol):
    """Files under prefixes that begin with a job's id."""

    def store(self, prefix: str) -> Store:
        """What is written there survives a power cut."""

    def keys(self, prefix: str) -> list[str]:
        """The finished files of `store(prefix)`."""

    def delete(self, prefix: str) -> None: ...

    def jobs(self) -> list[str]:
        """The ids that have files here."""


@dataclass(frozen=True)
class Storage:
    sources: Area
    work: Area
    results: Area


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


def open_storage(home: Home) -> Storage:
    url = urlsplit(home.settings.storage_url)
    if url.scheme not in ("", "file") or url.netloc:
        raise UsageError("storage_unsupported", scheme=url.scheme)
    root = home.root / unquote(url.path) if url.path else home.state
    return Storage(*(FolderArea(root / area) for area in ("sources", "work", "results")))
