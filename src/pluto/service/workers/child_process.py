"""The server's side of one child process: starts it, calls it, notices if it freezes, and ends it."""

import mmap
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Generator, Iterable
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any, NamedTuple

import structlog

from pluto.findings import Fault, Problem, as_problem

CHECK_SECONDS = 0.5  # between checks of whether a running task is still wanted
BATCH = 16  # the most items that `call` yields at a time
REAP_SECONDS = 5  # a process in a frozen cgroup, or on a dead disk, outlives SIGKILL


class TaskDropped(Exception):
    """The task is no longer wanted here: its run is over, or a duplicate has done it."""


class _ProcessStatus(NamedTuple):
    """What Linux says of a process. Elsewhere, all is zero."""

    is_runnable: bool = False
    cpu_ticks: int = 0
    resident_bytes: int = 0


@dataclass
class _StartedChild:
    process: subprocess.Popen[bytes]
    connection: Connection
    lifeline: socket.socket  # the child echoes pings on it, and exits when it closes
    resources: ExitStack
    cpu_ticks: int = 0
    silent_seconds: float = 0
    is_frozen: bool = False

    def status(self) -> _ProcessStatus:
        try:
            fields = Path(f"/proc/{self.process.pid}/stat").read_bytes().rpartition(b")")[2].split()
            ticks, pages = int(fields[11]) + int(fields[12]), int(fields[21])
        except (OSError, IndexError):
            return _ProcessStatus()
        return _ProcessStatus(fields[0] == b"R", ticks, pages * mmap.PAGESIZE)


class ChildProcess:
    """A slot for one `child` process, which is started at the first call and again after each end.

    Each process has a temporary folder of its own in `scratch`, which goes when it ends.
    """

    def __init__(self, scratch: Path) -> None:
        self.scratch = scratch
        self._started: _StartedChild | None = None
        self._lock = threading.Lock()  # between the thread that calls it and the one that pings it

    @property
    def is_started(self) -> bool:
        return self._started is not None

    @property
    def has_died(self) -> bool:
        """Whether its process has crashed or was killed, and `stop` has yet to clear up after it."""
        child = self._started
        return child is not None and (child.is_frozen or child.process.poll() is not None)

    @property
    def resident_bytes(self) -> int:
        return self._started.status().resident_bytes if self._started else 0

    def call(
        self,
        function: Callable[..., Iterable[Any]],
        *arguments: object,
        seconds: float,
        wanted: Callable[[], bool] = lambda: True,
    ) -> Generator[list[Any], None, None]:
        """Run `function` in the process, and yield its items in batches. Its problem is raised here.

        The process is killed after `seconds`, or when `wanted` turns false.
        """
        child = self._living()
        connection = child.connection
        next_check, limit = time.monotonic() + CHECK_SECONDS, time.monotonic() + seconds
        ending: list[Problem | None] = []
        try:
            connection.send((structlog.contextvars.get_contextvars(), function, arguments))
            while not ending:
                batch: list[Any] = []
                while not ending and len(batch) < BATCH and connection.poll(0 if batch else CHECK_SECONDS):
                    item = connection.recv()
                    (ending if item is None or isinstance(item, Problem) else batch).append(item)
                if batch:
                    yield batch
                if not ending and (now := time.monotonic()) > next_check:
                    next_check = now + CHECK_SECONDS
                    if child.is_frozen:
                        raise Fault("worker_frozen")
                    if now > limit:
                        raise Fault("task_timed_out", seconds=f"{seconds:g}")
                    if not wanted():
                        raise TaskDropped
        except (EOFError, OSError):
            raise Fault("worker_frozen" if child.is_frozen else "worker_crashed") from None
        finally:
            if not ending:
                self.stop()
        if problem := ending[0]:
            raise problem

    def ping(self, interval: float, patience: float) -> None:
        """Call this every `interval` seconds. It kills a process that shows no life for `patience` seconds.

        A library can keep the process from answering for long, so using the processor counts as life too.
        Pings are counted rather than timed, or a server that was itself frozen would kill its children.
        """
        with self._lock:
            if (child := self._started) is None:
                return
            answered, status = False, child.status()
            with suppress(OSError):
                answered = bool(child.lifeline.recv(4096))
            with suppress(OSError):
                child.lifeline.send(b".")
            is_alive = answered or status.is_runnable or status.cpu_ticks != child.cpu_ticks
            child.cpu_ticks = status.cpu_ticks
            child.silent_seconds = 0 if is_alive else child.silent_seconds + interval
            if child.silent_seconds >= patience:
                child.is_frozen = True
                child.process.kill()

    def stop(self) -> None:
        with self._lock:
            child, self._started = self._started, None
        if child:
            with child.resources, suppress(subprocess.TimeoutExpired):
                child.process.kill()
                child.process.wait(REAP_SECONDS)

    def _living(self) -> _StartedChild:
        if self.has_died:
            self.stop()  # it ended while idle, which is no fault of the next task
        try:
            self._started = self._started or self._start()
        except OSError as error:
            raise as_problem(error) from None
        return self._started

    def _start(self) -> _StartedChild:
        with ExitStack() as resources, ExitStack() as theirs:
            self.scratch.mkdir(exist_ok=True)
            folder = tempfile.mkdtemp(dir=self.scratch)
            resources.callback(shutil.rmtree, folder, ignore_errors=True)
            calls = Pipe()
            connection, passed = resources.enter_context(calls[0]), [theirs.enter_context(calls[1]).fileno()]
            pings = socket.socketpair()
            lifeline = resources.enter_context(pings[0])
            passed.append(theirs.enter_context(pings[1]).fileno())
            lifeline.setblocking(False)
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "pluto.service.workers.child", *map(str, passed)],
                stdin=subprocess.DEVNULL,
                pass_fds=passed,
                env=os.environ | {"TMPDIR": folder},
            )
            return _StartedChild(process, connection, lifeline, resources.pop_all())
