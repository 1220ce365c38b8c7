"""The inboxes under the tenants' `in/` prefixes. Nothing can be renamed there, so a claim is a database row."""

import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

import sqlalchemy as sa

from pluto.pipeline.bucket import BucketStore
from pluto.service.inbox.bucket_upload import BucketUpload, strays_under, uploads_under
from pluto.service.inbox.uploads import STRAY_PLACES, Stray, Upload, UploadEntry
from pluto.service.ledger.records import BUCKET
from pluto.service.ledger.servers import beating_servers
from pluto.service.ledger.statements import insert
from pluto.service.ledger.tables import claims
from pluto.service.tenants.tenant import Tenant
from pluto.service.tenants.tenant_table import TenantTable

OUT_LISTING_SECONDS = 60  # `out/` can take a request for each thousand results


@dataclass
class BucketClaim:
    """The `Claim` that is a row of the claims table. While it stands, no other upload of that name is taken."""

    database: sa.Engine
    tenant: Tenant
    job: str
    kind: str
    accepted: float
    claimed: BucketUpload

    def upload(self) -> BucketUpload:
        if not self.claimed.is_unchanged():
            raise FileNotFoundError
        return self.claimed

    def still_held(self) -> sa.Update:
        return claims.update().where(claims.c.job == self.job).values(entered=True)

    def give_up(self) -> bool:
        return self._delete_row(~claims.c.entered)

    def delete_upload(self) -> None:
        self.claimed.delete()

    def release(self) -> None:
        self._delete_row()

    def _delete_row(self, *conditions: sa.ColumnElement[bool]) -> bool:
        deletion = claims.delete().where(claims.c.job == self.job, *conditions)
        with self.database.begin() as connection:
            return connection.execute(deletion).rowcount > 0


class BucketInbox:
    """The `Inbox` in the tenants' bucket. `server` is the id of this process."""

    # An object's time is in whole seconds. Within one, the same file sent again would look like the first.
    least_quiet_seconds = 1.0

    def __init__(self, tenant_table: TenantTable, bucket: BucketStore, server: str) -> None:
        self.tenant_table, self.bucket, self.server = tenant_table, bucket, server
        self.home, self.database = tenant_table.home, tenant_table.database
        self._strays_in_out: dict[str, tuple[float, list[Stray]]] = {}  # by tenant, with the listing's time

    def tenants(self) -> list[Tenant]:
        return self.tenant_table.all()

    def listings(self, kinds: Collection[str]) -> list[tuple[str, ...]]:
        return [tuple(kinds)]

    def uploads(self, tenant: Tenant, kinds: Collection[str]) -> Iterator[tuple[str, BucketUpload]]:
        return uploads_under(self.home, self.bucket.within(f"{tenant.name}/in"), kinds)

    def strays(self, tenant: Tenant) -> list[Stray]:
        root, last = self.bucket.within(tenant.name), self._strays_in_out.get(tenant.name)
        if last is None or time.monotonic() - last[0] > OUT_LISTING_SECONDS:
            last = self._strays_in_out[tenant.name] = time.monotonic(), list(strays_under(root, "out"))
        return [
            one
            for place in STRAY_PLACES
            for one in (last[1] if place == "out" else strays_under(root, place))
        ]

    def prepare_outbox(self, tenant: Tenant, job: str) -> str:
        return BUCKET

    def claim(
        self,
        tenant: Tenant,
        kind: str,
        upload: Upload,
        entries: tuple[UploadEntry, ...],
        job: str,
        now: float,
    ) -> BucketClaim | None:
        assert isinstance(upload, BucketUpload)
        objects = [(str(path), *rest) for path, *rest in upload.objects]
        key = {"tenant": tenant.name, "kind": kind, "name": upload.name}
        values = {"job": job, "objects": objects, "accepted": now, "entered": False, "server": self.server}
        with self.database.begin() as connection:
            entry = insert(connection.dialect.name, claims).values(key | values).on_conflict_do_nothing()
            is_ours = connection.execute(entry.returning(claims.c.job)).first() is not None
        return BucketClaim(self.database, tenant, job, kind, now, upload) if is_ours else None

    def open_claims(self, tenants: list[Tenant]) -> Iterator[BucketClaim]:
        """This server's own claims, after it has taken over those of dead servers."""
        known = {tenant.name: tenant for tenant in tenants}
        for row in self._own_rows():
            tenant = known.get(row.tenant) or Tenant(self.home, row.tenant)
            objects = tuple(UploadEntry(PurePosixPath(path), *rest) for path, *rest in row.objects)
            upload = BucketUpload(
                self.home, self.bucket.within(f"{row.tenant}/in/{row.kind}"), row.name, objects
            )
            yield BucketClaim(self.database, tenant, row.job, row.kind, row.accepted, upload)

    def _own_rows(self) -> list[sa.Row[*tuple[Any, ...]]]:
        with self.database.connect() as connection:
            if connection.execute(sa.select(claims.c.job).limit(1)).first() is None:
                return []
        alive = beating_servers(self.database, self.home.settings.dead_after_seconds)
        with self.database.begin() as connection:
            connection.execute(
                claims.update().where(claims.c.server.not_in(alive)).values(server=self.server)
            )
            return list(connection.execute(claims.select().where(claims.c.server == self.server)))
