"""Cancels, retries and deletes jobs: at the operator's command, at their deadline, and when they expire."""

import math
import time
from collections.abc import Mapping

from pluto.findings import Fault, Problem, UsageError
from pluto.service.home import Home
from pluto.service.ledger.changes import Ledger
from pluto.service.ledger.database import open_database, sync_commits
from pluto.service.ledger.engine import QueueEngine
from pluto.service.ledger.queries import find_jobs, find_tasks
from pluto.service.ledger.records import BUCKET, DELIVER, RUNNING, UNFINISHED, JobRecord
from pluto.service.ledger.routing import DELIVERY
from pluto.service.ledger.servers import forget_lost_servers
from pluto.service.ledger.tables import jobs, tasks
from pluto.service.logs import error_fields, log
from pluto.service.outbox.outboxes import all_outboxes, outbox_of
from pluto.service.pipelines.builtin import PIPELINES, bucket_search_index
from pluto.service.pipelines.served import ServedPipeline
from pluto.service.storage.areas import open_storage
from pluto.service.tenants.tenant import Tenant
from pluto.service.tenants.tenant_table import TenantTable

DAY = 86_400


class JobControl:
    """Opens a home's database, queues and storage, and acts on its jobs."""

    def __init__(self, home: Home, pipelines: Mapping[str, ServedPipeline] = PIPELINES) -> None:
        self.home, self.pipelines = home, pipelines
        self.database = open_database(home)
        self.engine = QueueEngine(self.database)
        self.ledger = Ledger(self.database, self.engine)
        self.storage = open_storage(home)
        self.tenant_table = TenantTable(home, self.database)

    def cancel(self, job: JobRecord) -> None:
        if not self._stop(job, Fault("cancelled")):
            raise UsageError("job_not_cancellable", job=job.id)
        sync_commits(self.database)

    def retry(self, job: JobRecord) -> None:
        if not self.ledger.retry(job, time.time() + self.home.settings.deadline_seconds):
            raise UsageError("job_unfinished" if job.ended is None else "job_source_gone", job=job.id)
        sync_commits(self.database)

    def remove(self, job: JobRecord) -> None:
        """Delete an ended job's result, source and history. Its record goes last, so a crash orphans nothing."""
        outbox = outbox_of(Tenant(self.home, job.tenant), self.storage, job)
        if not outbox.can_deliver(job.id):
            raise UsageError("job_elsewhere", job=job.id)
        if job.ended is None or not self.ledger.give_up_source(job):
            raise UsageError("job_unfinished", job=job.id)
        sync_commits(self.database)
        outbox.remove(job.id)
        if index := self.pipelines[job.kind].index:
            index(self.home, job.tenant).refresh()  # the index holds the document's text too
            if job.order.outbox == BUCKET:
                bucket_search_index(self.home, job.tenant).drop(job.id)
        self.forget(job)

    def forget(self, job: JobRecord) -> None:
        """Delete all that the service keeps of a job, except its delivered result."""
        for area in (self.storage.sources, self.storage.work, self.storage.results):
            area.delete(job.id)
        self.engine.delete_history(job.id)
        self.ledger.forget(job)

    def end_overdue(self) -> None:
        """Fail the running jobs that are past their deadline."""
        for job in find_jobs(self.database, jobs.c.state == RUNNING, jobs.c.deadline < time.time()):
            waiting = find_tasks(self.database, tasks.c.job == job.id, tasks.c.finished.is_(None))
            cause = next((task.cause for task in waiting if task.cause), "busy")
            if self._stop(job, Fault("deadline_passed", cause=cause)):
                log.warning("job_stopped", job=job.id, tenant=job.tenant, code="deadline_passed")

    def sweep(self) -> None:
        """Delete expired jobs and leftover files."""
        for kind, days in self.home.settings.retention_days:
            if math.isfinite(days):
                for job in find_jobs(
                    self.database, jobs.c.kind == kind, jobs.c.ended < time.time() - days * DAY
                ):
                    try:
                        self._expire(job, days)
                    except (Problem, OSError) as error:  # the other jobs must still expire
                        if self.ledger.job(job.id):  # or else another server was first
                            log.error("not_expired", job=job.id, tenant=job.tenant, **error_fields(error))
        forget_lost_servers(self.database, DAY + self.home.settings.dead_after_seconds)
        self._redirect_stranded()
        self._sweep_leftovers()
        self._sweep_sources()

    def _expire(self, job: JobRecord, days: float) -> None:
        if outbox_of(Tenant(self.home, job.tenant), self.storage, job).can_deliver(job.id):
            self.remove(job)
        elif job.ended and job.ended < time.time() - 2 * days * DAY:  # the host with its folder is gone
            self.forget(job)
        else:
            return
        log.info("expired", job=job.id, tenant=job.tenant)

    def _redirect_stranded(self) -> None:
        """Send to the bucket each result that no host has put into its folder within `deadline_seconds`."""
        late = tasks.c.queued < time.time() - self.home.settings.deadline_seconds
        stranded = (tasks.c.finished.is_(None), tasks.c.stage == DELIVER, tasks.c.queue != DELIVERY, late)
        for task in find_tasks(self.database, *stranded) if self.storage.tenants else ():
            if (job := self.ledger.job(task.job)) and self.ledger.redirect_to_bucket(job):
                log.warning("diverted", job=job.id, tenant=job.tenant)

    def _stop(self, job: JobRecord, problem: Fault) -> bool:
        return self.ledger.stop(job, problem, self.pipelines[job.kind].load().last_stage)

    def _sweep_leftovers(self) -> None:
        """Delete the files of ended jobs that a frozen or dying process wrote late."""
        for area in (self.storage.work, self.storage.results):
            for job_id in area.jobs():
                job = self.ledger.job(job_id)
                if job is None:
                    area.delete(job_id)
                elif job.state not in UNFINISHED:
                    for run in range(1, job.run + 1):  # not the run of a retry that begins just now
                        area.delete(f"{job_id}/{run}")
        for outbox in (
            one for tenant in self.tenant_table.all() for one in all_outboxes(tenant, self.storage)
        ):
            for parcel, job_id in outbox.parcels().items():
                if (job := self.ledger.job(job_id)) is None or job.state not in UNFINISHED:
                    outbox.discard(parcel)

    def _sweep_sources(self) -> None:
        """Delete the sources of ended jobs that keep none.

        A source without any job is left alone: it may belong to a claim, or to another database.
        """
        stored = self.storage.sources.jobs()
        for start in range(0, len(stored), 500):
            some = jobs.c.id.in_(stored[start : start + 500])
            for job in find_jobs(self.database, some, ~jobs.c.has_source, jobs.c.ended.is_not(None)):
                self.storage.sources.delete(job.id)
