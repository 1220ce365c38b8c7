"""A host's only way to the store: signed URLs, under the addresses that its operator has named."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import unquote

import httpx

from pluto.documents.remote.protocol import http_client
from pluto.findings import Fault, Problem, UsageError

SILENT_SECONDS = 60
VERSION = ("ETag", "Last-Modified", "Content-Length")  # some servers give big files the same ETag
ORIGIN = r"(?P<origin>https?://[^/?#@\\\s]+)"  # https://s3.example.jp:8333
PATH = r"(?P<path>/[\w%.~!$&'()*+,;=:@/\[\]^|-]*)"  # /work/0193/a%20b.docx
PARAMETER = r"X-Amz-[A-Za-z-]+=[\w%.~+-]*"  # X-Amz-Expires=360
STORE = re.compile(rf"{ORIGIN}(/[^?#]*)?")
SIGNED = re.compile(rf"{ORIGIN}{PATH}\?(?=.*X-Amz-Signature=){PARAMETER}(&{PARAMETER})*", re.ASCII)


class AllowedStores:
    """The stores that a host may call. Each address is an endpoint, perhaps with a bucket and a prefix."""

    def __init__(self, addresses: Iterable[str]) -> None:
        self.addresses = [_folder_address(address) for address in addresses]
        self._http = http_client(SILENT_SECONDS)

    def allow(self, url: str) -> bool:
        """Whether the URL is signed and under a store. Its origin is compared as written, with no parser."""
        if not (found := SIGNED.fullmatch(url)):
            return False
        path = unquote(found["path"])
        stays_inside = "\\" not in path and not {"", ".", ".."} & set(path[1:].split("/"))
        return stays_inside and (found["origin"] + path).startswith(tuple(self.addresses))

    def fetch(self, url: str, file: Path, most: int, too_large: Problem, held: str = "") -> str:
        """Download, unless `file` is the version `held` already. Gives the version."""
        with _reaching(), self._http.stream("GET", url, headers={"Accept-Encoding": "identity"}) as response:
            response.raise_for_status()
            version = " ".join([url.partition("?")[0], *(response.headers.get(name, "") for name in VERSION)])
            if version == held:
                return held
            if int(response.headers.get("Content-Length", 0)) > most:
                raise too_large
            file.unlink(missing_ok=True)
            with file.open("wb") as copy:
                for chunk in response.iter_raw():
                    copy.write(chunk)
                    if copy.tell() > most:
                        raise too_large
            return version

    def send(self, url: str, file: Path) -> None:
        with _reaching(), file.open("rb") as content:
            self._http.put(url, content=content).raise_for_status()


@contextmanager
def _reaching() -> Iterator[None]:
    """Turn httpx's errors, which quote the URL, into faults that do not."""
    try:
        yield
    except httpx.HTTPStatusError as error:
        raise Fault("converter_store_refused", status=error.response.status_code) from None
    except httpx.HTTPError:
        raise Fault("converter_store_down") from None


def _folder_address(text: str) -> str:
    """The address as signed URLs write it: a host in small letters, no default port, and a last slash."""
    try:
        if STORE.fullmatch(text):
            url = httpx.URL(text)
            return f"{url.scheme}://{url.netloc.decode()}{url.path.rstrip('/')}/"
    except httpx.InvalidURL:
        pass
    raise UsageError("converter_store")
