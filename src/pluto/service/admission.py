"""Makes the record of a new job, whichever inbox its upload came from."""

import time

import msgspec

from pluto.findings import Problem
from pluto.service.intake import Contents, asked_lang
from pluto.service.logs import log
from pluto.service.records import DELIVERING, JobRecord, Order
from pluto.service.settings import Plan
from pluto.service.tenants import Tenant
from pluto.service.uploads import Upload


def plan_of(tenant: Tenant) -> Plan:
    return tenant.home.settings.plan(tenant.settings().plan)


def new_job(job_id: str, tenant: Tenant, kind: str, upload: str, accepted: float, outbox: str) -> JobRecord:
    settings = tenant.home.settings
    order = Order(upload, settings.lang, plan_of(tenant).model_dump(), outbox=outbox)
    return JobRecord(job_id, tenant.name, kind, order, accepted, time.time() + settings.deadline_seconds)


def refused(job: JobRecord, upload: Upload, problem: Problem) -> JobRecord:
    order = msgspec.structs.replace(job.order, lang=asked_lang(upload) or job.order.lang)
    job = msgspec.structs.replace(job, order=order)
    return msgspec.structs.replace(job, state=DELIVERING, has_source=False, summary=job.summary_of(problem))


def with_contents(job: JobRecord, contents: Contents) -> JobRecord:
    order = msgspec.structs.replace(
        job.order,
        lang=contents.ticket.lang or job.order.lang,
        file=contents.main,
        size=contents.size,
        ignored=contents.ignored,
    )
    return msgspec.structs.replace(job, order=order)


def log_accepted(job: JobRecord) -> None:
    log.info("accepted", job=job.id, tenant=job.tenant, pipeline=job.kind, bytes=job.order.size)
