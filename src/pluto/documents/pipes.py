"""The messages between Pluto and its converter process: JSON and files, each preceded by its length."""

import io
import struct
from typing import IO, TypeVar

import msgspec

from pluto.documents.converter import Converted, DrawnPage, PageText

T = TypeVar("T")
LENGTH = struct.Struct(">Q")
MAX_MESSAGE_BYTES = 256 << 20


class ConvertRequest(msgspec.Struct, tag=True):
    """Asks for a PDF of the document that follows. The reply is followed by the PDF."""

    format: str
    command: list[str]  # the site's own converter, if it has one for the type
    soffice: str | None
    max_pages: int
    max_pixels: int
    seconds: float


class RenderRequest(msgspec.Struct, tag=True):
    """Asks for pages of the PDF, which follows unless `has_pdf`. The images, then the thumbnail, follow the reply."""

    pages: list[int]
    size: int
    thumbnail: bool
    has_pdf: bool


class RecognizeRequest(msgspec.Struct, tag=True):
    """Asks for the OCR of a page of the PDF, which follows unless `has_pdf`."""

    page: int
    has_pdf: bool


class ProcessReply(msgspec.Struct):
    """A result, or a problem's code and values."""

    converted: Converted | None = None
    pages: list[DrawnPage] = []
    recognized: PageText | None = None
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
    """Copy the next file from the pipe. Raises EOFError if the other side has ended or is over `limit`."""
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
