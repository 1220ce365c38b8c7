"""Starts the studio for a folder of books, or finds the one that is running already."""

import hashlib
import os
import secrets
import socket
import sqlite3
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path

import platformdirs

from pluto.address.folders import own_folder
from pluto.findings import Fault, Lang, UsageError

HOST = "127.0.0.1"
USUAL_PORT = 8417
START_SECONDS = 60  # how long a second start waits for the first to say where it is


def launch(
    announce: Callable[[str], None],
    *,
    file: Path | None = None,
    books: Path | None = None,
    port: int | None = None,
    lang: Lang | None = None,
) -> None:
    """Give `announce` the URL, then serve until the user quits. If a studio serves these books, return at once."""
    books = (books or platformdirs.user_documents_path() / "Pluto").resolve()
    private = own_folder(lasting=True) / "studio" / hashlib.sha256(os.fsencode(books)).hexdigest()[:16]
    private.mkdir(mode=0o700, parents=True, exist_ok=True)
    wish, address = _leave_wish(private, file) if file else "", private / "url"
    # SQLite's lock works on every system, and ends with the process however that ends.
    with closing(sqlite3.connect(private / "lock", timeout=0, isolation_level=None)) as lock:
        deadline = time.monotonic() + START_SECONDS
        while not _take(lock):
            time.sleep(0.2)
            if address.exists():
                announce(address.read_text("ascii") + wish)
                return
            if time.monotonic() > deadline:
                raise Fault("studio_stuck")
        address.unlink(missing_ok=True)
        listener, token = _listen(USUAL_PORT if port is None else port), secrets.token_urlsafe(32)
        url = f"http://{HOST}:{listener.getsockname()[1]}/?token={token}"

        def ready() -> None:
            address.with_suffix(".new").write_text(url, "ascii")
            address.with_suffix(".new").replace(address)
            announce(url + wish)

        from pluto.studio.server import serve

        try:
            with listener, suppress(KeyboardInterrupt):
                serve(listener, token, books, private, lang, ready)
        finally:
            address.unlink(missing_ok=True)


def _take(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError:
        return False
    return True


def _leave_wish(private: Path, file: Path) -> str:
    """No route takes a path. The file to open is named in the user's own folder, and the URL only points there."""
    try:
        file.open("rb").close()
    except OSError as error:
        raise UsageError("input_unreadable", file=file, cause=error.strerror) from None
    wish = secrets.token_hex(8)
    (private / f"wish-{wish}").write_bytes(os.fsencode(file.resolve()))
    return f"&wish={wish}"


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((HOST, port))
    except OSError:
        return socket.create_server((HOST, 0))
