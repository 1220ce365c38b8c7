"""The storage areas in S3. Import this late, as obstore is slow to load."""

import os
from dataclasses import dataclass
from urllib.parse import urlsplit

from pluto.findings import UsageError
from pluto.pipeline.aws_chain import chain_credentials
from pluto.pipeline.bucket import BucketStore, Credentials
from pluto.service.home import Home

AREA = "{area}"


@dataclass(frozen=True)
class BucketArea:
    root: BucketStore

    def store(self, prefix: str) -> BucketStore:
        return self.root.within(prefix)

    def keys(self, prefix: str) -> list[str]:
        return [entry.key for entry in self.store(prefix).entries()]

    def delete(self, prefix: str) -> None:
        self.store(prefix).clear()

    def jobs(self) -> list[str]:
        return self.root.folders()


def bucket_of(home: Home, area: str) -> BucketStore:
    """The store of one area. Its name replaces `{area}` in `storage_url`, or else is added to the path."""
    settings, url = home.settings, home.settings.storage_url
    place = urlsplit(url.replace(AREA, area) if AREA in url else f"{url.rstrip('/')}/{area}")
    steps = place.path.removesuffix("/").split("/")[1:]
    if place.query or place.fragment or {"", ".", ".."} & set(steps):
        raise UsageError("storage_address")
    # There is no default endpoint, so that a forgotten setting never sends a customer's list to a stranger.
    endpoint = settings.storage_endpoint or _variable("AWS_ENDPOINT_URL_S3", "AWS_ENDPOINT_URL")
    if not endpoint:
        raise UsageError("storage_endpoint_missing")
    return BucketStore(
        endpoint=endpoint,
        bucket=place.netloc,
        credentials=_access_key(home),
        cache=home.copies / area,
        prefix="/".join(steps),
        region=settings.storage_region or _variable("AWS_REGION", "AWS_DEFAULT_REGION") or "us-east-1",
        is_constant=area == "work",  # `workers/worker_version.py` sees to that
    )


def check_credentials(home: Home) -> None:
    """Raise if there is no access key, and the AWS chain has none either."""
    if _access_key(home) is None:
        chain_credentials()


def _access_key(home: Home) -> Credentials | None:
    """The key in the settings. None leaves it to the AWS chain."""
    key = Credentials(home.settings.storage_key_id, home.settings.storage_secret)
    return key if any(key) else None


def _variable(*names: str) -> str:
    return next(filter(None, map(os.environ.get, names)), "")
