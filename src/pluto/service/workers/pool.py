"""The child processes of one queue. Each stays warm, runs one task at a time, and is replaced if it dies."""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from multiprocessing import Pipe
from multiprocessing.connection import Connection
from typing import Any

import structlog

from pluto.findings import Fault, Problem, as_problem

CHECK_SECONDS = 1.0  # between checks of whether a running task is still wanted
BATCH = 16  # the most items that `call` yields at a time


class TaskDropped(Exception):
    """The task is no longer wanted here: its run is over, or a duplicate has done it."""


class ChildProcess:
    """The parent's side of one `child` process, which is started at the first call."""

    def __init__(self) -> None:
        self.tenant = ""  # whose task it ran last
        self._running: tuple[subprocess.Popen[bytes], Connection, int] | None = None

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
        connection = self._connection()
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
                    if now > limit:
                        raise Fault("task_timed_out", seconds=f"{seconds:g}")
                    if not wanted():
                        raise TaskDropped
        except (EOFError, ConnectionError):
            raise Fault("worker_crashed") from None
        finally:
            if not ending:
                self.stop()
        if problem := ending[0]:
            raise problem

    def stop(self) -> None:
        if self._running:
            (process, connection, parent_alive), self._running = self._running, None
            process.kill()
            process.wait()
            connection.close()
            os.close(parent_alive)

    def _connection(self) -> Connection:
        if self._running and self._running[0].poll() is not None:
            self.stop()  # it died while idle, which is no fault of the next task
        if not self._running:
            (ours, theirs), (watched, parent_alive) = Pipe(), os.pipe()
            passed = (theirs.fileno(), watched)
            command = [sys.executable, "-P", "-m", "pluto.service.workers.child", *map(str, passed)]
            try:
                process = subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=passed)
            except OSError as error:
                os.close(parent_alive)
                raise as_problem(error) from None
            finally:
                theirs.close()
                os.close(watched)
            self._running = process, ours, parent_alive
        return self._running[1]


class ChildPool:
    def __init__(self, count: int) -> None:
        self.count = count
        self._idle = [ChildProcess() for _ in range(count)]
        self._freed = threading.Condition()

    @contextmanager
    def borrow(self, tenant: str = "") -> Iterator[ChildProcess]:
        """Wait for an idle child. Prefer one that last worked for this tenant, and then the one last used."""
        with self._freed:
            self._freed.wait_for(lambda: self._idle)
            child = max(reversed(self._idle), key=lambda child: child.tenant == tenant)
            self._idle.remove(child)
        try:
            yield child
        finally:
            with self._freed:
                child.tenant = tenant
                self._idle.append(child)
                self._freed.notify()
