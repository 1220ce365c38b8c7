"""A converter host as a worker knows it, and how to call it."""

import time
from typing import Self, TypeVar

import httpx
import msgspec
from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from pluto.documents.formats import FORMATS
from pluto.documents.pipes import MAX_MESSAGE_BYTES
from pluto.documents.remote.protocol import HEALTH, HostHealth, HostReply, checked_token, http_client
from pluto.findings import Fault, Problem, Refusal

T = TypeVar("T")
SILENT_SECONDS = 15
FAMILIES = sorted({format.family for format in FORMATS.values()})


class ConverterHost(BaseModel):
    """A machine that runs `pluto converter`."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    url: str = Field(pattern=r"^https?://[^\s/?#@]+(/[^\s?#]*)?$", description="Where the host listens.")
    types: tuple[str, ...] = Field(
        (), description="Types such as docx, or families such as iwork; none means all."
    )
    slots: int = Field(2, ge=1, le=256, description="Tasks that it runs at once, for all workers together.")

    @field_validator("types")
    @classmethod
    def _types_exist(cls, types: tuple[str, ...]) -> tuple[str, ...]:
        if not set(types) <= set(known := dict.fromkeys([*FAMILIES, *FORMATS])):
            raise ValueError(f"choose from {', '.join(known)}")
        return types

    @model_validator(mode="after")
    def _url_can_be_called(self) -> Self:
        try:
            httpx.URL(self.url)
        except httpx.InvalidURL:
            raise ValueError("the url is not valid") from None
        return self

    def takes(self, type: str) -> bool:
        family = FORMATS[type].family
        # Text goes through LibreOffice, so a host for office files takes it too.
        names = {type, family, "office"} if family == "text" else {type, family}
        return not self.types or not names.isdisjoint(self.types)


def host_health(host: ConverterHost, token: str) -> HostHealth:
    """Ask the host what it can do. Raises a fault that says why the host cannot be used."""
    return call(host, token, HEALTH, None, HostHealth, SILENT_SECONDS)


def call(host: ConverterHost, token: str, path: str, message: object, kind: type[T], seconds: float) -> T:
    """The host's answer, within so many seconds, or a fault."""
    deadline, body = time.monotonic() + seconds, bytearray()
    method, content = ("GET", None) if message is None else ("POST", msgspec.json.encode(message))
    headers = {"Authorization": f"Bearer {checked_token(token)}", "Accept-Encoding": "identity"}
    try:
        with (
            http_client(SILENT_SECONDS) as http,
            http.stream(method, host.url.rstrip("/") + path, content=content, headers=headers) as response,
        ):
            for chunk in response.iter_raw():
                body += chunk
                if len(body) > MAX_MESSAGE_BYTES or time.monotonic() > deadline:
                    raise Fault("converter_silent", cause="no end")
    except httpx.HTTPError as error:
        raise Fault("converter_silent", cause=str(error) or type(error).__name__) from None
    if not body.strip():
        raise Fault("converter_silent", cause="connection closed")
    try:
        if response.is_success:
            return msgspec.json.decode(body, type=kind)
        raise problem_in(msgspec.json.decode(body, type=HostReply))
    except (msgspec.DecodeError, UnicodeError, RecursionError):
        raise Fault("converter_protocol") from None


def problem_in(reply: HostReply) -> Problem:
    """The problem that a host reports, if this version has words for it."""
    values = {name: value[:200] for name, value in reply.values.items()}
    problem = (Refusal if reply.refused else Fault)(reply.code or "", **values)
    try:
        problem.message()
    except KeyError:
        return Fault("converter_protocol")
    return problem
