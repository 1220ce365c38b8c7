"""What a worker and a converter host say to each other, as JSON over HTTP.

Both sides pass over fields that they do not know, so only a change of meaning needs new paths.
"""

import re
import ssl
from functools import cache
from typing import Annotated

import httpx
from msgspec import Meta, Struct, json, to_builtins

from pluto.documents.converter import Converted, DrawnPage, PageText
from pluto.findings import UsageError

TASKS, HEALTH = "/v1/tasks", "/v1/health"
TOKEN_VARIABLE = "PLUTO_CONVERTER_TOKEN"
MAX_TASK_BYTES = 1 << 20
BEAT_SECONDS = 1  # a host at work sends a space this often, so that a frozen one is soon noticed
Positive = Annotated[int, Meta(ge=1)]


class HostLimits(Struct):
    """The worker's settings of these names. A host applies its own where they are lower."""

    convert_seconds: Annotated[float, Meta(gt=0)]
    max_pages: Positive
    max_pixels: Positive


class ConvertWork(Struct, tag="convert", tag_field="do"):
    """Convert a document. The task's one output is the PDF."""

    type: str


class RenderWork(Struct, tag="render", tag_field="do"):
    """Draw pages. The task's outputs are the images of `pages`, and then the thumbnail."""

    pages: Annotated[list[Positive], Meta(min_length=1, max_length=1000)]
    size: Annotated[int, Meta(ge=1, le=16_383)]
    thumbnail: bool


class RecognizeWork(Struct, tag="recognize", tag_field="do"):
    """Read a page by OCR. The task has no outputs."""

    page: Positive


Work = ConvertWork | RenderWork | RecognizeWork


class HostTask(Struct):
    """A signed URL to GET, what to do with the file, and signed URLs to PUT."""

    job: Annotated[str, Meta(pattern=r"\A[0-9A-Za-z_.:-]{0,100}\Z")]  # for the log
    owner: str
    slots: Positive  # the host is busy if it has this many tasks, whoever sent them
    limits: HostLimits
    work: Work
    source: str
    outputs: list[str]
    long_reply: bool = False  # version 0.1.0 takes only the first three items of `converted` and of each page

    def __post_init__(self) -> None:
        work = self.work
        files = (
            len(work.pages) + work.thumbnail
            if isinstance(work, RenderWork)
            else isinstance(work, ConvertWork)
        )
        if len(self.outputs) != files:
            raise ValueError("one URL for each output")


class HostReply(Struct, omit_defaults=True):
    """A result, or a problem's code and values."""

    converted: Converted | None = None
    pages: list[DrawnPage] = []
    recognized: PageText | None = None
    code: str | None = None
    values: dict[str, str] = {}
    refused: bool = False

    def encode_for(self, task: HostTask) -> bytes:
        reply = to_builtins(self)
        if not task.long_reply:
            reply |= {"converted": self.converted[:3]} if self.converted else {}
            reply |= {"pages": [page[:3] for page in self.pages]} if self.pages else {}
        return json.encode(reply)


class HostHealth(Struct):
    """What a host can do."""

    types: list[str]
    programs: dict[str, str]  # name → version
    commands: dict[str, str]  # type → the site's own program
    stores: list[str]
    sandbox: str
    slots: int
    running: int = 0


def checked_token(text: str) -> str:
    """The shared token, without the line end that a file gives it."""
    if not re.fullmatch(r"[!-~]{16,1000}", token := text.strip()):
        raise UsageError("converter_token", variable=TOKEN_VARIABLE)
    return token


def http_client(silent_seconds: float) -> httpx.Client:
    """A client that uses no proxy and follows no redirect."""
    timeout = httpx.Timeout(silent_seconds, connect=min(silent_seconds, 3))
    return httpx.Client(verify=_authorities(), timeout=timeout, trust_env=False, follow_redirects=False)


@cache
def _authorities() -> ssl.SSLContext:
    """The usual certificate authorities, or those in the file `SSL_CERT_FILE`."""
    return httpx.create_ssl_context()
