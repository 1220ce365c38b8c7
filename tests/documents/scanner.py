"""A real clamd, whose only signature is that of a harmless marker."""

import hashlib
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from pluto.documents import clamd_version
from pluto.findings import Fault

MARKER = b"This line stands for a virus in Pluto's tests.\n"


@contextmanager
def running_clamd(program, *settings):
    """Gives the socket. `settings` are further lines of clamd.conf."""
    with tempfile.TemporaryDirectory() as name:  # pytest's own folders are too long for a socket
        folder = Path(name)
        socket, config = folder / "clamd.sock", folder / "clamd.conf"
        (folder / "test.hdb").write_text(f"{hashlib.md5(MARKER).hexdigest()}:{len(MARKER)}:Pluto.Marker\n")
        lines = (f"LocalSocket {socket}", f"DatabaseDirectory {folder}", "Foreground yes", *settings)
        config.write_text("\n".join(lines) + "\n")
        with subprocess.Popen([program, "-c", config], stdout=subprocess.DEVNULL) as daemon:
            try:
                _await(socket)
                yield socket
            finally:
                daemon.kill()


def _await(socket):
    for _ in range(600):
        try:
            return clamd_version(socket)
        except Fault:
            time.sleep(0.05)
    raise TimeoutError("clamd did not start")
