"""Tells a tenant's receiver that a job has ended."""

from datetime import UTC, datetime

from pluto.pipeline.webhook import Webhook, post_event
from pluto.service.ledger.records import JobRecord
from pluto.service.tenants.tenant import Tenant

TIMEOUT_SECONDS = 15


def webhook_of(tenant: Tenant) -> Webhook | None:
    """The tenant's own webhook, or else the service's."""
    for settings in (tenant.settings(), tenant.home.settings):
        if settings.webhook_url:
            return Webhook(settings.webhook_url, settings.webhook_secret)
    return None


def send(webhook: Webhook, job: JobRecord, place: str) -> str | None:
    """Post the event. Returns None, or a code for why the receiver did not take it."""
    event = {
        "type": f"job.{job.state}",
        "timestamp": datetime.fromtimestamp(job.ended or 0, UTC).isoformat(),
        "data": {"format": 1, "job": job.id, "tenant": job.tenant, "result": place, "summary": job.summary},
    }
    return post_event(webhook, f"{job.id}-{job.run}", event, TIMEOUT_SECONDS)
