"""Takes complete uploads out of the inboxes, and enters them as jobs.

An upload is synced, renamed into a claim, copied to storage, entered, and only then deleted. The rename
settles which picker has it. The claim's name holds the job's id, so any picker can repeat the rest.
"""

import shutil
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from pluto.findings import Refusal, UsageError
from pluto.pipeline.store import sync_folder
from pluto.service.admission import log_accepted, new_job, plan_of, refused, with_contents
from pluto.service.database import settle
from pluto.service.errands import Errands
from pluto.service.home import Home
from pluto.service.intake import Contents, Incomplete, examine
from pluto.service.kinds import Kind
from pluto.service.ledger import Ledger
from pluto.service.logs import log
from pluto.service.outbox import FolderOutbox
from pluto.service.records import JobRecord, new_job_id
from pluto.service.roster import Roster
from pluto.service.settings import Plan
from pluto.service.sources import Sources
from pluto.service.storage import Storage
from pluto.service.tenants import Tenant
from pluto.service.uploads import Entry, Upload, as_text, is_litter, uploads_in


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
        self._errands, self._roster = Errands(), Roster(home, ledger.database)
        self._fresh: set[Path] = set()  # claims that the thread which made them is still working on

    def round(self) -> None:
        self._errands.new_round()
        earlier, self._seen = self._seen, {}
        for tenant in self._roster.with_folders():
            self._errands.run(tenant.private, tenant, self._resume)
            for kind in self.kinds.values():
                self._errands.run(tenant.inbox(kind.name), tenant, self._look, kind, earlier)

    def wait(self) -> None:
        """Until all that the last round began is done."""
        self._errands.wait()

    def _resume(self, tenant: Tenant) -> None:
        """Finish the claims that a crash, an outage or a late writer has left."""
        for claim in (tenant.private / "taken").glob("*"):
            if claim not in self._fresh:
                self._errands.start(claim, tenant, self._accept, claim)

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
            self._errands.start(upload, tenant, self._take, kind, upload, self._seen[upload], time.time())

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
        plan = plan_of(tenant)
        try:
            if sighting.entries:
                examine(upload, sighting.entries, kind, plan)
        except Incomplete as lack:
            sighting.incomplete = True
            log.info("upload_waiting", tenant=tenant.name, pipeline=kind.name, code=lack.code)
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
                settings, plan, name = self.home.settings, plan_of(tenant), as_text(uploads[0].name)
                job = new_job(job_id, tenant, kind, name, float(accepted), self.home.folders_name)
                FolderOutbox(tenant).expect(job_id)
                overdue = overdue or time.time() - job.accepted >= settings.upload_deadline_seconds
                if not self._enter(job, uploads[0], plan, overdue):
                    return
            settle(self.ledger.database)
            shutil.rmtree(claim)

    def _enter(self, job: JobRecord, upload: Upload, plan: Plan, overdue: bool) -> bool:
        try:
            entries, contents = _examine_claimed(upload, self.kinds[job.kind], plan)
            Sources(self.storage.sources, job.id).put(upload, contents)  # a bucket refuses some names
        except (Refusal, UsageError) as problem:
            if isinstance(problem, _StillOpen) and not overdue:
                return False
            job = refused(job, upload, problem)
        else:
            if upload.entries() != entries:
                return False
            job = with_contents(job, contents)
        if self.ledger.accept(job):
            log_accepted(job)
        return True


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
