"""Handles one message: runs its task, and decides what a failure means."""

import re
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass

import sqlalchemy as sa

from pluto.findings import Fault, Problem, as_problem
from pluto.service.calls import run_stage, scan_inputs
from pluto.service.children import Children, Unwanted
from pluto.service.delivery import Delivery
from pluto.service.edition import edition
from pluto.service.home import Home
from pluto.service.kinds import Kind
from pluto.service.ledger import Ledger
from pluto.service.logs import bound, described, log
from pluto.service.records import DELIVER, NOTIFY, SCAN, JobRecord, Task, TaskKey

# No fault of the job, so they use up no attempt. Only the deadline ends the wait.
OUTAGES = (
    *("disk_full", "scanner_down", "feed_database_failed", "feed_database_newer"),
    *("storage_down", "storage_denied", "converters_down"),
)
# Another attempt would hold a process for as long again, or end in the same way.
FINAL = ("timed_out", "task_timed_out", "converter_unrouted")
# How the codes begin that only the operator can act on. Such a job is never refused, so it keeps its source.
FOR_OPERATORS = (
    *("internal_error", "system_error", "out_of_memory", "input_unreadable"),
    *("sandbox_failed", "feed_database_", "rules_", "setting_"),
)


@dataclass(frozen=True)
class Worker:
    home: Home
    kinds: Mapping[str, Kind]
    ledger: Ledger
    delivery: Delivery
    children: Mapping[str, Children]  # by queue
    was_silent_since: Callable[[float], bool]

    def handle(self, key: TaskKey) -> None:
        task, job = self.ledger.open_task(key), self.ledger.job(key.job)
        if task is None or job is None:
            return
        with bound(job=job.id, tenant=job.tenant, pipeline=job.kind, stage=task.stage, task=task.number):
            try:
                if task.stage in (DELIVER, NOTIFY):
                    self._hand_over(job, task)
                else:
                    self._work(job, task)
            except Unwanted:
                log.info("task_dropped")

    def _hand_over(self, job: JobRecord, task: Task) -> None:
        """There is no other way to tell the tenant, so trouble here is waited out."""
        try:
            if self.ledger.start(task):
                (self.delivery.deliver if task.stage == DELIVER else self.delivery.notify)(job, task)
        except Exception as error:
            log.error("task_error", **described(error))
            self._wait_out(task, as_problem(error).code)

    def _work(self, job: JobRecord, task: Task) -> None:
        kind = self.kinds[job.kind]
        then = kind.load().barrier(task.stage)
        if task.stage == SCAN and not self.home.settings.clamd:
            self.ledger.finish(task, then)
            return
        began = time.monotonic()
        try:
            self._run_in_child(job, task, kind)
        except Problem as problem:
            if isinstance(problem, Fault) and self.was_silent_since(began):
                self._wait_out(task, "worker_silent")  # the time that ran out was not the task's
            else:
                self._failed(job, task, problem)
        else:
            self.ledger.finish(task, then, **({"scanned": True} if task.stage == SCAN else {}))

    def _run_in_child(self, job: JobRecord, task: Task, kind: Kind) -> None:
        call = (
            (scan_inputs, self.home, job) if task.stage == SCAN else (run_stage, self.home, kind, job, task)
        )
        parts_stage, named = kind.load().parts_stage(task.stage), 0
        with self.children[task.queue].borrow(job.tenant) as child:
            if not self.ledger.start(task, edition(kind, task.stage)):
                self._start_over(task, "other_edition")
                raise Unwanted
            started = time.monotonic()
            log.info("task_started")
            batches = child.call(
                *call,
                seconds=self.home.settings.task_seconds,
                wanted=lambda: self._is_wanted(task),
            )
            with closing(batches):
                for groups in batches:
                    if parts_stage:
                        self.ledger.add_parts(job, parts_stage, named, groups)
                        named += len(groups)
        log.info("task_done", seconds=round(time.monotonic() - started, 3))

    def _is_wanted(self, task: Task) -> bool:
        try:
            return self.ledger.open_task(task.key) is not None
        except sa.exc.OperationalError:
            return True  # the database may be back before the task is done

    def _failed(self, job: JobRecord, task: Task, problem: Problem) -> None:
        settings, code = self.home.settings, problem.code
        if code in OUTAGES:
            self._wait_out(task, code)
        elif isinstance(problem, Fault) and code not in FINAL and task.failures + 1 < settings.attempts:
            pause = settings.retry_seconds * 2**task.failures
            log.warning("task_put_off", code=code, seconds=pause)
            self.ledger.put_off(task, code, pause, counts=True)
        elif code == "work_format":  # no worker that tried it has the version that wrote the file
            self._start_over(task, code)
        else:
            known = self.kinds[job.kind].load().known(self.delivery.storage.work.store(job.run_prefix))
            log.warning("job_stopped", code=code)
            self.ledger.fail(task, _for_tenant(problem, task), **known)

    def _start_over(self, task: Task, code: str) -> None:
        if self.ledger.start_over(task, code):
            log.warning("job_started_over", code=code)

    def _wait_out(self, task: Task, code: str) -> None:
        pause = self.home.settings.outage_pause(task.posted)
        log.warning("task_put_off", code=code, seconds=pause)
        self.ledger.put_off(task, code, pause, counts=False)


def _for_tenant(problem: Problem, task: Task) -> Problem:
    """The problem without advice for someone at a terminal, and with files named as the tenant named them."""
    if problem.code.startswith(FOR_OPERATORS):
        return Fault("stage_failed", stage=task.stage, cause=problem.code)
    stored = re.compile(
        rf"/\S*/{task.job}/files/(\.[0-9a-f]{{32}}/)?"
    )  # a copy lies in a folder for its version
    return type(problem)(problem.code, **{key: stored.sub("", text) for key, text in problem.values.items()})
