"""The two kinds of outbox, a folder and a bucket, and how a result reaches one whole and exactly once.

Each attempt first assembles a parcel: a hidden copy of the result. The ledger chooses one parcel, and only
that one is handed over, which uses it up. So a repeated or very late attempt finds nothing left to hand over.
"""

from collections.abc import Iterable
from typing import Protocol

from pluto.findings import Fault
from pluto.pipeline import Store
from pluto.service.ledger.records import BUCKET, JobRecord
from pluto.service.outbox.folder import FolderOutbox
from pluto.service.storage.areas import JobStorage
from pluto.service.tenants.tenant import Tenant


class Outbox(Protocol):
    """Where one tenant collects its results. `job` is always a job's id."""

    def place(self, job: str) -> str:
        """Where the tenant finds the result: a path in its own folder, or a URL."""

    def can_deliver(self, job: str) -> bool:
        """Whether this host can deliver the job's result, and remove it."""

    def assemble(self, job: str, store: Store, keys: Iterable[str], summary: bytes) -> str:
        """Make a parcel of these files and the summary, safely stored. Returns its name."""

    def hand_over(self, job: str, parcel: str) -> None:
        """Make the parcel the job's result, in place of an earlier run's. A second call does nothing."""

    def discard(self, parcel: str) -> None:
        """Delete a parcel."""

    def parcels(self) -> dict[str, str]:
        """The name of each parcel that lies here, and its job."""

    def remove(self, job: str) -> None:
        """Delete a delivered result."""


def outbox_of(tenant: Tenant, storage: JobStorage, job: JobRecord) -> Outbox:
    """The outbox for a job's result: the one beside the inbox that the job came from."""
    if job.order.outbox != BUCKET:
        return FolderOutbox(tenant)
    if storage.tenants is None:
        raise Fault("job_elsewhere", job=job.id)
    return all_outboxes(tenant, storage)[-1]


def all_outboxes(tenant: Tenant, storage: JobStorage) -> list[Outbox]:
    if storage.tenants is None:
        return [FolderOutbox(tenant)]
    from pluto.service.outbox.bucket import BucketOutbox

    return [FolderOutbox(tenant), BucketOutbox(storage.tenants.within(tenant.name))]
