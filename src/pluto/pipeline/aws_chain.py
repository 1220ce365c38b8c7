"""S3 credentials from the standard AWS chain: the environment, a profile, or a container's or instance's role."""

import threading
from datetime import UTC, datetime, timedelta
from functools import cache
from typing import TYPE_CHECKING, Any

from pluto.findings import UsageError

if TYPE_CHECKING:
    from obstore.store import S3Credential

# obstore asks again five minutes before the end, so after one. botocore knows the true end, and renews in time.
KEPT = timedelta(minutes=6)
_lock = threading.Lock()


def chain_credentials() -> "S3Credential":
    """The credentials that hold now. Raises `storage_credentials` if the chain has none."""
    from botocore.exceptions import BotoCoreError, ClientError

    try:
        with _lock:
            found = _session().get_credentials()
        key = found and found.get_frozen_credentials()
    except (BotoCoreError, ClientError, OSError, ValueError, RuntimeError):  # their text can quote a secret
        key = None
    if not key:
        raise UsageError("storage_credentials")
    return {
        "access_key_id": key.access_key,
        "secret_access_key": key.secret_key,
        "token": key.token,
        "expires_at": datetime.now(UTC) + KEPT,
    }


@cache
def _session() -> Any:
    import botocore.session

    return botocore.session.Session()
