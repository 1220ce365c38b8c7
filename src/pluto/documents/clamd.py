"""Scans files with ClamAV's daemon. Whatever it has not read in full does not pass."""

import io
import socket
import struct
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import IO

from pluto.documents.unpacking import MALFORMED
from pluto.findings import Fault, Refusal

CHUNK_BYTES = 1 << 16
SCAN_SECONDS = 300  # above clamd's own MaxScanTime
PROBE_SECONDS = 5
LARGE_MEMBER_BYTES = 1 << 20
MAX_UNPACKED_BYTES = 4 << 30
MAX_DEPTH = 8
NOT_A_VIRUS = ("Heuristics.Limits.Exceeded", "Heuristics.Encrypted")


def scan(path: Path, socket: Path) -> None:
    """Raises the refusal `infected` or `unscannable`, or the fault `scanner_down`."""
    with path.open("rb") as file:
        _judge(_verdict(file, socket))
        # clamd skips a zip member above its size limit in silence, but objects to a stream of that size.
        unpacked = 0
        for member, size in _large_members(file, min(path.stat().st_size, LARGE_MEMBER_BYTES), MAX_DEPTH):
            if (unpacked := unpacked + size) > MAX_UNPACKED_BYTES:
                raise Refusal("unscannable", cause="unpacked size")
            _judge(_verdict(member, socket))


def clamd_version(socket: Path) -> str:
    """The daemon's version and that of its signatures. Raises the fault `scanner_down`."""
    return _ask(socket, [b"zVERSION\0"], PROBE_SECONDS)


def clamd_reports_limits(socket: Path) -> bool:
    """Whether `AlertExceedsMax` is on. Without it, clamd calls a file clean that it gave up on."""
    nested = b"pluto doctor"
    for _ in range(40):  # deeper than MaxRecursion
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            archive.writestr("nested.zip", nested)
        nested = packed.getvalue()
    return "Limits.Exceeded" in _verdict(io.BytesIO(nested), socket)


def _judge(verdict: str) -> None:
    if verdict == "OK":
        return
    cause, _, outcome = verdict.rpartition(" ")
    if outcome == "FOUND" and not cause.startswith(NOT_A_VIRUS):
        raise Refusal("infected", signature=cause)
    if outcome == "FOUND" or "size limit" in cause:
        raise Refusal("unscannable", cause=cause)
    raise Fault("scanner_down", cause=verdict)  # such as a full disk: no fault of the file


def _large_members(file: IO[bytes], least: int, depth: int) -> Iterator[tuple[IO[bytes], int]]:
    """Each large member of a zip file and of the zip files in it, unpacked, with its size."""
    try:
        archive = zipfile.ZipFile(file)
    except MALFORMED:
        return
    if not depth:
        raise Refusal("unscannable", cause="nested archives")
    for entry in archive.infolist():
        if entry.file_size > MAX_UNPACKED_BYTES:
            raise Refusal("unscannable", cause="unpacked size")
        if entry.file_size >= least or entry.filename.lower().endswith(".zip"):
            with tempfile.TemporaryFile() as member:
                member.writelines(_unpack(archive, entry))
                yield member, member.tell()
                yield from _large_members(member, least, depth - 1)


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    """As much as can be read. The reader that comes next names a locked or damaged file as such."""
    with suppress(*MALFORMED), archive.open(entry) as member:
        while chunk := member.read(CHUNK_BYTES):
            yield chunk


def _verdict(file: IO[bytes], address: Path) -> str:
    def request() -> Iterator[bytes]:
        yield b"zINSTREAM\0"
        file.seek(0)
        while chunk := file.read(CHUNK_BYTES):
            yield struct.pack(">I", len(chunk)) + chunk
        yield bytes(4)

    return _ask(address, request(), SCAN_SECONDS).removeprefix("stream: ")


def _ask(address: Path, request: Iterable[bytes], seconds: float) -> str:
    reply = b""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(seconds)
            connection.connect(str(address))
            with suppress(ConnectionError):  # at its size limit, clamd answers and hangs up
                for piece in request:
                    connection.sendall(piece)
            while b"\0" not in reply and (more := connection.recv(4096)):
                reply += more
    except OSError as error:
        raise Fault("scanner_down", cause=f"{address}: {error.strerror or error}") from None
    if b"\0" not in reply:
        raise Fault("scanner_down", cause=f"{address}: no answer")
    return reply.partition(b"\0")[0].decode(errors="replace")
