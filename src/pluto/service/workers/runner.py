"""Handles one message: runs its task, and decides what a failure means."""

import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import cache

import sqlalchemy as sa

from pluto.findings import Fault, Problem, as_problem
from pluto.service.faults import for_tenant
from pluto.service.home import Home
from pluto.service.ledger.changes import Ledger
from pluto.service.ledger.records import DELIVER, NOTIFY, SCAN, JobRecord, TaskKey, TaskRecord
from pluto.service.ledger.routing import is_quick, queue_of, rank_of
from pluto.service.logs import error_fields, log, log_context
from pluto.service.outbox.delivery import Delivery
from pluto.service.pipelines.served import ServedPipeline
from pluto.service.workers.child_calls import run_stage, scan_inputs
from pluto.service.workers.child_process import ChildProcess, TaskDropped
from pluto.service.workers.pool import ChildPool
from pluto.service.workers.worker_version import worker_version

# Codes that are no fault of the job, and so use up no attempt. Only the deadline ends the wait.
OUTAGES = (
    *("disk_full", "scanner_down", "feed_database_failed", "feed_database_newer"),
    *("storage_down", "storage_denied", "converters_down", "worker_frozen"),
)
# Codes that get no second attempt: it would take as long again, or end in the same way.
FINAL = ("timed_out", "task_timed_out", "converter_unrouted")
# Codes after which the next attempt gets a new process: this one may be short of something, or half loaded.
SPOILING = ("out_of_memory", "system_error", "internal_error")


@dataclass(frozen=True)
class TaskRunner:
    home: Home
    pipelines: Mapping[str, ServedPipeline]
    ledger: Ledger
    delivery: Delivery
    children: Mapping[str, ChildPool]  # by queue
    was_silent_since: Callable[[float], bool]

    def handle(self, key: TaskKey) -> None:
        """Run the message's task. In a quick queue, run the job's following tasks too, in the same child."""
        if (job := self.ledger.job(key.job)) is None:
            return
        queue, rank = queue_of(job, key.stage, key.number), rank_of(job, key.number)
        with ExitStack() as borrowed, log_context(job=job.id, tenant=job.tenant, pipeline=job.kind):
            tenant = job.tenant
            child = cache(lambda: borrowed.enter_context(self.children[queue].borrow(tenant, rank)))
            if task := self.ledger.open_task(key):
                self._run(job, task, child)
            while is_quick(queue) and (carried := self.ledger.next_carried(key)):
                if carried[1].stage == DELIVER:
                    borrowed.close()
                self._run(*carried, child)

    def _run(self, job: JobRecord, task: TaskRecord, child: Callable[[], ChildProcess]) -> None:
        with log_context(stage=task.stage, task=task.number):
            try:
                if task.stage in (DELIVER, NOTIFY):
                    self._deliver_or_notify(job, task)
                else:
                    self._work(job, task, child)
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

    def _work(self, job: JobRecord, task: TaskRecord, child: Callable[[], ChildProcess]) -> None:
        loaded = self.pipelines[job.kind].load()
        if not loaded.has_stage(task.stage):  # another version queued it
            self._start_over(task, "other_edition")
            return
        then = loaded.next_once_stage(task.stage)
        if task.stage == SCAN and not self.home.settings.clamd:
            self.ledger.finish(task, then)
            return
        began = time.monotonic()
        try:
            self._run_in_child(job, task, child())
        except Problem as problem:
            if problem.code in SPOILING:
                child().stop()
            if isinstance(problem, Fault) and self.was_silent_since(began):
                self._wait_out(task, "worker_silent")  # this server was frozen or cut off
            else:
                self._failed(job, task, problem)
        else:
            self.ledger.finish(task, then, **({"scanned": True} if task.stage == SCAN else {}))

    def _run_in_child(self, job: JobRecord, task: TaskRecord, child: ChildProcess) -> None:
        pipeline = self.pipelines[job.kind]
        if not self.ledger.start(task, worker_version(pipeline, task.stage)):
            self._start_over(task, "other_edition")
            raise TaskDropped
        call = (
            (scan_inputs, self.home, job)
            if task.stage == SCAN
            else (run_stage, self.home, pipeline, job, task)
        )
        parts_stage, named, started = pipeline.load().parts_stage(task.stage), 0, time.monotonic()
        log.info("task_started")
        batches = child.call(
            *call, seconds=self.home.settings.task_seconds, wanted=lambda: self._is_wanted(task)
        )
        with closing(batches):
            for groups in batches:
                if parts_stage:
                    self.ledger.add_parts(task, parts_stage, named, groups)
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
            self.ledger.fail(task, for_tenant(problem, self.home.root, job.id, task.stage), **known)

    def _start_over(self, task: TaskRecord, code: str) -> None:
        if self.ledger.start_over(task, code):
            log.warning("job_started_over", code=code)

    def _wait_out(self, task: TaskRecord, code: str) -> None:
        """Try the task again later, without using up an attempt."""
        pause = self.home.settings.outage_pause(task.posted)
        log.warning("task_put_off", code=code, seconds=pause)
        self.ledger.postpone(task, code, pause, counts=False)
