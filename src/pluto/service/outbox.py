"""Puts a result into a tenant's `out/` folder, whole and exactly once.

An attempt first assembles a parcel of its own. The ledger chooses one parcel, and only that is handed
over, by a rename. So a repeated or a very late attempt finds nothing left to hand over.
"""

import errno
import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from pluto.findings import Fault
from pluto.pipeline import Store
from pluto.pipeline.store import sync_folder
from pluto.results import SUMMARY
from pluto.service.records import BUCKET, JobRecord
from pluto.service.storage import Storage
from pluto.service.tenants import Tenant


class Outbox(Protocol):
    """`FolderOutbox` explains the methods."""

    def place(self, job: str) -> str: ...
    def awaits(self, job: str) -> bool: ...
    def assemble(self, job: str, store: Store, keys: Iterable[str], summary: bytes) -> str: ...
    def hand_over(self, job: str, parcel: str) -> None: ...
    def discard(self, parcel: str) -> None: ...
    def parcels(self) -> dict[str, str]: ...
    def remove(self, job: str) -> None: ...


def outbox_of(tenant: Tenant, storage: Storage, job: JobRecord) -> Outbox:
    """A result goes to where its job came from."""
    if job.order.outbox != BUCKET:
        return FolderOutbox(tenant)
    if storage.tenants is None:
        raise Fault("job_elsewhere", job=job.id)
    return all_outboxes(tenant, storage)[-1]


def all_outboxes(tenant: Tenant, storage: Storage) -> list[Outbox]:
    if storage.tenants is None:
        return [FolderOutbox(tenant)]
    from pluto.service.bucket.outbox import BucketOutbox

    return [FolderOutbox(tenant), BucketOutbox(storage.tenants.within(tenant.name))]


@dataclass(frozen=True)
class FolderOutbox:
    tenant: Tenant

    def place(self, job: str) -> str:
        """Where the tenant finds the result, from the top of its own folder."""
        return f"out/{job}"

    def expect(self, job: str) -> None:
        """Mark this as the folder that the job came from. Another host may have a copy of the same name."""
        if self.tenant.home.is_cluster:
            self._marks.mkdir(exist_ok=True)
            self.tenant.home.hand_to_service(self._marks, writable=True)
            (self._marks / job).touch()
            sync_folder(self._marks)
            sync_folder(self._marks.parent)

    def awaits(self, job: str) -> bool:
        """Whether this host can deliver the job, and remove its result."""
        return not self.tenant.home.is_cluster or (self._marks / job).exists()

    def assemble(self, job: str, store: Store, keys: Iterable[str], summary: bytes) -> str:
        """The name of a new parcel, which is safely on disk."""
        parcel = f"{job}_{os.urandom(4).hex()}"
        result = self._parcels / parcel / "new"
        self._parcels.mkdir(exist_ok=True)
        self.tenant.home.hand_to_service(self._parcels, writable=True)
        try:
            result.mkdir(parents=True)
            for key in keys:
                _put(store.path(key), result / key)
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
                # An earlier run's result. This name takes it only once, so it never takes the new one.
                target.rename(result.with_name("earlier"))
                result.rename(target)
            elif error.errno != errno.ENOENT or result.exists():
                raise
        sync_folder(self.tenant.out)
        self.discard(parcel)

    def discard(self, parcel: str) -> None:
        self._delete(self._parcels / parcel)

    def parcels(self) -> dict[str, str]:
        """Each parcel that lies here, and its job."""
        return {path.name: path.name.partition("_")[0] for path in self._parcels.glob("*")}

    def remove(self, job: str) -> None:
        self._delete(self.tenant.out / job)
        (self._marks / job).unlink(missing_ok=True)

    @property
    def _marks(self) -> Path:
        return self.tenant.private / "jobs"

    @property
    def _parcels(self) -> Path:
        return self.tenant.private / "parcels"

    def _delete(self, folder: Path) -> None:
        """The folder loses its name in one step, so nobody finds half of it."""
        if folder.exists():
            self._parcels.mkdir(exist_ok=True)
            with suppress(FileNotFoundError):
                rubbish = folder.rename(self._parcels / f"rubbish_{os.urandom(8).hex()}")
                shutil.rmtree(rubbish, ignore_errors=True)


def _put(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        target.hardlink_to(source)  # a store replaces its files, and never writes into them
    except OSError:
        shutil.copyfile(source, target)
