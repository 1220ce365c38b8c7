"""Answers a stray: a file that a tenant has put where no inbox is. The answer says where it belongs.

The file is left alone, because it may be no job at all. The answer is a refused job whose id is made from the
file's name, size and time, so each picker can enter it, and it is entered once.
"""

import time
from collections.abc import Mapping

import msgspec
from xxhash import xxh32_hexdigest

from pluto.findings import Refusal
from pluto.service.inbox.inboxes import Inbox
from pluto.service.inbox.new_job import new_job
from pluto.service.inbox.retries import RetriedWork
from pluto.service.inbox.uploads import Stray, decoded_name
from pluto.service.ledger.changes import Ledger
from pluto.service.ledger.records import DELIVERING, new_job_id
from pluto.service.logs import log
from pluto.service.pipelines.served import ServedPipeline
from pluto.service.tenants.tenant import Tenant

MOST_ANSWERS = 100  # to one tenant at a time; the other strays get theirs when these are moved


class StrayWatcher:
    """Call `round` again and again. A stray is answered when two rounds find it unchanged."""

    def __init__(self, inbox: Inbox, pipelines: Mapping[str, ServedPipeline], ledger: Ledger) -> None:
        self.inbox, self.pipelines, self.ledger = inbox, pipelines, ledger
        self._work = RetriedWork()
        self._answered: dict[str, dict[Stray, bool]] = {}  # by tenant, the strays of the last round

    def round(self) -> None:
        for tenant in self.inbox.tenants():
            self._work.run(tenant.name, tenant, self._look)

    def _look(self, tenant: Tenant) -> None:
        earlier, found = self._answered.get(tenant.name, {}), sorted(self.inbox.strays(tenant))
        now = self._answered[tenant.name] = {one: earlier.get(one, False) for one in found[:MOST_ANSWERS]}
        for stray in now:
            if earlier.get(stray) is False:
                self._answer(tenant, stray)
                now[stray] = True

    def _answer(self, tenant: Tenant, stray: Stray) -> None:
        name, kind = decoded_name(stray.path), self._likely_pipeline(stray)
        job_id = new_job_id(stray.modified, xxh32_hexdigest(ascii((tenant.name, stray)).encode()))
        job = new_job(job_id, tenant, kind, name, time.time(), self.inbox.prepare_outbox(tenant, job_id))
        summary = job.summary_of(Refusal("upload_misplaced", file=name, inbox=f"in/{kind}/"))
        if self.ledger.accept(
            msgspec.structs.replace(job, state=DELIVERING, has_source=False, summary=summary)
        ):
            log.info("stray_answered", job=job.id, tenant=tenant.name)

    def _likely_pipeline(self, stray: Stray) -> str:
        """The pipeline that a misspelt inbox is named like, or else the first that takes such files."""
        steps = [step.removesuffix("s") for step in stray.path.lower().split("/")]
        if named := [kind for kind in self.pipelines if kind.removesuffix("s") in steps]:
            return named[0]
        names = [str(entry.path).lower() for entry in stray.files]
        takers = (
            kind for kind, one in self.pipelines.items() if any(name.endswith(one.endings) for name in names)
        )
        return next(takers, "documents" if "documents" in self.pipelines else next(iter(self.pipelines)))
