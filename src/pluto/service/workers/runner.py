"""Handles one message: runs its task, and decides what a failure means."""

import re
import time
from collections.abc import Callable, Mapping
from contextlib import closing
from dataclasses import dataclass

import sqlalchemy as sa

from pluto.findings import Fault, Problem, as_problem
from pluto.service.home import Home
from pluto.service.ledger.changes import Ledger
from pluto.service.ledger.records import DELIVER, NOTIFY, SCAN, JobRecord, TaskKey, TaskRecord
from pluto.service.logs import error_fields, log, log_context
from pluto.service.outbox.delivery import Delivery
from pluto.service.pipelines.served import ServedPipeline
from pluto.service.workers.child_calls import run_stage, scan_inputs
from pluto.service.workers.pool import ChildPool, TaskDropped
from pluto.service.workers.worker_version import worker_version

# Codes that are no fault of the job, and so use up no attempt. Only the deadline ends the wait.
OUTAGES = (
    *("disk_full", "scanner_down", "feed_database_failed", "feed_database_newer"),
    *("storage_down", "storage_denied", "converters_down"),
)
# Codes that get no second attempt: it would take as long again, or end in the same way.
FINAL = ("timed_out", "task_timed_out", "converter_unrouted")
# Prefixes of the codes that only the operator can act on. Such a job counts as failed, so it keeps its source.
FOR_OPERATORS = (
    *("internal_error", "system_error", "out_of_memory", "input_unreadable"),
    *("sandbox_failed", "feed_database_", "rules_", "setting_"),
)


@dataclass(frozen=True)
class TaskRunner:
    home: Home
    pipelines: Mapping[str, ServedPipeline]
    ledger: Ledger
    delivery: Delivery
    children: Mapping[str, ChildPool]  # by queue
    was_silent_since: Callable[[float], bool]

    def handle(self, key: TaskKey) -> None:
        task, job = self.ledger.open_task(key), self.ledger.job(key.job)
        if task is None or job is None:
            return
        with log_context(
            job=job.id, tenant=job.tenant, pipeline=job.kind, stage=task.stage, task=task.number
        ):
            try:
                if task.stage in (DELIVER, NOTIFY):
                    self._deliver_or_notify(job, task)
                else:
                    self._work(job, task)
            except TaskDropped:
                log.info("task_dropped")

    def _deliver_or_notify(self, job: JobRecord, task: TaskRecord) -> None:
        """Run one of a job's last two tasks. An error is waited out: the tenant could not be told of it."""
        try:
            if self.ledger.start(task):
                (self.delivery.deliver if task.stage == DELIVER else self.delivery.notify)(job, task)
        except Exception as error:
            log.error("task_error", **error_fields(error))
            self._wait_out(task, as_problem(error).code)

    def _work(self, job: JobRecord, task: TaskRecord) -> None:
        pipeline = self.pipelines[job.kind]
        then = pipeline.load().next_once_stage(task.stage)
        if task.stage == SCAN and not self.home.settings.clamd:
            self.ledger.finish(task, then)
            return
        began = time.monotonic()
        try:
            self._run_in_child(job, task, pipeline)
        except Problem as problem:
            if isinstance(problem, Fault) and self.was_silent_since(began):
                self._wait_out(
                    task, "worker_silent"
                )  # this server was frozen or cut off: not the task's fault
            else:
                self._failed(job, task, problem)
        else:
            self.ledger.finish(task, then, **({"scanned": True} if task.stage == SCAN else {}))

    def _run_in_child(self, job: JobRecord, task: TaskRecord, pipeline: ServedPipeline) -> None:
        call = (
            (scan_inputs, self.home, job)
            if task.stage == SCAN
            else (run_stage, self.home, pipeline, job, task)
        )
        parts_stage, named = pipeline.load().parts_stage(task.stage), 0
        with self.children[task.queue].borrow(job.tenant) as child:
            if not self.ledger.start(task, worker_version(pipeline, task.stage)):
                self._start_over(task, "other_edition")
                raise TaskDropped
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

    def _is_wanted(self, task: TaskRecord) -> bool:
        try:
            return self.ledger.open_task(task.key) is not None
        except sa.exc.OperationalError:
            return True  # the database may be back before the task is done

    def _failed(self, job: JobRecord, task: TaskRecord, problem: Problem) -> None:
        """Wait, try again, start over or end the job, as the problem requires."""
        settings, code = self.home.settings, problem.code
        if code in OUTAGES:
            self._wait_out(task, code)
        elif isinstance(problem, Fault) and code not in FINAL and task.failures + 1 < settings.attempts:
            pause = settings.retry_seconds * 2**task.failures
            log.warning("task_put_off", code=code, seconds=pause)
            self.ledger.postpone(task, code, pause, counts=True)
        elif code == "work_format":  # a work file is damaged
            self._start_over(task, code)
        else:
            known = (
                self.pipelines[job.kind]
                .load()
                .summary_so_far(self.delivery.storage.work.store(job.run_prefix))
            )
            log.warning("job_stopped", code=code)
            self.ledger.fail(task, _for_tenant(problem, task), **known)

    def _start_over(self, task: TaskRecord, code: str) -> None:
        if self.ledger.start_over(task, code):
            log.warning("job_started_over", code=code)

    def _wait_out(self, task: TaskRecord, code: str) -> None:
        """Try the task again later, without using up an attempt."""
        pause = self.home.settings.outage_pause(task.posted)
        log.warning("task_put_off", code=code, seconds=pause)
        self.ledger.postpone(task, code, pause, counts=False)


def _for_tenant(problem: Problem, task: TaskRecord) -> Problem:
    """The problem without advice for someone at a terminal, and with files named as the tenant named them."""
    if problem.code.startswith(FOR_OPERATORS):
        return Fault("stage_failed", stage=task.stage, cause=problem.code)
    # The hidden folder is that of a local copy of a file in a bucket.
    stored = re.compile(rf"/\S*/{task.job}/files/(\.[0-9a-f]{{32}}/)?")
    return type(problem)(problem.code, **{key: stored.sub("", text) for key, text in problem.values.items()})
