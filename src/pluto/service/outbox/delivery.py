"""The last two tasks of every job, however it ended: its result folder, and then its webhook."""

import json
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import msgspec

from pluto.findings import Fault
from pluto.pipeline import Store
from pluto.results import REPORT, SUMMARY, Summary, stopped_report
from pluto.service.home import Home
from pluto.service.ledger.changes import Ledger
from pluto.service.ledger.database import sync_commits
from pluto.service.ledger.queries import find_tasks
from pluto.service.ledger.records import BUCKET, DELIVER, JobRecord, TaskRecord
from pluto.service.ledger.routing import DELIVERY, delivery_queue
from pluto.service.ledger.servers import served_queues
from pluto.service.ledger.tables import tasks
from pluto.service.logs import error_fields, log
from pluto.service.outbox.folder import FolderOutbox
from pluto.service.outbox.outboxes import Outbox, outbox_of
from pluto.service.outbox.webhook import send, webhook_of
from pluto.service.pipelines.served import ServedPipeline
from pluto.service.storage.areas import JobStorage
from pluto.service.tenants.tenant import Tenant
from pluto.service.tenants.tenant_table import TenantTable

WEBHOOK_ATTEMPTS = 14
LONGEST_WEBHOOK_PAUSE = 6 * 3600  # with pauses that triple from one second, the attempts span a day
NEVER_KEPT = ("infected",)  # the codes of jobs whose source is always deleted


@dataclass(frozen=True)
class Delivery:
    home: Home
    ledger: Ledger
    storage: JobStorage
    pipelines: Mapping[str, ServedPipeline]
    tenant_table: TenantTable

    def deliver(self, job: JobRecord, task: TaskRecord) -> None:
        """Put the result in the job's outbox, delete the files that it no longer needs, and end it."""
        tenant = self.tenant_table.tenant(job.tenant)
        outbox = outbox_of(tenant, self.storage, job)
        if not outbox.can_deliver(job.id):
            self.ledger.postpone(task, "job_elsewhere", self.home.settings.retry_seconds, counts=False)
            return
        chosen = job if job.parcel else self._assemble(job, outbox)
        if not (chosen and chosen.parcel and chosen.summary):
            return
        summary = chosen.summary
        sync_commits(self.ledger.database)
        outbox.hand_over(job.id, chosen.parcel)
        kept = summary["status"] == "failed" or self.pipelines[job.kind].keeps_source
        has_source = job.has_source and kept and summary.get("code") not in NEVER_KEPT
        if not has_source:
            self.storage.sources.delete(job.id)
        self.storage.work.delete(job.run_prefix)
        self.storage.results.delete(job.run_prefix)
        self._index(tenant, job)
        self.ledger.delivered(task, summary, has_source=has_source, notify=webhook_of(tenant) is not None)
        log.info("delivered", status=summary["status"], code=summary.get("code"))

    def take_over_orphans(self) -> None:
        """Move to this host's queue the deliveries that no live server takes, if it has their folder too."""
        database, ours = self.ledger.database, delivery_queue(self.home.folders_name)
        waiting = (tasks.c.finished.is_(None), tasks.c.stage == DELIVER)
        if not find_tasks(database, *waiting, tasks.c.queue.not_in((DELIVERY, ours))):
            return
        for task in find_tasks(database, *waiting, tasks.c.queue.not_in(served_queues(self.home, database))):
            job = self.ledger.job(task.job)
            if job and FolderOutbox(Tenant(self.home, job.tenant)).can_deliver(job.id):
                log.info("adopted", job=job.id, tenant=job.tenant)
                moved = msgspec.structs.replace(task, queue=ours)
                self.ledger.postpone(moved, "job_elsewhere", 0, counts=False)

    def notify(self, job: JobRecord, task: TaskRecord) -> None:
        """Call the tenant's webhook, and try again later if that fails."""
        tenant = self.tenant_table.tenant(job.tenant)
        if webhook := webhook_of(tenant):
            cause = send(webhook, job, outbox_of(tenant, self.storage, job).place(job.id))
            if cause and task.failures + 1 < WEBHOOK_ATTEMPTS:
                pause = min(self.home.settings.retry_seconds * 3**task.failures, LONGEST_WEBHOOK_PAUSE)
                log.warning("webhook_put_off", code=cause, seconds=pause)
                return self.ledger.postpone(task, cause, pause, counts=True)
            if cause:
                log.error("webhook_given_up", code=cause)
                return self.ledger.give_up(task, cause)
            log.info("notified")
        return self.ledger.finish(task, None)

    def _index(self, tenant: Tenant, job: JobRecord) -> None:
        if job.order.outbox != BUCKET and (index := self.pipelines[job.kind].index):
            try:
                index(self.home, tenant.name).add(tenant.out / job.id)
            except Exception as error:  # the next search adds what is missing
                log.warning("not_indexed", **error_fields(error))

    def _assemble(self, job: JobRecord, outbox: Outbox) -> JobRecord | None:
        """Make a parcel and offer it to the ledger. Returns the job, with the parcel that was chosen."""
        results = self.storage.results
        store = results.store(job.run_prefix)
        own, keys = job.summary, results.keys(job.run_prefix)
        if not own and SUMMARY not in keys:
            own = job.summary_of(Fault("stage_failed", stage=DELIVER, cause="result_missing"))
        if own:  # the job was stopped, and half a result must not be taken for a whole one
            sync_commits(self.ledger.database)
            results.delete(job.run_prefix)
            self.storage.work.delete(job.run_prefix)  # which makes room on a full disk
            store = results.store(f"{job.run_prefix}/stopped")  # where no straggling task writes
            keys = _write_stopped_report(store, job, Summary.model_validate(own))
        else:
            own = json.loads(store.read(SUMMARY))
        summary = Summary.model_validate(own | _service_fields(job)).to_bytes()
        parcel = outbox.assemble(job.id, store, [key for key in keys if key != SUMMARY], summary)
        chosen = self.ledger.choose_parcel(job, parcel, json.loads(summary))
        if chosen is None or chosen.parcel != parcel:
            outbox.discard(parcel)
        return chosen


def _write_stopped_report(store: Store, job: JobRecord, summary: Summary) -> list[str]:
    """Returns the keys that it wrote. A full disk must not keep the summary from being delivered."""
    if report := stopped_report(summary, job.order.upload, job.order.lang):
        with suppress(OSError):
            with store.create(REPORT) as file:
                file.write(report)
            return [REPORT]
    return []


def _service_fields(job: JobRecord) -> dict[str, Any]:
    """What the service adds to a pipeline's summary."""
    values = {"job": job.id, "source": job.order.upload, "scanned": job.scanned}
    return values | ({"ignored": job.order.ignored} if job.order.ignored else {})
