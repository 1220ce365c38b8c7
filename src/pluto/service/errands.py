"""A picker's work for the tenants. Whatever fails is tried again in the next round, and is logged once a minute."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from pluto.service.logs import described, log
from pluto.service.tenants import Tenant

THREADS = 4  # so that copying a large upload holds up no small one


class Errands:
    def __init__(self) -> None:
        self._threads = ThreadPoolExecutor(THREADS)
        self._busy: dict[object, Future[None]] = {}
        self._complaints: dict[object, float] = {}

    def new_round(self) -> None:
        self._busy = {key: future for key, future in self._busy.items() if not future.done()}

    def wait(self) -> None:
        """Until all that the last round began is done."""
        for future in list(self._busy.values()):
            future.result()

    def start(self, key: object, tenant: Tenant, work: Callable[..., None], *arguments: object) -> None:
        """In a thread, unless an errand with this key was running when the round began."""
        if key not in self._busy:
            self._busy[key] = self._threads.submit(self.run, key, tenant, work, *arguments)

    def run(self, key: object, tenant: Tenant, work: Callable[..., None], *arguments: object) -> None:
        try:
            work(tenant, *arguments)
        except Exception as error:
            now = time.monotonic()
            self._complaints = {one: at for one, at in self._complaints.copy().items() if now - at < 60}
            if self._complaints.setdefault(key, now) == now:
                log.error("picker_error", tenant=tenant.name, **described(error))
