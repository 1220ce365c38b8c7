"""Makes the record of a new job, accepted or refused."""

import time

import msgspec

from pluto.findings import Problem
from pluto.service.inbox.contents import UploadContents, asked_lang
from pluto.service.inbox.uploads import Upload
from pluto.service.ledger.records import DELIVERING, JobOrder, JobRecord
from pluto.service.settings import TenantPlan
from pluto.service.tenants.tenant import Tenant


def plan_of(tenant: Tenant) -> TenantPlan:
    return tenant.home.settings.plan(tenant.settings().plan)


def new_job(job_id: str, tenant: Tenant, kind: str, upload: str, accepted: float, outbox: str) -> JobRecord:
    settings = tenant.home.settings
    order = JobOrder(upload, settings.lang, plan_of(tenant).model_dump(), outbox=outbox)
    return JobRecord(job_id, tenant.name, kind, order, accepted, time.time() + settings.deadline_seconds)


def refused(job: JobRecord, upload: Upload, problem: Problem) -> JobRecord:
    """The job as one that goes straight to delivery, with the problem as its result."""
    order = msgspec.structs.replace(job.order, lang=asked_lang(upload) or job.order.lang)
    job = msgspec.structs.replace(job, order=order)
    return msgspec.structs.replace(job, state=DELIVERING, has_source=False, summary=job.summary_of(problem))


def with_contents(job: JobRecord, contents: UploadContents) -> JobRecord:
    order = msgspec.structs.replace(
        job.order,
        lang=contents.ticket.lang or job.order.lang,
        file=contents.main,
        size=contents.size,
        ignored=contents.ignored,
    )
    return msgspec.structs.replace(job, order=order)
