"""The warm processes of one queue. Each runs one task at a time, and is replaced if it dies."""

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

LOOK_SECONDS = 1.0  # between looks at whether a running task is still wanted
BATCH = 16


class Unwanted(Exception):
    """The task's job has ended, or a duplicate has done the task."""


class Child:
    """Starts its process when it is needed."""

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
        """What `function` yields in the process, in batches as it arrives. Its problem is raised here."""
        line = self._line()
        look, limit = time.monotonic() + LOOK_SECONDS, time.monotonic() + seconds
        ending: list[Problem | None] = []
        try:
            line.send((structlog.contextvars.get_contextvars(), function, arguments))
            while not ending:
                batch: list[Any] = []
                while not ending and len(batch) < BATCH and line.poll(0 if batch else LOOK_SECONDS):
                    item = line.recv()
                    (ending if item is None or isinstance(item, Problem) else batch).append(item)
                if batch:
                    yield batch
                if not ending and (now := time.monotonic()) > look:
                    look = now + LOOK_SECONDS
                    if now > limit:
                        raise Fault("task_timed_out", seconds=f"{seconds:g}")
                    if not wanted():
                        raise Unwanted
        except (EOFError, ConnectionError):
            raise Fault("worker_crashed") from None
        finally:
            if not ending:
                self.stop()
        if problem := ending[0]:
            raise problem

    def stop(self) -> None:
        if self._running:
            (process, line, life), self._running = self._running, None
            process.kill()
            process.wait()
            line.close()
            os.close(life)

    def _line(self) -> Connection:
        if self._running and self._running[0].poll() is not None:
            self.stop()  # it died while idle, which is no fault of the next task
        if not self._running:
            (ours, theirs), (watched, life) = Pipe(), os.pipe()
            passed = (theirs.fileno(), watched)
            command = [sys.executable, "-P", "-m", "pluto.service.child", *map(str, passed)]
            try:
                process = subprocess.Popen(command, stdin=subprocess.DEVNULL, pass_fds=passed)
            except OSError as error:
                os.close(life)
                raise as_problem(error) from None
            finally:
                theirs.close()
                os.close(watched)
            self._running = process, ours, life
        return self._running[1]


class Children:
    def __init__(self, count: int) -> None:
        self.count = count
        self._idle = [Child() for _ in range(count)]
        self._freed = threading.Condition()

    @contextmanager
    def borrow(self, tenant: str = "") -> Iterator[Child]:
        """Wait for a child. Prefer one that has just worked for the tenant, and then the warmest."""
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
