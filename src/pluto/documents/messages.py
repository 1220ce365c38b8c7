"""What passes through the pipes between Pluto and its worker: JSON and files, each behind its length."""

import io
import struct
from typing import IO, TypeVar

import msgspec

from pluto.documents.converter import Converted, Page

T = TypeVar("T")
LENGTH = struct.Struct(">Q")
MAX_MESSAGE_BYTES = 256 << 20


class Convert(msgspec.Struct, tag=True):
    """The document follows. The reply is followed by the PDF."""

    format: str
    command: list[str]  # the site's own converter, if it has one for the type
    soffice: str | None
    max_pages: int
    max_pixels: int


class Render(msgspec.Struct, tag=True):
    """The PDF follows unless the worker `has_pdf`. The reply is followed by the images, then the thumbnail."""

    pages: list[int]
    size: int
    thumbnail: bool
    has_pdf: bool


class Reply(msgspec.Struct):
    """A result, or a problem's code and values."""

    converted: Converted | None = None
    pages: list[Page] = []
    code: str | None = None
    values: dict[str, str] = {}


def send(pipe: IO[bytes], message: object) -> None:
    send_file(pipe, io.BytesIO(msgspec.json.encode(message)))


def receive(pipe: IO[bytes], kind: type[T]) -> T:
    data = io.BytesIO()
    receive_file(pipe, data, MAX_MESSAGE_BYTES)
    return msgspec.json.decode(data.getbuffer(), type=kind)


def send_file(pipe: IO[bytes], file: IO[bytes]) -> None:
    size = file.seek(0, io.SEEK_END)
    file.seek(0)
    pipe.write(LENGTH.pack(size))
    _copy(file, pipe, size)
    pipe.flush()


def receive_file(pipe: IO[bytes], file: IO[bytes], limit: float = float("inf")) -> None:
    """Raises EOFError if the other side has ended or talks nonsense."""
    head = pipe.read(LENGTH.size)
    if len(head) < LENGTH.size or (size := LENGTH.unpack(head)[0]) > limit:
        raise EOFError
    _copy(pipe, file, size)


def _copy(source: IO[bytes], target: IO[bytes], size: int) -> None:
    while size:
        if not (chunk := source.read(min(size, 1 << 20))):
            raise EOFError
        target.write(chunk)
        size -= len(chunk)
