"""A store in an S3 bucket. Import it late, as obstore is slow to load, and give it to spawned processes only."""

import os
import re
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from errno import ENOENT
from functools import cache, lru_cache
from pathlib import Path, PurePosixPath
from typing import IO, TYPE_CHECKING, BinaryIO, Literal, NamedTuple, Self, cast
from urllib.parse import urlsplit

import obstore
from obstore import exceptions
from obstore.store import S3Store
from xxhash import xxh3_128_hexdigest

from pluto.findings import Fault, Problem, UsageError
from pluto.pipeline.aws_chain import chain_credentials
from pluto.pipeline.bucket_errors import answer_in, code_of_answer, code_of_error
from pluto.pipeline.store import FolderStore

if TYPE_CHECKING:
    import httpx
    from obstore.store import S3Credential

PART_BYTES = 16 << 20  # a larger file goes up in parts, of which S3 takes 10,000
PARTS_AT_ONCE = 4
MAX_COPY_BYTES = 5 << 30  # the most that S3 copies in one request
# Amazon's default. Without a type SeaweedFS compresses a file, and unpacks megabytes for each range that is read.
CONTENT_TYPE = "binary/octet-stream"
BUCKET_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{1,62}")
UNSTORABLE = re.compile(r"[\0-\x1f\x7f\ud800-\udfff]")
PAST_THE_END = 416
DIRECT_READS = 2  # of ranges of a file that never changes, on one host, before the host fetches all of it


class Credentials(NamedTuple):
    """An access key. It never shows in a message or a traceback."""

    key_id: str
    secret: str

    def __repr__(self) -> str:
        return "Credentials(…)"


class StoredObject(NamedTuple):
    """A stored file. Compare it whole: some servers give files that came in parts the same `etag`."""

    key: str
    size: int
    etag: str
    modified: datetime


@dataclass(frozen=True, kw_only=True)
class BucketStore:
    """The files under `prefix`. `bucket_errors` has the codes of its faults."""

    endpoint: str
    bucket: str
    credentials: Credentials | None = field(repr=False)  # None for those of the AWS chain
    cache: Path  # for the copies that `path` makes; the caller deletes it when the job is over
    prefix: str = ""
    region: str = "us-east-1"
    is_constant: bool = False  # whether a file that is written again always gets the same bytes

    def __post_init__(self) -> None:
        if self.credentials and not all(self.credentials):
            raise UsageError("storage_credentials")
        url = urlsplit(self.endpoint)
        is_plain = url.scheme in ("http", "https") and url.hostname and not set("@?# ") & set(self.endpoint)
        if not (is_plain and BUCKET_NAME.fullmatch(self.bucket)):
            raise UsageError("storage_address")

    def within(self, prefix: str) -> Self:
        """The files under a longer prefix. Their local copies lie in that subfolder of `cache`."""
        return replace(self, prefix=self._name(prefix.strip("/")), cache=self.cache / prefix.strip("/"))

    def read(self, key: str, start: int = 0, end: int | None = None) -> bytes:
        if self.is_constant and (start or end is not None) and (copies := self._often_read(key)):
            return copies.read(key, start, end)
        with self._asking(key) as s3:
            if end is None and not start:
                return bytes(s3.get(self._name(key)).bytes())
            if end is None or start < end:
                try:
                    span: obstore.GetOptions = {"range": {"offset": start} if end is None else (start, end)}
                    return bytes(s3.get(self._name(key), options=span).bytes())
                except exceptions.GenericError as error:
                    if answer_in(error)[0] != PAST_THE_END:
                        raise
        self.entry(key)  # the range is empty, but the file must be there
        return b""

    def chunks(self, key: str) -> Iterator[bytes]:
        """The file, a little at a time."""
        with self._asking(key) as s3:
            yield from s3.get(self._name(key)).stream(1 << 20)

    @contextmanager
    def create(self, key: str) -> Iterator[BinaryIO]:
        with tempfile.SpooledTemporaryFile(PART_BYTES) as draft:
            yield cast("BinaryIO", draft)
            draft.seek(0)
            self._put(key, draft)

    def path(self, key: str) -> Path:
        """A copy with the file's own name. It is fetched once for each version of the file."""
        version = xxh3_128_hexdigest(repr(self.entry(key)).encode())
        copies, name = FolderStore(self.cache / f".{version}", durable=True), PurePosixPath(key).name
        if not copies.path(name).exists():
            with copies.create(name) as file:
                file.writelines(self.chunks(key))
        return copies.path(name)

    def entry(self, key: str) -> StoredObject:
        with self._asking(key) as s3:
            found = s3.head(self._name(key))
        return StoredObject(key, found["size"], found["e_tag"] or "", found["last_modified"])

    def entries(self) -> list[StoredObject]:
        """All files at any depth, by key."""
        with self._asking() as s3:
            found = s3.list(self.prefix or None).collect()
        return self._stored(found)

    def top_level(self) -> tuple[list[str], list[StoredObject]]:
        """The first parts of the keys that have several, and the files whose keys have one."""
        with self._asking() as s3:
            found = s3.list_with_delimiter(self.prefix or None)
        return sorted(map(self._key, found["common_prefixes"])), self._stored(found["objects"])

    def folders(self) -> list[str]:
        return self.top_level()[0]

    def delete(self, keys: Iterable[str]) -> None:
        """A key that is missing already is no error."""
        if names := [self._name(key) for key in keys]:
            with self._asking() as s3:
                s3.delete(names)

    def clear(self) -> None:
        """Delete all files under the prefix."""
        self.delete(entry.key for entry in self.entries())

    def copy(self, key: str, target: "BucketStore", target_key: str) -> None:
        """The server does it within one bucket and one access key. Otherwise the bytes pass through here."""
        size = self.entry(key).size  # SeaweedFS reports a missing source as a bad request
        if self._client() is target._client() and size <= MAX_COPY_BYTES:
            with self._asking(key) as s3:
                s3.copy(self._name(key), target._new_name(target_key))
        else:
            with target.create(target_key) as file:
                file.writelines(self.chunks(key))

    def sign(self, key: str, method: Literal["GET", "PUT"], seconds: float) -> str:
        """A URL that lets anybody do this one thing to this one file, for so long."""
        with self._asking(key) as s3:
            return obstore.sign(s3, method, self._name(key), timedelta(seconds=seconds))

    def permit_deletion(self, key: str, seconds: float) -> Callable[[], None]:
        """A function that deletes the file, and that the server refuses after so long."""
        import httpx

        with self._asking(key) as s3:
            url = obstore.sign(s3, "DELETE", self._name(key), timedelta(seconds=seconds))

        def delete() -> None:
            try:
                answer = _http().delete(url)
            except httpx.HTTPError:
                raise self._problem("storage_down", key) from None
            if not answer.is_success and answer.status_code != 404:
                raise self._problem(code_of_answer(answer.status_code, answer.text), key, answer.status_code)

        return delete

    def _often_read(self, key: str) -> FolderStore | None:
        """Count a read of a range. After the first few, this is a store with a local copy of the file.

        Each PDF of a presorted job takes a range of every block. Requests would grow with the job's square.
        """
        self._name(key)
        copies, tally = FolderStore(self.cache / ".whole", durable=True), self.cache / ".reads" / key
        if not copies.path(key).exists():
            tally.parent.mkdir(parents=True, exist_ok=True)
            with tally.open("ab") as reads:
                if reads.tell() < DIRECT_READS:
                    reads.write(b".")
                    return None
            with copies.create(key) as file:
                file.writelines(self.chunks(key))
        return copies

    def _stored(self, listed: Iterable["obstore.ObjectMeta"]) -> list[StoredObject]:
        found = (
            StoredObject(self._key(one["path"]), one["size"], one["e_tag"] or "", one["last_modified"])
            for one in listed
        )
        return sorted(one for one in found if one.key)

    def _put(self, key: str, file: IO[bytes]) -> None:
        with self._asking() as s3:
            s3.put(
                self._new_name(key),
                file,
                attributes={"Content-Type": CONTENT_TYPE},
                chunk_size=PART_BYTES,
                max_concurrency=PARTS_AT_ONCE,
            )

    def _name(self, key: str) -> str:
        """The key in the bucket. No key leads out of the prefix."""
        if {"", ".", ".."} & set(re.split(r"[/\\]", key)) or UNSTORABLE.search(key):
            raise UsageError("storage_key", key=ascii(key))
        return f"{self.prefix.strip('/')}/{key}".lstrip("/")

    def _new_name(self, key: str) -> str:
        """SeaweedFS would store a backslash as a slash. Elsewhere a tenant's upload can have one."""
        if "\\" in key:
            raise UsageError("storage_key", key=ascii(key))
        return self._name(key)

    def _key(self, name: str) -> str:
        return name.removeprefix(self.prefix.strip("/")).lstrip("/")

    def _client(self) -> S3Store:
        if _first_user() != os.getpid():
            raise RuntimeError("obstore would hang in a process that was forked after its first use")
        return _connect(self.endpoint.rstrip("/"), self.bucket, self.region, self.credentials)

    @contextmanager
    def _asking(self, key: str | None = None) -> Iterator[S3Store]:
        """Turns obstore's errors, whose text has the URL and so a customer's file name, into ours."""
        try:
            yield self._client()
        except (exceptions.PermissionDeniedError, exceptions.UnauthenticatedError):
            raise self._problem("storage_denied", key) from None
        except (exceptions.BaseError, FileNotFoundError) as error:  # another OSError is this machine's
            code = code_of_error(error)
            if isinstance(error, FileNotFoundError) and key is not None and code == "storage_rejected":
                raise FileNotFoundError(ENOENT, os.strerror(ENOENT), key) from None
            raise self._problem(code, key, answer_in(error)[0]) from None

    def _problem(self, code: str, key: str | None, status: int = 0) -> Problem:
        if code == "storage_key":
            return UsageError(code, key=ascii(key or "…"))
        return Fault(
            code, endpoint=self.endpoint, bucket=self.bucket, prefix=self.prefix, status=status or "?"
        )


@cache
def _http() -> "httpx.Client":
    import httpx

    return httpx.Client(timeout=60)  # making one takes longer than a request


@cache
def _first_user() -> int:
    return os.getpid()


@lru_cache(64)
def _connect(endpoint: str, bucket: str, region: str, credentials: Credentials | None) -> S3Store:
    """One pool of connections for each process. obstore reads `AWS_*` for whatever is not given here."""

    def provide() -> "S3Credential":
        """With a provider, obstore looks nowhere else: not in the environment, nor at a metadata address."""
        if credentials is None:
            return chain_credentials()
        return {
            "access_key_id": credentials.key_id,
            "secret_access_key": credentials.secret,
            "expires_at": None,
        }

    return S3Store(
        bucket,
        endpoint=endpoint,
        aws_endpoint_url_s3=endpoint,
        region=region,
        virtual_hosted_style_request=False,
        skip_signature=False,
        credential_provider=provide,
        client_options={
            "allow_http": endpoint.startswith("http:"),
            "connect_timeout": "5s",
            "read_timeout": "60s",
            "timeout": "1h",
        },
        # The service waits out a longer outage, without holding a worker.
        retry_config={
            "max_retries": 3,
            "retry_timeout": timedelta(seconds=10),
            "backoff": {
                "init_backoff": timedelta(seconds=0.1),
                "max_backoff": timedelta(seconds=1),
                "base": 2,
            },
        },
    )
