"""Chooses which converter host to ask next."""

import random
import time
from collections.abc import Iterator, Sequence

from pluto.documents.formats import FORMATS
from pluto.documents.remote.hosts import ConverterHost
from pluto.findings import Fault

BUSY = "converter_busy"
SHUN_SECONDS = 30
_shunned_until: dict[str, float] = {}  # by URL, in this process


class HostChoice:
    """The hosts to try for one task: each until it fails, and a busy one again until the time is up."""

    def __init__(self, hosts: Sequence[ConverterHost], type: str, wait_seconds: float) -> None:
        able = [host for host in hosts if host.takes(type)]
        if not able and not FORMATS[type].filters:
            able = list(hosts)  # PDFs and pictures need no program
        if not able:
            raise Fault("converter_unrouted", type=type)
        # At random, so that workers spread out, and in proportion to the slots.
        self._left = sorted(able, key=lambda host: random.expovariate(host.slots))
        self._type, self._wait_seconds = type, wait_seconds
        self._causes: dict[str, Fault] = {}

    def __iter__(self) -> Iterator[ConverterHost]:
        """The next host to ask. One that failed lately may be slow to fail again, so it comes last."""
        deadline = time.monotonic() + self._wait_seconds
        while self._left:
            trusted = [host for host in self._left if _shunned_until.get(host.url, 0) <= time.monotonic()]
            asked = trusted or list(self._left)
            yield from asked
            if any(host in self._left for host in asked):
                if time.monotonic() >= deadline:
                    return
                time.sleep(random.uniform(0.05, 0.3))

    def pass_over(self, host: ConverterHost, cause: Fault) -> None:
        self._causes[host.url] = cause
        if cause.code != BUSY:
            self._left.remove(host)
        if cause.code not in (BUSY, "converter_lacks_type"):
            _shunned_until[host.url] = time.monotonic() + SHUN_SECONDS

    def failure(self) -> Fault:
        causes = {
            f"causes_{lang}": " ".join(f"{url}: {cause.message(lang)}" for url, cause in self._causes.items())
            for lang in ("ja", "en")
        }
        return Fault("converters_down", type=self._type, **causes)
