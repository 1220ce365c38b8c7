"""Posts an event to a receiver, signed as Standard Webhooks describes."""

import base64
import hmac
import json
import time
from collections.abc import Mapping
from typing import NamedTuple


class Webhook(NamedTuple):
    """A receiver. Without a secret, its events are not signed."""

    url: str
    secret: str


def post_event(webhook: Webhook, name: str, event: Mapping[str, object], seconds: float) -> str | None:
    """Returns None, or a code for why the receiver did not take it. A repeat must have the same `name`."""
    import httpx

    body, now = json.dumps(event).encode(), str(int(time.time()))
    headers = {"content-type": "application/json", "webhook-id": name, "webhook-timestamp": now}
    if webhook.secret:
        key = base64.b64decode(webhook.secret.removeprefix("whsec_"))
        signature = base64.b64encode(hmac.digest(key, f"{name}.{now}.".encode() + body, "sha256")).decode()
        headers["webhook-signature"] = f"v1,{signature}"
    try:
        # As a stream, so that the answer's body is never read.
        with httpx.stream("POST", webhook.url, content=body, headers=headers, timeout=seconds) as reply:
            return None if reply.is_success else f"webhook_http_{reply.status_code}"
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError, OverflowError):  # or an impossible host or port
        return "webhook_unreachable"
