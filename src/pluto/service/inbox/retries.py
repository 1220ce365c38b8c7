"""Runs a picker's work so that no failure stops it. The next round tries again; the log says so once a minute."""

import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor

from pluto.service.logs import error_fields, log
from pluto.service.tenants.tenant import Tenant

THREADS = 4  # for each tenant, so that copying a large upload holds up no small one


class RetriedWork:
    """Calls `work(tenant, *arguments)`. `key` identifies the same piece of work from round to round."""

    def __init__(self) -> None:
        self._threads: dict[str, ThreadPoolExecutor] = {}  # by tenant, so that one's burst delays no other
        self._busy: dict[object, Future[None]] = {}
        self._logged_at: dict[object, float] = {}

    def new_round(self) -> None:
        self._busy = {key: future for key, future in self._busy.items() if not future.done()}
        while self._threads and not self._busy:
            self._threads.popitem()[1].shutdown(wait=False)

    def wait(self) -> None:
        """Wait until all that the last round began is done."""
        for future in list(self._busy.values()):
            future.result()

    def start(self, key: object, tenant: Tenant, work: Callable[..., None], *arguments: object) -> None:
        """Run the work in a thread, unless work with this key was still running when the round began."""
        if key not in self._busy:
            if tenant.name not in self._threads:
                self._threads[tenant.name] = ThreadPoolExecutor(THREADS)
            self._busy[key] = self._threads[tenant.name].submit(self.run, key, tenant, work, *arguments)

    def run(self, key: object, tenant: Tenant, work: Callable[..., None], *arguments: object) -> None:
        """Run the work here, and log its error."""
        try:
            work(tenant, *arguments)
        except Exception as error:
            now = time.monotonic()
            self._logged_at = {one: at for one, at in self._logged_at.copy().items() if now - at < 60}
            if self._logged_at.setdefault(key, now) == now:
                log.error("picker_error", tenant=tenant.name, **error_fields(error))
