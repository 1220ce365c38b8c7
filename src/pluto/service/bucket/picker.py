"""Takes complete uploads from under the tenants' `in/` prefixes, and enters them as jobs.

An upload is claimed in the database, copied to the sources, entered, and only then deleted. The claim holds
the job's id and the objects as they were, so any picker can repeat the rest.
"""

import time
from collections.abc import Mapping
from dataclasses import dataclass

from pluto.findings import Refusal, UsageError
from pluto.pipeline.bucket import BucketStore
from pluto.service.admission import log_accepted, new_job, plan_of, refused, with_contents
from pluto.service.bucket.claims import Claim, Claims
from pluto.service.bucket.uploads import BucketUpload, uploads_under
from pluto.service.database import settle
from pluto.service.errands import Errands
from pluto.service.intake import Incomplete, examine
from pluto.service.kinds import Kind
from pluto.service.ledger import Ledger
from pluto.service.records import BUCKET, new_job_id
from pluto.service.roster import Roster
from pluto.service.sources import Sources
from pluto.service.storage import Storage
from pluto.service.tenants import Tenant
from pluto.service.uploads import is_litter

TICK_SECONDS = 1  # of an object's time. Within one, the same file sent again would look like the first.
LEAST_PERMIT_SECONDS = 3


@dataclass
class _Sighting:
    since: float
    incomplete: bool = False


class BucketPicker:
    def __init__(
        self, roster: Roster, kinds: Mapping[str, Kind], ledger: Ledger, storage: Storage, server: str
    ) -> None:
        self.roster, self.kinds, self.ledger, self.storage = roster, kinds, ledger, storage
        self.home = roster.home
        self.claims = Claims(ledger.database, server, self.home.settings.dead_after_seconds)
        self._errands = Errands()
        self._seen: dict[BucketUpload, _Sighting] = {}

    def round(self) -> None:
        self._errands.new_round()
        for claim in self.claims.ours():
            key = (claim.tenant, claim.kind, claim.name)
            self._errands.start(key, self.roster.tenant(claim.tenant), self._accept, claim)
        earlier, self._seen = self._seen, {}
        for tenant in self.roster.all():
            self._errands.run(tenant.name, tenant, self._look, earlier)

    def wait(self) -> None:
        """Until all that the last round began is done."""
        self._errands.wait()

    def _look(self, tenant: Tenant, earlier: dict[BucketUpload, _Sighting]) -> None:
        found = uploads_under(self._inboxes(tenant), self.kinds, self.home.state)
        # The time of acceptance orders a tenant's feeds, so the older of two files must get the earlier one.
        for kind, upload in sorted(found, key=lambda pair: max(one.modified for one in pair[1].objects)):
            sighting = self._seen[upload] = earlier.get(upload) or _Sighting(time.monotonic())
            if time.monotonic() - sighting.since > TICK_SECONDS:
                key = (tenant.name, kind, upload.name)
                self._errands.start(key, tenant, self._take, kind, upload, sighting, time.time())

    def _take(self, tenant: Tenant, kind: str, upload: BucketUpload, sighting: _Sighting, now: float) -> None:
        overdue = time.monotonic() - sighting.since >= self.home.settings.upload_deadline_seconds
        if is_litter(upload.name):
            if overdue:
                self._withdraw(upload)
        elif overdue or self._is_complete(tenant, kind, upload, sighting):
            claim = Claim(new_job_id(now), tenant.name, kind, upload.objects, now)
            if self.claims.make(claim):
                self._accept(tenant, claim)

    def _is_complete(self, tenant: Tenant, kind: str, upload: BucketUpload, sighting: _Sighting) -> bool:
        try:
            if not sighting.incomplete:
                examine(upload, upload.entries(), self.kinds[kind], plan_of(tenant))
        except Incomplete:
            sighting.incomplete = True
        except FileNotFoundError:
            return False  # another picker was first, or the tenant is changing it
        except (Refusal, UsageError):
            pass  # complete enough to be refused
        return not sighting.incomplete

    def _accept(self, tenant: Tenant, claim: Claim) -> None:
        upload = BucketUpload(
            self.home.state, claim.name, self._inboxes(tenant).within(claim.kind), claim.objects
        )
        if not claim.entered:
            try:
                self._enter(tenant, claim, upload)
            except FileNotFoundError:
                if self.claims.give_up(claim):
                    self.storage.sources.delete(claim.job)
                return
        if self.ledger.job(claim.job):
            settle(self.ledger.database)
            self._withdraw(upload)
        self.claims.finish(claim)

    def _enter(self, tenant: Tenant, claim: Claim, upload: BucketUpload) -> None:
        """Raises `FileNotFoundError` if the upload is no longer the one that was claimed."""
        if not upload.is_unchanged():
            raise FileNotFoundError
        job = new_job(claim.job, tenant, claim.kind, claim.name, claim.accepted, BUCKET)
        try:
            contents = examine(upload, upload.entries(), self.kinds[claim.kind], plan_of(tenant))
            Sources(self.storage.sources, job.id).put(upload, contents)
        except (Refusal, UsageError) as problem:
            job = refused(job, upload, problem)
        else:
            job = with_contents(job, contents)
        if self.ledger.accept(job, provided=claim.entering()):
            log_accepted(job)

    def _withdraw(self, upload: BucketUpload) -> None:
        # A frozen picker's permit ends before another can take over, and so before a new file has the name.
        upload.withdraw(max(LEAST_PERMIT_SECONDS, self.home.settings.dead_after_seconds / 2))

    def _inboxes(self, tenant: Tenant) -> BucketStore:
        assert self.storage.tenants
        return self.storage.tenants.within(f"{tenant.name}/in")
