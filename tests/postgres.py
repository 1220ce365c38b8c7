"""A real, throw-away PostgreSQL on loopback.

with Postgres(program) as server:
    url = server.new_database()
"""

import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import time
from contextlib import suppress
from itertools import count
from pathlib import Path

import psycopg

from tests.loopback import free_port

USER, PASSWORD = "pluto", "made-up-password"
START_SECONDS = 60


class Postgres:
    """`find` is the `program` fixture. A benchmark passes `durable=True`, which leaves fsync on."""

    def __init__(self, find=shutil.which, durable=False):
        # Debian keeps the server's programs off the PATH.
        debian = sorted(
            Path("/usr/lib/postgresql").glob("*/bin/initdb"), key=lambda path: float(path.parts[-3])
        )
        self._programs = (debian[-1] if debian else Path(find("initdb")).resolve()).parent
        self._durable, self._numbers, self.process = durable, count(1), None
        # The server refuses to run as root, and another user cannot enter pytest's folders.
        self._account = {}
        if os.geteuid() == 0:
            nobody = pwd.getpwnam("nobody")
            self._account = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        self.port = free_port()

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="pluto-postgres-"))
        try:
            (self.folder / "password").write_text(PASSWORD)
            if self._account:
                for path in (self.folder, self.folder / "password"):
                    os.chown(path, self._account["user"], self._account["group"])
            options = f"-D data -U {USER} --pwfile password -A scram-sha-256 -E UTF8 --no-locale --no-sync"
            command = [self._programs / "initdb", *options.split()]
            subprocess.run(command, cwd=self.folder, check=True, capture_output=True, **self._account)
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop(crash=True)
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        """Also after `stop`: the port and the data stay the same."""
        settings = ["listen_addresses=127.0.0.1", "unix_socket_directories=", f"port={self.port}"]
        settings += [] if self._durable else ["fsync=off"]
        command = [self._programs / "postgres", "-D", "data", *(f"--{setting}" for setting in settings)]
        with (self.folder / "log").open("ab") as log:
            self.process = subprocess.Popen(command, cwd=self.folder, stdout=log, stderr=log, **self._account)
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            with suppress(psycopg.OperationalError):
                return psycopg.connect(self.url()).close()
            time.sleep(0.05)
        raise RuntimeError(f"PostgreSQL did not start:\n{(self.folder / 'log').read_text()}")

    def stop(self, crash=False):
        """Open connections are cut. After a crash, the next start recovers from the write-ahead log."""
        if self.process:
            self.process.send_signal(signal.SIGQUIT if crash else signal.SIGINT)
            self.process.wait(START_SECONDS)
            self.process = None

    def url(self, database="postgres"):
        return f"postgresql://{USER}:{PASSWORD}@127.0.0.1:{self.port}/{database}"

    def new_database(self):
        """The URL of an empty database."""
        name = f"test_{next(self._numbers)}"
        with psycopg.connect(self.url(), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)
