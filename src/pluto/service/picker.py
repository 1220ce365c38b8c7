"""Takes complete uploads out of the inboxes, and enters them as jobs.

An upload is synced, renamed into a claim, copied to storage, entered, and only then deleted. The rename
settles which picker has it. The claim's name holds the job's id, so any picker can repeat the rest.
"""

import shutil
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from pluto.findings import Problem, Refusal, UsageError
from pluto.pipeline.store import sync_folder
from pluto.service.database import settle
from pluto.service.home import Home
from pluto.service.intake import Contents, Incomplete, examine
from pluto.service.kinds import Kind
from pluto.service.ledger import Ledger
from pluto.service.logs import described, log
from pluto.service.records import DELIVERING, JobRecord, Order, new_job_id
from pluto.service.settings import Plan
from pluto.service.sources import Sources
from pluto.service.storage import Storage
from pluto.service.tenants import Tenant, all_tenants
from pluto.service.uploads import Entry, Upload, as_text, is_litter, uploads_in

THREADS = 4  # so that copying a large upload holds up no small one


class _StillOpen(Refusal):
    """A claimed upload has a writer."""


@dataclass
class _Sighting:
    """An upload as it has been since some round."""

    entries: tuple[Entry, ...] | None  # None if it cannot be read
    since: float
    incomplete: bool = False


class Picker:
    def __init__(self, home: Home, kinds: Mapping[str, Kind], ledger: Ledger, storage: Storage) -> None:
        self.home, self.kinds, self.ledger, self.storage = home, kinds, ledger, storage
        self._seen: dict[Upload, _Sighting] = {}
        self._threads = ThreadPoolExecutor(THREADS)
        self._busy: dict[object, Future[None]] = {}
        self._fresh: set[Path] = set()  # claims that the thread which made them is still working on
        self._complaints: dict[object, float] = {}

    def round(self) -> None:
        self._busy = {key: future for key, future in self._busy.items() if not future.done()}
        earlier, self._seen = self._seen, {}
        for tenant in all_tenants(self.home):
            self._guarded(tenant.private, tenant, self._resume)
            for kind in self.kinds.values():
                self._guarded(tenant.inbox(kind.name), tenant, self._look, kind, earlier)

    def wait(self) -> None:
        """Until all that the last round began is done."""
        for future in list(self._busy.values()):
            future.result()

    def _resume(self, tenant: Tenant) -> None:
        """Finish the claims that a crash, an outage or a late writer has left."""
        for claim in (tenant.private / "taken").glob("*"):
            if claim not in self._fresh:
                self._in_thread(claim, tenant, self._accept, claim)

    def _look(self, tenant: Tenant, kind: Kind, earlier: dict[Upload, _Sighting]) -> None:
        still = []
        for upload in uploads_in(tenant.inbox(kind.name)):
            try:
                entries = upload.entries()
            except PermissionError:
                entries = None
            except OSError:
                continue  # it is changing under our eyes
            if (sighting := earlier.get(upload)) and sighting.entries == entries:
                still.append((max((entry.modified for entry in entries or ()), default=0), upload))
            else:
                sighting = _Sighting(entries, time.monotonic())
            self._seen[upload] = sighting
        # The time of acceptance orders a tenant's feeds, so the older of two files must get the earlier one.
        for _, upload in sorted(still, key=lambda pair: (pair[0], pair[1].name)):
            self._in_thread(upload, tenant, self._take, kind, upload, self._seen[upload], time.time())

    def _take(self, tenant: Tenant, kind: Kind, upload: Upload, sighting: _Sighting, now: float) -> None:
        quiet = time.monotonic() - sighting.since
        overdue = quiet >= self.home.settings.upload_deadline_seconds
        if is_litter(upload.name):
            if overdue:
                upload.delete()
            return
        if not overdue and not self._is_complete(tenant, kind, upload, sighting, quiet):
            return
        claim = tenant.private / "taken" / f"{new_job_id(now)}_{kind.name}_{now!r}"
        self._fresh.add(claim)
        try:
            if _claim(upload, sighting.entries, claim):
                self._accept(tenant, claim, overdue=overdue)
        finally:
            self._fresh.discard(claim)

    def _is_complete(
        self, tenant: Tenant, kind: Kind, upload: Upload, sighting: _Sighting, quiet: float
    ) -> bool:
        if sighting.incomplete:
            return False
        writing = upload.is_being_written(sighting.entries) if sighting.entries else None
        if writing or (writing is None and quiet < self.home.settings.settle_seconds):
            return False
        plan = self._plan(tenant)
        try:
            if sighting.entries:
                examine(upload, sighting.entries, kind, plan)
        except Incomplete:
            sighting.incomplete = True
        except (Refusal, UsageError, PermissionError):
            pass  # complete enough to be refused
        return not sighting.incomplete

    def _accept(self, tenant: Tenant, claim: Path, *, overdue: bool = False) -> None:
        job_id, kind, accepted = claim.name.split("_")
        with suppress(FileNotFoundError):  # another picker has finished this claim
            uploads = uploads_in(claim)
            if not uploads:
                with suppress(OSError):  # unless its upload has just arrived
                    claim.rmdir()
                return
            if self.ledger.job(job_id) is None:
                settings, plan = self.home.settings, self._plan(tenant)
                order = Order(as_text(uploads[0].name), settings.lang, plan.model_dump())
                deadline = time.time() + settings.deadline_seconds
                job = JobRecord(job_id, tenant.name, kind, order, float(accepted), deadline)
                overdue = overdue or time.time() - job.accepted >= settings.upload_deadline_seconds
                if not self._enter(job, uploads[0], plan, overdue):
                    return
            settle(self.ledger.database)
            shutil.rmtree(claim)

    def _enter(self, job: JobRecord, upload: Upload, plan: Plan, overdue: bool) -> bool:
        try:
            entries, contents = _examine_claimed(upload, self.kinds[job.kind], plan)
        except (Refusal, UsageError) as problem:
            if isinstance(problem, _StillOpen) and not overdue:
                return False
            job = _refused(job, problem)
        else:
            Sources(self.storage.sources, job.id).put(upload, contents)
            if upload.entries() != entries:
                return False
            job = _described(job, contents)
        if self.ledger.accept(job):
            log.info("accepted", job=job.id, tenant=job.tenant, pipeline=job.kind, bytes=job.order.size)
        return True

    def _plan(self, tenant: Tenant) -> Plan:
        return self.home.settings.plan(tenant.settings().plan)

    def _in_thread(self, key: object, tenant: Tenant, work: Callable[..., None], *arguments: object) -> None:
        if key not in self._busy:
            self._busy[key] = self._threads.submit(self._guarded, key, tenant, work, *arguments)

    def _guarded(self, key: object, tenant: Tenant, work: Callable[..., None], *arguments: object) -> None:
        """Whatever fails is tried again in the next round, and is logged once a minute."""
        try:
            work(tenant, *arguments)
        except Exception as error:
            now = time.monotonic()
            self._complaints = {one: at for one, at in self._complaints.copy().items() if now - at < 60}
            if self._complaints.setdefault(key, now) == now:
                log.error("picker_error", tenant=tenant.name, **described(error))


def _claim(upload: Upload, entries: tuple[Entry, ...] | None, claim: Path) -> bool:
    try:
        if entries:
            upload.sync(entries)
            if upload.entries() != entries:
                return False
        claim.mkdir(parents=True)
        (upload.place / upload.name).rename(claim / upload.name)
        for folder in (claim, claim.parent, upload.place):
            sync_folder(folder)
    except FileNotFoundError:
        return False  # another picker was first, or the tenant has withdrawn it
    return True


def _examine_claimed(upload: Upload, kind: Kind, plan: Plan) -> tuple[tuple[Entry, ...], Contents]:
    try:
        entries = upload.entries()
        # A rename does not stop a writer that opened a file just before it.
        if upload.is_being_written(entries):
            raise _StillOpen("upload_still_open")
        contents = examine(upload, entries, kind, plan)
        for entry in contents.inputs.values():
            with upload.open(entry):
                pass
    except PermissionError:
        raise Refusal("upload_unreadable") from None
    return entries, contents


def _refused(job: JobRecord, problem: Problem) -> JobRecord:
    return msgspec.structs.replace(job, state=DELIVERING, has_source=False, summary=job.summary_of(problem))


def _described(job: JobRecord, contents: Contents) -> JobRecord:
    order = msgspec.structs.replace(
        job.order,
        lang=contents.ticket.lang or job.order.lang,
        file=contents.main,
        size=sum(entry.size for entry in contents.inputs.values()),
        ignored=contents.ignored,
    )
    return msgspec.structs.replace(job, order=order)
