"""Tells a receiver that a job has ended, signed as Standard Webhooks describes."""

import base64
import hmac
import json
import time
from datetime import UTC, datetime
from typing import NamedTuple

from pluto.service.ledger.records import JobRecord
from pluto.service.tenants.tenant import Tenant

TIMEOUT_SECONDS = 15


class Webhook(NamedTuple):
    url: str
    secret: str


def webhook_of(tenant: Tenant) -> Webhook | None:
    """The tenant's own webhook, or else the service's."""
    for settings in (tenant.settings(), tenant.home.settings):
        if settings.webhook_url:
            return Webhook(settings.webhook_url, settings.webhook_secret)
    return None


def send(webhook: Webhook, job: JobRecord, place: str) -> str | None:
    """Post the event. Returns None, or a code for why the receiver did not take it."""
    import httpx

    event = {
        "type": f"job.{job.state}",
        "timestamp": datetime.fromtimestamp(job.ended or 0, UTC).isoformat(),
        "data": {"format": 1, "job": job.id, "tenant": job.tenant, "result": place, "summary": job.summary},
    }
    body = json.dumps(event).encode()
    name, now = f"{job.id}-{job.run}", str(int(time.time()))  # a repeat has the same id
    key = base64.b64decode(webhook.secret.removeprefix("whsec_"))
    signature = base64.b64encode(hmac.digest(key, f"{name}.{now}.".encode() + body, "sha256")).decode()
    headers = {
        "content-type": "application/json",
        "webhook-id": name,
        "webhook-timestamp": now,
        "webhook-signature": f"v1,{signature}",
    }
    try:
        # As a stream, so that the answer's body is never read.
        with httpx.stream(
            "POST", webhook.url, content=body, headers=headers, timeout=TIMEOUT_SECONDS
        ) as reply:
            return None if reply.is_success else f"webhook_http_{reply.status_code}"
    except (
        httpx.HTTPError,
        httpx.InvalidURL,
        UnicodeError,
        OverflowError,
    ):  # also an impossible host or port
        return "webhook_unreachable"
