"""The picker: takes complete uploads out of an inbox, and enters them as jobs.

An upload is claimed, copied to storage, entered in the ledger, and only then deleted. The claim settles which
picker has it, and holds the job's id, so any picker can repeat the steps after a crash.
"""

import os
import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass

from pluto.findings import Refusal, UsageError
from pluto.service.home import Home
from pluto.service.inbox.contents import IncompleteUpload, UploadContents, examine
from pluto.service.inbox.inboxes import Claim, Inbox
from pluto.service.inbox.new_job import new_job, plan_of, refused, with_contents
from pluto.service.inbox.retries import RetriedWork
from pluto.service.inbox.uploads import Upload, UploadEntry, decoded_name, for_each_file
from pluto.service.ledger.changes import Ledger
from pluto.service.ledger.database import sync_commits
from pluto.service.ledger.records import new_job_id
from pluto.service.logs import log
from pluto.service.pipelines.served import ServedPipeline
from pluto.service.settings import TenantPlan
from pluto.service.storage.areas import StorageArea
from pluto.service.storage.sources import JobSources
from pluto.service.tenants.tenant import Tenant
from pluto.text import is_litter


class _StillOpen(Refusal):
    """A process still has a claimed upload open for writing."""


@dataclass
class _Sighting:
    """An upload that has not changed since the `time.monotonic()` at which it was first seen."""

    kind: str
    upload: Upload
    entries: tuple[UploadEntry, ...]  # empty if it cannot be read
    since: float
    incomplete: bool = False

    @property
    def quiet_seconds(self) -> float:
        return time.monotonic() - self.since

    @property
    def modified(self) -> int:
        return max((entry.modified for entry in self.entries), default=0)


class Picker:
    """Watches one inbox. Call `round` again and again.

    `expect` is told the pipeline and the bytes of a new upload, a round before that can become a job.
    """

    def __init__(
        self,
        home: Home,
        inbox: Inbox,
        pipelines: Mapping[str, ServedPipeline],
        ledger: Ledger,
        sources: StorageArea,
        expect: Callable[[str, int], None] = lambda kind, size: None,
    ) -> None:
        self.settings, self.inbox, self.pipelines = home.settings, inbox, pipelines
        self.ledger, self.sources, self.expect = ledger, sources, expect
        self._work = RetriedWork()
        self._seen: dict[Upload, _Sighting] = {}
        self._taking: set[str] = set()  # the ids of the jobs that `_take` is still working on

    def round(self) -> None:
        """Start to finish the claims that were left open, and to take the uploads that have not changed."""
        self._work.new_round()
        tenants = self.inbox.tenants()
        for claim in self.inbox.open_claims(tenants):
            if claim.job not in self._taking:
                self._work.start(claim.job, claim.tenant, self._finish, claim)
        earlier, self._seen = self._seen, {}
        for tenant in tenants:
            for kinds in self.inbox.listings(self.pipelines):
                self._work.run((tenant.name, kinds), tenant, self._look, kinds, earlier)

    def wait(self) -> None:
        """Wait until all that the last round began is done."""
        self._work.wait()

    def _look(self, tenant: Tenant, kinds: Collection[str], earlier: dict[Upload, _Sighting]) -> None:
        unchanged, expected = [], {}
        for kind, upload in self.inbox.uploads(tenant, kinds):
            try:
                entries = upload.entries()
            except PermissionError:
                entries = ()
            except OSError:
                continue  # it changed while it was listed
            sighting = earlier.get(upload)
            if not sighting or sighting.entries != entries:
                sighting = _Sighting(kind, upload, entries, time.monotonic())
                if not is_litter(upload.name):
                    expected[kind] = sum(entry.size for entry in entries)
            elif sighting.quiet_seconds >= self.inbox.least_quiet_seconds:
                unchanged.append(sighting)
            self._seen[upload] = sighting
        for kind, size in expected.items():
            self.expect(kind, size)
        # The time of acceptance orders a tenant's feeds, so the older of two files must get the earlier one.
        # It gets the lower id too: a queue may order the jobs of one second by nothing else.
        unchanged.sort(key=lambda one: (one.modified, one.upload.name))
        for sighting, digits in zip(unchanged, sorted(os.urandom(4).hex() for _ in unchanged), strict=True):
            key = (tenant.name, sighting.kind, sighting.upload.name)
            self._work.start(key, tenant, self._take, sighting, time.time(), digits)

    def _take(self, tenant: Tenant, sighting: _Sighting, now: float, digits: str) -> None:
        """Claim an upload and enter its job, if it is complete or past its deadline."""
        overdue = sighting.quiet_seconds >= self.settings.upload_deadline_seconds
        if is_litter(sighting.upload.name):
            if overdue:
                sighting.upload.delete()
        elif overdue or self._is_complete(tenant, sighting):
            self._taking.add(job := new_job_id(now, digits))
            try:
                if claim := self.inbox.claim(
                    tenant, sighting.kind, sighting.upload, sighting.entries, job, now
                ):
                    self._finish(tenant, claim, overdue=overdue)
            finally:
                self._taking.discard(job)

    def _is_complete(self, tenant: Tenant, sighting: _Sighting) -> bool:
        if sighting.incomplete:
            return False
        upload, entries = sighting.upload, sighting.entries
        writing = upload.is_being_written(entries) if entries else None
        if writing or (writing is None and sighting.quiet_seconds < self.settings.settle_seconds):
            return False
        plan = plan_of(tenant)
        try:
            if entries:
                contents = examine(upload, entries, self.pipelines[sighting.kind], plan)
                if contents.lacks_pictures and sighting.quiet_seconds < self.settings.settle_seconds:
                    return False  # they may follow, but no row need name one
        except IncompleteUpload as lack:
            sighting.incomplete = True
            log.info("upload_waiting", tenant=tenant.name, pipeline=sighting.kind, code=lack.code)
        except FileNotFoundError:
            return False  # another picker was first, or the tenant is changing it
        except (Refusal, UsageError, PermissionError):
            pass  # complete enough to be refused
        return not sighting.incomplete

    def _finish(self, tenant: Tenant, claim: Claim, *, overdue: bool = False) -> None:
        """Enter a claim's job and delete its upload. It goes on from wherever an earlier attempt stopped."""
        overdue = overdue or time.time() - claim.accepted >= self.settings.upload_deadline_seconds
        try:
            if not self.ledger.job(claim.job) and not self._enter(tenant, claim, overdue):
                return
        except FileNotFoundError:
            if claim.give_up():
                self.sources.delete(claim.job)
            return
        if self.ledger.job(claim.job):  # there is none if another picker has given up the claim
            sync_commits(self.ledger.database)
            claim.delete_upload()
        claim.release()

    def _enter(self, tenant: Tenant, claim: Claim, overdue: bool) -> bool:
        """Store the upload and enter its job, accepted or refused. False if it is still being written."""
        upload, plan = claim.upload(), plan_of(tenant)
        name, outbox = decoded_name(upload.name), self.inbox.prepare_outbox(tenant, claim.job)
        job = new_job(claim.job, tenant, claim.kind, name, claim.accepted, outbox)
        try:
            entries, contents = _examine_claimed(upload, self.pipelines[claim.kind], plan)
            _store(upload, contents, JobSources(self.sources, job.id))  # a bucket refuses some names
        except (Refusal, UsageError) as problem:
            if isinstance(problem, _StillOpen) and not overdue:
                return False
            job = refused(job, upload, problem)
        else:
            if upload.entries() != entries:
                return False
            job = with_contents(job, contents)
        if self.ledger.accept(job, provided=claim.still_held()):
            log.info("accepted", job=job.id, tenant=job.tenant, pipeline=job.kind, bytes=job.order.size)
        return True


def _examine_claimed(
    upload: Upload, pipeline: ServedPipeline, plan: TenantPlan
) -> tuple[tuple[UploadEntry, ...], UploadContents]:
    try:
        entries = upload.entries()
        # A claim does not stop a writer that opened a file just before it.
        if upload.is_being_written(entries):
            raise _StillOpen("upload_still_open")
        contents = examine(upload, entries, pipeline, plan)
        for entry in contents.inputs.values():
            upload.check_readable(entry)
    except PermissionError:
        raise Refusal("upload_unreadable") from None
    return entries, contents


def _store(upload: Upload, contents: UploadContents, sources: JobSources) -> None:
    def copy(name: str) -> None:
        with upload.open(contents.inputs[name]) as file:
            sources.put_file(name, file)

    for_each_file(copy, contents.inputs)
    sources.put_ticket(contents.ticket)
