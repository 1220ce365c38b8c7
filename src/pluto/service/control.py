"""Ends, repeats and deletes jobs: for the operator, and when their time has come."""

import math
import time
from collections.abc import Mapping

from pluto.findings import Fault, UsageError
from pluto.service.database import jobs, open_database, settle, tasks
from pluto.service.engine import Engine
from pluto.service.home import Home
from pluto.service.kinds import KINDS, Kind
from pluto.service.ledger import Ledger, find_jobs, find_tasks
from pluto.service.logs import log
from pluto.service.outbox import FolderOutbox
from pluto.service.records import RUNNING, UNFINISHED, JobRecord
from pluto.service.storage import open_storage
from pluto.service.tenants import Tenant, all_tenants

DAY = 86_400


class Control:
    def __init__(self, home: Home, kinds: Mapping[str, Kind] = KINDS) -> None:
        self.home, self.kinds = home, kinds
        self.database = open_database(home)
        self.engine = Engine(self.database)
        self.ledger = Ledger(self.database, self.engine)
        self.storage = open_storage(home)

    def cancel(self, job: JobRecord) -> None:
        if not self._stop(job, Fault("cancelled")):
            raise UsageError("job_not_cancellable", job=job.id)
        settle(self.database)

    def retry(self, job: JobRecord) -> None:
        if not self.ledger.retry(job, time.time() + self.home.settings.deadline_seconds):
            raise UsageError("job_unfinished" if job.ended is None else "job_source_gone", job=job.id)
        settle(self.database)

    def remove(self, job: JobRecord) -> None:
        """Delete an ended job's result, source and history. Its record goes last, so a crash leaves nothing."""
        if job.ended is None or not self.ledger.give_up_source(job):
            raise UsageError("job_unfinished", job=job.id)
        settle(self.database)
        FolderOutbox(Tenant(self.home, job.tenant)).remove(job.id)
        if index := self.kinds[job.kind].index:
            index(self.home, job.tenant).refresh()  # which holds the document's text
        self.forget(job)

    def forget(self, job: JobRecord) -> None:
        for area in (self.storage.sources, self.storage.work, self.storage.results):
            area.delete(job.id)
        self.engine.delete_history(job.id)
        self.ledger.forget(job)

    def end_overdue(self) -> None:
        for job in find_jobs(self.database, jobs.c.state == RUNNING, jobs.c.deadline < time.time()):
            waiting = find_tasks(self.database, tasks.c.job == job.id, tasks.c.finished.is_(None))
            cause = next((task.cause for task in waiting if task.cause), "busy")
            if self._stop(job, Fault("deadline_passed", cause=cause)):
                log.warning("job_stopped", job=job.id, tenant=job.tenant, code="deadline_passed")

    def sweep(self) -> None:
        for kind, days in self.home.settings.retention_days:
            if math.isfinite(days):
                for job in find_jobs(
                    self.database, jobs.c.kind == kind, jobs.c.ended < time.time() - days * DAY
                ):
                    self.remove(job)
                    log.info("expired", job=job.id, tenant=job.tenant)
        self._sweep_leftovers()
        self._sweep_sources()

    def _stop(self, job: JobRecord, problem: Fault) -> bool:
        return self.ledger.stop(job, problem, self.kinds[job.kind].load().last_stage)

    def _sweep_leftovers(self) -> None:
        """A process that was frozen, or killed too late, writes files for a job that has ended."""
        for area in (self.storage.work, self.storage.results):
            for job_id in area.jobs():
                job = self.ledger.job(job_id)
                if job is None:
                    area.delete(job_id)
                elif job.state not in UNFINISHED:
                    for run in range(1, job.run + 1):  # not the run of a retry that begins just now
                        area.delete(f"{job_id}/{run}")
        for outbox in map(FolderOutbox, all_tenants(self.home)):
            for parcel, job_id in outbox.parcels().items():
                if (job := self.ledger.job(job_id)) is None or job.state not in UNFINISHED:
                    outbox.discard(parcel)

    def _sweep_sources(self) -> None:
        """A source without a job may belong to a claim, or to another database. Neither is ours to delete."""
        stored = self.storage.sources.jobs()
        for start in range(0, len(stored), 500):
            some = jobs.c.id.in_(stored[start : start + 500])
            for job in find_jobs(self.database, some, ~jobs.c.has_source, jobs.c.ended.is_not(None)):
                self.storage.sources.delete(job.id)
