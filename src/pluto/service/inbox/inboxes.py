"""What the picker needs of an inbox, whether it is in folders or in a bucket."""

from collections.abc import Collection, Iterable
from typing import Protocol

import sqlalchemy as sa

from pluto.service.inbox.uploads import Stray, Upload, UploadEntry
from pluto.service.tenants.tenant import Tenant


class Claim(Protocol):
    """One picker's hold on an upload. It is stored with the job's id, so another can finish after a crash."""

    tenant: Tenant
    job: str  # the id
    kind: str  # the pipeline's name
    accepted: float

    def upload(self) -> Upload:
        """The claimed upload. Raises `FileNotFoundError` if it has gone or been replaced."""

    def still_held(self) -> sa.Update | None:
        """A statement for the transaction that enters the job. It changes no row if the claim was given up."""

    def give_up(self) -> bool:
        """Drop a claim whose upload has gone. True if it is certain that its job will never be entered."""

    def delete_upload(self) -> None: ...

    def release(self) -> None:
        """Drop the claim when all is done."""


class Inbox(Protocol):
    """One way in for uploads, for all tenants and pipelines."""

    least_quiet_seconds: float  # for which an upload must stay unchanged, besides being seen in two rounds

    def tenants(self) -> list[Tenant]:
        """The tenants that can send jobs this way."""

    def listings(self, kinds: Collection[str]) -> list[tuple[str, ...]]:
        """The pipelines' names, in the groups that one call of `uploads` lists. Each group fails alone."""

    def uploads(self, tenant: Tenant, kinds: Collection[str]) -> Iterable[tuple[str, Upload]]:
        """The tenant's uploads for these pipelines, each with its pipeline's name."""

    def strays(self, tenant: Tenant) -> Iterable[Stray]:
        """What the tenant has put beside its inboxes and results, and has finished writing."""

    def prepare_outbox(self, tenant: Tenant, job: str) -> str:
        """Make ready for the result of a job that came this way, and return its `JobOrder.outbox`."""

    def claim(
        self,
        tenant: Tenant,
        kind: str,
        upload: Upload,
        entries: tuple[UploadEntry, ...],
        job: str,
        now: float,
    ) -> Claim | None:
        """Claim an upload for a new job. None if another picker was first, or if it has changed."""

    def open_claims(self, tenants: list[Tenant]) -> Iterable[Claim]:
        """The claims that this picker may finish, such as those that a crash or an outage has left."""
