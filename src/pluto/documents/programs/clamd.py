"""Scans files with ClamAV's daemon. Whatever it has not read in full does not pass."""

import io
import socket
import struct
import sys
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import chain, repeat
from pathlib import Path
from typing import IO

from pluto.documents.formats.refusals import MALFORMED
from pluto.findings import Fault, Refusal

CHUNK_BYTES = 1 << 16
SCAN_SECONDS = 300  # above clamd's own MaxScanTime
PROBE_SECONDS = 5
LARGE_MEMBER_BYTES = 1 << 20
MAX_UNPACKED_BYTES = 4 << 30
MAX_DEPTH = 8
# A cursor file's header with a wrong length and nothing behind it. clamd objects to it without any signature.
PROBE = b"RIFF\0\0\0\0ACONanih\x64\0\0\0"
NOT_A_VIRUS = ("Heuristics.Limits.Exceeded", "Heuristics.Encrypted")


def scan(path: Path, socket: Path) -> None:
    """Scan a file. Raises the refusal `infected` or `unscannable`, or the fault `scanner_down`."""
    with path.open("rb") as file:
        size = path.stat().st_size
        _judge(_verdict(_chunks(file), socket))
        daemon = _daemon(socket)
        daemon.must_read(size)
        # If it keeps silent about its limits, it may also have stopped after so many members or bytes.
        least_bytes = min(size, LARGE_MEMBER_BYTES) if daemon.reports_limits else 1
        _MemberScan(daemon, least_bytes).scan(file, MAX_DEPTH)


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
    return "Limits.Exceeded" in _verdict([nested], socket)


def _judge(verdict: str) -> None:
    if verdict == "OK":
        return
    cause, _, outcome = verdict.rpartition(" ")
    if outcome == "FOUND" and not cause.startswith(NOT_A_VIRUS):
        raise Refusal("infected", signature=cause)
    if outcome == "FOUND" or "size limit" in cause:
        raise Refusal("unscannable", cause=cause)
    raise Fault("scanner_down", cause=verdict)  # such as a full disk: no fault of the file


@dataclass
class _Daemon:
    """A running clamd's size limits, found by probes because it cannot be asked for them."""

    socket: Path
    reports_limits: bool
    read_bytes: int = 0  # the most that it has been seen to read

    def must_read(self, size: int) -> None:
        """Refuse a file of this size unless clamd reports its limits, or finds the probe in a stream as large."""
        if self.reports_limits or size <= self.read_bytes:
            return
        # Each probe is an alert in clamd's log, so the first try leaves room for the files to come.
        for tried in (max(2 * size, LARGE_MEMBER_BYTES), size):
            chunks, rest = divmod(max(tried - len(PROBE), 128), CHUNK_BYTES)
            probe = chain([PROBE + bytes(rest)], repeat(bytes(CHUNK_BYTES), chunks))
            if _verdict(probe, self.socket).endswith("FOUND"):
                self.read_bytes = tried
                return
        raise Refusal("unscannable", cause=f"{size:,} bytes, AlertExceedsMax no")


def _daemon(socket: Path) -> _Daemon:
    try:
        return _daemon_since(socket, socket.stat().st_ctime_ns)
    except OSError as error:
        raise Fault("scanner_down", cause=f"{socket}: {error.strerror}") from None


@lru_cache(1)
def _daemon_since(socket: Path, started: int) -> _Daemon:
    return _Daemon(socket, clamd_reports_limits(socket))


@dataclass
class _MemberScan:
    """Scans zip members one by one: clamd skips an oversized member in silence, but objects to such a stream."""

    daemon: _Daemon
    least_bytes: int  # smaller members were read with the file
    unpacked_bytes: int = 0

    def scan(self, file: IO[bytes], depth: int) -> None:
        try:
            archive = zipfile.ZipFile(file)
        except MALFORMED:
            return
        if not depth:
            raise Refusal("unscannable", cause="nested archives")
        self.unpacked_bytes += sum(entry.file_size for entry in archive.infolist())
        if self.unpacked_bytes > MAX_UNPACKED_BYTES:
            raise Refusal("unscannable", cause="unpacked size")
        for entry in archive.infolist():
            if entry.file_size >= self.least_bytes:
                _judge(_verdict(_unpack(archive, entry), self.daemon.socket))
                self.daemon.must_read(entry.file_size)
            if next(_unpack(archive, entry), b"").startswith(b"PK"):
                with tempfile.TemporaryFile() as inner:
                    inner.writelines(_unpack(archive, entry))
                    self.scan(inner, depth - 1)


def _unpack(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> Iterator[bytes]:
    """A member's bytes, as far as they can be read. A locked or damaged file is refused later, by its reader."""
    with suppress(*MALFORMED), archive.open(entry) as member:
        yield from _chunks(member)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    return iter(partial(file.read, CHUNK_BYTES), b"")


def _verdict(chunks: Iterable[bytes], address: Path) -> str:
    framed = (struct.pack(">I", len(chunk)) + chunk for chunk in chain(chunks, [b""]))
    return _ask(address, chain([b"zINSTREAM\0"], framed), SCAN_SECONDS).removeprefix("stream: ")


def _ask(address: Path, request: Iterable[bytes], seconds: float) -> str:
    reply = b""
    if sys.platform == "win32":
        raise Fault("scanner_down", cause="no Unix sockets on Windows")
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
