"""Puts a result into a tenant's `out/` folder, by one rename."""

import errno
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pluto.pipeline import Store
from pluto.pipeline.store import sync_folder
from pluto.results import SUMMARY
from pluto.service.tenants.tenant import Tenant


@dataclass(frozen=True)
class FolderOutbox:
    """The `Outbox` in a tenant's folder."""

    tenant: Tenant

    def place(self, job: str) -> str:
        return f"out/{job}"

    def mark_origin(self, job: str) -> None:
        """Note that the job came from this folder. Another host may have a folder of the same name."""
        if self.tenant.home.is_cluster:
            self._origin_marks.mkdir(exist_ok=True)
            self.tenant.home.hand_to_service(self._origin_marks, writable=True)
            (self._origin_marks / job).touch()
            sync_folder(self._origin_marks)
            sync_folder(self._origin_marks.parent)

    def can_deliver(self, job: str) -> bool:
        return not self.tenant.home.is_cluster or (self._origin_marks / job).exists()

    def assemble(self, job: str, store: Store, keys: Iterable[str], summary: bytes) -> str:
        parcel = f"{job}_{os.urandom(4).hex()}"
        result = self._parcels / parcel / "new"
        self._parcels.mkdir(exist_ok=True)
        self.tenant.home.hand_to_service(self._parcels, writable=True)
        try:
            result.mkdir(parents=True)
            for key in keys:
                _link_or_copy(store.path(key), result / key)
            (result / SUMMARY).write_bytes(summary)
            for path in [*result.rglob("*"), result]:
                path.chmod(0o755 if path.is_dir() else 0o644)  # `out/` itself decides who may read
                sync_folder(path)
            sync_folder(result.parent)
            sync_folder(self._parcels)
        except BaseException:
            self.discard(parcel)
            raise
        return parcel

    def hand_over(self, job: str, parcel: str) -> None:
        result, target = self._parcels / parcel / "new", self.tenant.out / job
        try:
            result.rename(target)
        except OSError as error:
            if error.errno in (errno.ENOTEMPTY, errno.EEXIST):
                # Move an earlier run's result away. A second attempt cannot move the new one: "earlier" is taken.
                target.rename(result.with_name("earlier"))
                result.rename(target)
            elif error.errno != errno.ENOENT or result.exists():
                raise
        sync_folder(self.tenant.out)
        self.discard(parcel)

    def discard(self, parcel: str) -> None:
        self._delete(self._parcels / parcel)

    def parcels(self) -> dict[str, str]:
        return {path.name: path.name.partition("_")[0] for path in self._parcels.glob("*")}

    def remove(self, job: str) -> None:
        self._delete(self.tenant.out / job)
        (self._origin_marks / job).unlink(missing_ok=True)

    @property
    def _origin_marks(self) -> Path:
        return self.tenant.private / "jobs"

    @property
    def _parcels(self) -> Path:
        return self.tenant.private / "parcels"

    def _delete(self, folder: Path) -> None:
        """Delete a folder. It is renamed first, so nobody finds half of it."""
        if folder.exists():
            self._parcels.mkdir(exist_ok=True)
            with suppress(FileNotFoundError):
                rubbish = folder.rename(self._parcels / f"rubbish_{os.urandom(8).hex()}")
                shutil.rmtree(rubbish, ignore_errors=True)


def _link_or_copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        target.hardlink_to(source)  # a store replaces its files, and never writes into them
    except OSError:
        shutil.copyfile(source, target)
