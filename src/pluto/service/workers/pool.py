"""The child processes of one queue. They start as tasks wait, up to a limit, and end when they are idle."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from pluto.service.workers.child_process import ChildProcess

MOST_RESIDENT_BYTES = 240 << 20  # a child that keeps more after its task is replaced


@dataclass(eq=False)
class _Borrower:
    tenant: str
    rank: float


@dataclass(eq=False)
class _IdleChild:
    child: ChildProcess
    tenant: str = ""  # whose task it ran last
    since: float = 0


class ChildPool:
    """Lends each child to one task at a time."""

    def __init__(self, limit: int, scratch: Path) -> None:
        self.limit = limit
        self._children = [ChildProcess(scratch) for _ in range(limit)]
        self._idle = [_IdleChild(child) for child in self._children]
        self._waiting: list[_Borrower] = []
        self._busy = Counter[str]()  # children, by tenant
        self._last_turn: dict[str, float] = {}
        self._changed = threading.Condition()

    @property
    def is_cold(self) -> bool:
        """Whether no process is running or wanted."""
        return len(self._idle) == self.limit and not any(child.is_started for child in self._children)

    @contextmanager
    def borrow(self, tenant: str = "", rank: float = 0) -> Iterator[ChildProcess]:
        """Wait for a child. Tenants take turns, and of one tenant's tasks the lowest `rank` goes first."""
        with self._changed:
            self._waiting.append(borrower := _Borrower(tenant, rank))
            self._changed.wait_for(lambda: self._idle and min(self._waiting, key=self._turn) is borrower)
            self._waiting.remove(borrower)
            # The one used last, so that the others can end. Its converter is warm only for the same tenant.
            idle = max(self._idle, key=lambda one: (one.child.is_started, one.tenant == tenant, one.since))
            self._idle.remove(idle)
            self._busy[tenant] += 1
            self._last_turn[tenant] = time.monotonic()
            self._changed.notify_all()
        try:
            yield idle.child
        finally:
            if idle.child.resident_bytes > MOST_RESIDENT_BYTES:
                idle.child.stop()
            with self._changed:
                self._busy[tenant] -= 1
                self._idle.append(_IdleChild(idle.child, tenant, time.monotonic()))
                self._changed.notify_all()

    def tend(self, interval: float, *, frozen_after: float, idle_after: float) -> None:
        """End the children that are frozen, dead or idle for too long. Call this every `interval` seconds."""
        for child in self._children:
            child.ping(interval, frozen_after)
        with self._changed:
            for idle in self._idle:
                if idle.child.has_died or time.monotonic() - idle.since > idle_after:
                    idle.child.stop()

    def _turn(self, borrower: _Borrower) -> tuple[float, ...]:
        return self._busy[borrower.tenant], self._last_turn.get(borrower.tenant, 0), borrower.rank
