"""The HTTP side of a converter host: who may ask, and for what."""

import hmac
import json
import socket
import ssl
import sys
import threading
import time
from concurrent.futures import Future, wait
from contextlib import suppress
from datetime import UTC, datetime
from hashlib import sha256
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer
from tempfile import TemporaryDirectory
from typing import Any

import msgspec

from pluto.documents.remote.health import check_health
from pluto.documents.remote.protocol import (
    BEAT_SECONDS,
    HEALTH,
    MAX_TASK_BYTES,
    TASKS,
    ConvertWork,
    HostReply,
    HostTask,
    RecognizeWork,
)
from pluto.documents.remote.signed_urls import AllowedStores
from pluto.documents.remote.slots import Slots
from pluto.documents.settings import DocumentSettings
from pluto.findings import Fault, UsageError

SPARE_CONNECTIONS = 200  # beyond one for each slot


def serve(
    address: tuple[str, int],
    token: str,
    stores: AllowedStores,
    slots: int,
    settings: DocumentSettings,
    tls: ssl.SSLContext | None,
) -> None:
    """Serve until interrupted. Running tasks are then dropped, and their callers go to another host."""
    with TemporaryDirectory(prefix="pluto-converter-", ignore_cleanup_errors=True) as folder:
        host = _HostServer(
            address, token, stores, Slots(slots, settings, stores, Path(folder)), settings, tls
        )
        with host, suppress(KeyboardInterrupt):
            _log("listening", address=address[0], port=host.server_address[1], tls=bool(tls), slots=slots)
            host.serve_forever()
        host.stopped = True
    _log("stopped")


def tls_context(certificate: Path, key: Path | None) -> ssl.SSLContext:
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    try:
        context.load_cert_chain(certificate, key, password="")
    except ssl.SSLError:
        raise UsageError("converter_tls", file=certificate) from None
    return context


class _HostServer(ThreadingTCPServer):
    allow_reuse_address = sys.platform != "win32"  # where it would let two hosts share a port
    daemon_threads = True
    request_queue_size = 128
    stopped = False

    def __init__(
        self,
        address: tuple[str, int],
        token: str,
        stores: AllowedStores,
        slots: Slots,
        settings: DocumentSettings,
        tls: ssl.SSLContext | None,
    ) -> None:
        self.stores, self.slots, self._tls = stores, slots, tls
        self.health = check_health(settings, stores.addresses, slots.count)
        self._password = sha256(f"Bearer {token}".encode()).digest()
        self._connections = threading.Semaphore(slots.count + SPARE_CONNECTIONS)
        self.address_family = socket.AF_INET6 if ":" in address[0] else socket.AF_INET
        try:
            super().__init__(address, _RequestHandler)
        except OSError as error:
            raise Fault(
                "converter_listen", address=address[0], port=address[1], cause=error.strerror
            ) from None

    def admits(self, authorization: str) -> bool:
        """Whether the token is right. Digests are compared, so the time does not even tell its length."""
        return hmac.compare_digest(sha256(authorization.encode()).digest(), self._password)

    def verify_request(self, request: Any, client_address: Any) -> bool:
        return self._connections.acquire(blocking=False)

    def finish_request(self, request: Any, client_address: Any) -> None:
        """Handle a connection in its own thread, where a slow handshake holds up nobody."""
        try:
            request.settimeout(_RequestHandler.timeout)
            with self._tls.wrap_socket(request, server_side=True) if self._tls else request as connection:
                _RequestHandler(connection, client_address, self)
        finally:
            self._connections.release()

    def handle_error(self, request: Any, client_address: Any) -> None:
        _log("connection_lost", error=type(sys.exception()).__name__)


class _RequestHandler(BaseHTTPRequestHandler):
    server: _HostServer
    timeout = 10
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        if self._admitted(HEALTH):
            self._begin(HTTPStatus.OK)
            health = msgspec.structs.replace(self.server.health, running=self.server.slots.running)
            self.wfile.write(msgspec.json.encode(health))

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        fits = length.isdecimal() and len(length) < 10 and int(length) <= MAX_TASK_BYTES
        # Read first: closing a connection with unread bytes can lose the answer.
        body = self.rfile.read(int(length)) if fits else b""
        if not self._admitted(TASKS):
            return None
        if not fits:
            return self._decline(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, "converter_protocol")
        try:
            task = msgspec.json.decode(body, type=HostTask)
        except (msgspec.DecodeError, UnicodeError, RecursionError):
            return self._decline(HTTPStatus.BAD_REQUEST, "converter_protocol")
        if not all(map(self.server.stores.allow, (task.source, *task.outputs))):
            return self._decline(HTTPStatus.FORBIDDEN, "converter_foreign_url", job=task.job)
        if isinstance(task.work, ConvertWork) and task.work.type not in self.server.health.types:
            return self._decline(HTTPStatus.UNPROCESSABLE_ENTITY, "converter_lacks_type", job=task.job)
        if running := self.server.slots.start(task):
            return self._follow(task, running)
        self._begin(HTTPStatus.SERVICE_UNAVAILABLE)  # not logged: callers ask again and again
        self.wfile.write(msgspec.json.encode(HostReply(code="converter_busy")))
        return None

    def _follow(self, task: HostTask, running: Future[HostReply]) -> None:
        began = time.monotonic()
        on_pages = "ocr" if isinstance(task.work, RecognizeWork) else "page images"
        about = {"job": task.job, "work": task.work.type if isinstance(task.work, ConvertWork) else on_pages}
        _log("started", **about)
        running.add_done_callback(
            lambda done: _log(
                "ended", **about, code=done.result().code, seconds=round(time.monotonic() - began, 3)
            )
        )
        self._begin(HTTPStatus.OK)
        while not wait([running], BEAT_SECONDS).done:
            self.wfile.write(b" ")
        if not self.server.stopped:  # stopping kills the converters, which is not the document's fault
            self.wfile.write(running.result().encode_for(task))

    def _admitted(self, path: str) -> bool:
        if not self.server.admits(self.headers.get("Authorization", "")):
            self._decline(HTTPStatus.UNAUTHORIZED, "converter_unauthorized")
        elif self.path != path:
            self._decline(HTTPStatus.NOT_FOUND, "converter_protocol")
        else:
            return True
        return False

    def _decline(self, status: HTTPStatus, code: str, **about: str) -> None:
        _log("declined", code=code, caller=self.client_address[0], **about)
        self._begin(status)
        self.wfile.write(msgspec.json.encode(HostReply(code=code)))

    def _begin(self, status: HTTPStatus) -> None:
        self.send_response_only(status)
        self.send_header("Content-Type", "application/json")
        if status == HTTPStatus.UNAUTHORIZED:
            self.send_header("WWW-Authenticate", "Bearer")
        self.end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        """Log nothing: the standard lines quote what the caller sent."""


def _log(event: str, **fields: object) -> None:
    line = json.dumps({"event": event, **fields, "time": datetime.now(UTC).isoformat()})
    with suppress(OSError):  # a log on a full disk must not stop the work
        sys.stderr.write(line + "\n")
