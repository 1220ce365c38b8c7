"""Every change to a job, each in one transaction with the messages that it causes.

The tables say what is to be done. A message only prompts a look at them, so a duplicate does no harm.
A change first locks the job's row. So only one task can find itself the last, and the next stage starts once.

A message costs more than a small job's task does. So the tasks that follow one in a quick queue get none: they
are carried, and whoever handles a message of that job and queue runs them too. So is the delivery to a folder, if
that server delivers.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol

import msgspec
import sqlalchemy as sa

from pluto.findings import Problem
from pluto.service.ledger import statements
from pluto.service.ledger.queries import as_record, find_one
from pluto.service.ledger.records import (
    BUCKET,
    CARRIED,
    DELIVER,
    DELIVERING,
    NOTIFY,
    RUNNING,
    SCAN,
    JobRecord,
    TaskKey,
    TaskRecord,
)
from pluto.service.ledger.routing import is_quick, queue_of
from pluto.service.ledger.statements import key_parameters
from pluto.service.ledger.tables import jobs, tasks

ENDED, FAILURES = "ended", "failures"  # the metrics in `totals`


class MessageSender(Protocol):
    """The sending side of the queues."""

    def send(self, connection: sa.Connection, job: JobRecord, task: TaskRecord, delay: float) -> None: ...

    def wake(self, queue: str) -> None: ...

    def receives(self, queue: str) -> bool:
        """Whether this process takes the queue's messages."""


class Ledger:
    """Reads and changes jobs and tasks. A change does nothing if its task is closed or its run is over."""

    def __init__(self, database: sa.Engine, sender: MessageSender) -> None:
        self.database, self.sender = database, sender

    def job(self, job_id: str) -> JobRecord | None:
        return find_one(self.database, JobRecord, statements.JOB, {"the_job": job_id})

    def open_task(self, key: TaskKey) -> TaskRecord | None:
        """The task, if it is still to be done."""
        return find_one(self.database, TaskRecord, statements.OPEN_TASK, key_parameters(key))

    def next_carried(self, key: TaskKey) -> tuple[JobRecord, TaskRecord] | None:
        """The earliest carried task that is open in this task's run, with the job as it now is."""
        task = find_one(self.database, TaskRecord, statements.NEXT_CARRIED_TASK, key_parameters(key))
        job = task and self.job(key.job)
        if job and task and (task.stage != DELIVER or self.sender.receives(task.queue)):
            return job, task
        return None  # a delivery that this server cannot make gets a message from the watchdog

    def is_unfinished(self, job_id: str) -> bool:
        return (job := self.job(job_id)) is not None and job.ended is None

    def accept(self, job: JobRecord, provided: sa.Update | None = None) -> bool:
        """Enter a new job, and queue its first task. A refused job goes straight to delivery.

        False if the job is there already, or if the statement `provided` changes no row.
        """
        with self.database.begin() as connection:
            if provided is not None and not connection.execute(provided).rowcount:
                return False
            entry = statements.insert_new(connection.dialect.name, jobs)
            if connection.execute(entry, msgspec.to_builtins(job)).first() is None:
                return False
            change = _JobChange(self.sender, connection, job)
            change.add(SCAN if job.state == RUNNING else DELIVER)
        change.wake()
        return True

    def start(self, task: TaskRecord, version: str = "") -> bool:
        """Note that the task runs, unless it is closed or this `worker_version` may not run it."""
        with self._changing(task.job, task.run) as change:
            if not change or (version and not change.programs() <= {"", version.partition(" ")[0]}):
                return False
            values = {"started": time.time(), "edition": version, "the_version": version}
            return change.update_task(task, statements.START_TASK, **values)

    def add_parts(self, task: TaskRecord, stage: str, first: int, groups: Sequence[list[str]]) -> None:
        """Queue a task for each group of parts that `task` has named, numbered from `first`."""
        with self._changing(task.job, task.run) as change:
            if change and change.job.state == RUNNING:
                for number, parts in enumerate(groups, first):
                    change.add(stage, number, parts, after=task)

    def finish(self, task: TaskRecord, then: str | None, **values: object) -> None:
        """Close the task, and set `values` in its job. If no other is open, the stage `then` follows."""
        with self._changing(task.job, task.run) as change:
            if not change or not change.update_task(task, finished=time.time(), cause=None):
                return
            change.update_job(**values)
            if then and not change.has_open_task():
                if then == DELIVER:
                    change.update_job(state=DELIVERING)
                change.add(then, after=task)

    def postpone(self, task: TaskRecord, cause: str, delay: float, *, counts: bool) -> None:
        """Try the task again later, in `task.queue`. If it `counts`, it has used up one attempt."""
        with self._changing(task.job, task.run) as change:
            again = msgspec.structs.replace(task, posted=task.posted + 1)
            values = {"posted": again.posted, "failures": task.failures + counts, "cause": cause}
            latest = statements.UPDATE_TASK.where(tasks.c.posted == task.posted)
            if change and change.update_task(task, latest, started=None, queue=task.queue, **values):
                change.count(FAILURES, task.stage, cause)
                self.sender.send(change.connection, change.job, again, delay)

    def give_up(self, task: TaskRecord, cause: str) -> None:
        """Close a task that the job can do without, such as its webhook."""
        with self._changing(task.job, task.run) as change:
            if change and change.update_task(task, finished=time.time(), cause=cause):
                change.count(FAILURES, task.stage, cause)

    def fail(self, task: TaskRecord, problem: Problem, **known: object) -> None:
        """End the job because of this task, unless a duplicate of it has succeeded."""
        with self._changing(task.job, task.run) as change:
            if change and change.update_task(task, finished=time.time(), cause=problem.code):
                change.count(FAILURES, task.stage, problem.code)
                change.stop(problem, **known)

    def start_over(self, task: TaskRecord, cause: str) -> bool:
        """Drop the task's run, and begin the next one from the source. False if the task is closed."""
        with self._changing(task.job, task.run) as change:
            if not change or not change.update_task(task, cause=cause):
                return False
            change.count(FAILURES, task.stage, cause)
            change.next_run()
            return True

    def redirect_to_bucket(self, job: JobRecord) -> bool:
        """Deliver to the bucket a result that was meant for a folder."""
        with self._changing(job.id, job.run) as change:
            if not change or change.job.state != DELIVERING or change.job.order.outbox == BUCKET:
                return False
            # The new task has another number, so that a late delivery to the folder cannot close it.
            change.connection.execute(tasks.delete().where(tasks.c.job == job.id, tasks.c.stage == DELIVER))
            change.update_job(order=msgspec.structs.replace(change.job.order, outbox=BUCKET), parcel=None)
            if change.job.summary and change.job.summary["status"] in ("done", "degraded"):
                change.update_job(summary=None)  # or delivery would take the job for one that was stopped
            change.add(DELIVER, 1)
            return True

    def stop(self, job: JobRecord, problem: Problem, last_stage: str) -> bool:
        """End a running job from outside. False once its last stage has begun, which may be publishing."""
        with self._changing(job.id, job.run) as change:
            if not change or change.job.state != RUNNING:
                return False
            if change.any_task(tasks.c.stage == last_stage, tasks.c.started.is_not(None)):
                return False
            change.stop(problem)
            return True

    def choose_parcel(self, job: JobRecord, parcel: str, summary: dict[str, Any]) -> JobRecord | None:
        """Choose this parcel for delivery, unless another was chosen first. Returns the job as it then is."""
        with self._changing(job.id, job.run) as change:
            if not change or change.job.order.outbox != job.order.outbox:
                return None
            if change.job.parcel is None:
                change.update_job(parcel=parcel, summary=summary)
            return change.job

    def delivered(self, task: TaskRecord, summary: dict[str, Any], *, has_source: bool, notify: bool) -> None:
        """End the job, and queue its webhook if `notify`."""
        with self._changing(task.job, task.run) as change:
            if change and change.update_task(task, finished=time.time(), cause=None):
                change.update_job(state=summary["status"], ended=time.time(), has_source=has_source)
                change.count(ENDED, summary["status"], summary.get("code", ""))
                if notify:
                    change.add(NOTIFY)

    def retry(self, job: JobRecord, deadline: float) -> bool:
        """Start an ended job again from its source."""
        with self._changing(job.id, job.run) as change:
            if not change or change.job.ended is None or not change.job.has_source:
                return False
            change.update_job(deadline=deadline)
            change.next_run()
            return True

    def give_up_source(self, job: JobRecord) -> bool:
        """Rule out a retry of an ended job, so that its files can be deleted."""
        with self._changing(job.id, job.run) as change:
            if change:
                change.update_job(has_source=False)
            return change is not None

    def forget(self, job: JobRecord) -> None:
        """Delete the job's rows."""
        with self.database.begin() as connection:
            connection.execute(jobs.delete().where(jobs.c.id == job.id))
            connection.execute(tasks.delete().where(tasks.c.job == job.id))

    @contextmanager
    def _changing(self, job_id: str, run: int) -> Iterator["_JobChange | None"]:
        """A transaction with the job's row locked. None if the job is gone, or if a later run has begun."""
        with self.database.begin() as connection:
            row = connection.execute(statements.LOCK_JOB, {"the_job": job_id, "the_run": run}).first()
            change = _JobChange(self.sender, connection, as_record(row, JobRecord)) if row else None
            yield change
        if change:
            change.wake()


class _JobChange:
    """One transaction on one job."""

    def __init__(self, sender: MessageSender, connection: sa.Connection, job: JobRecord) -> None:
        self.sender, self.connection, self.job = sender, connection, job
        self.queues: set[str] = set()

    def add(
        self, stage: str, number: int = 0, parts: Sequence[str] = (), after: TaskRecord | None = None
    ) -> None:
        job, queue = self.job, queue_of(self.job, stage, number)
        is_near = job.order.outbox != BUCKET and stage == DELIVER and self.sender.receives(queue)
        posted = CARRIED if after and is_quick(after.queue) and (after.queue == queue or is_near) else 1
        task = TaskRecord(job.id, job.run, stage, number, list(parts), queue, time.time(), posted)
        entry = statements.insert_new(self.connection.dialect.name, tasks)
        if self.connection.execute(entry, msgspec.to_builtins(task)).first() and posted != CARRIED:
            self.sender.send(self.connection, job, task, 0)
            self.queues.add(queue)

    def update_job(self, **values: object) -> None:
        if values:
            self.connection.execute(
                statements.UPDATE_JOB, {"the_job": self.job.id, **msgspec.to_builtins(values)}
            )
            self.job = msgspec.structs.replace(self.job, **values)

    def update_task(
        self, task: TaskRecord, update: sa.Update = statements.UPDATE_TASK, **values: object
    ) -> bool:
        return self.connection.execute(update, key_parameters(task.key) | values).rowcount > 0

    def has_open_task(self) -> bool:
        return self.connection.scalar(statements.ANY_OPEN_TASK, {"the_job": self.job.id}) is not None

    def programs(self) -> set[str]:
        """The versions of Pluto that have begun tasks of this run."""
        versions = self.connection.scalars(statements.WORKER_VERSIONS, {"the_job": self.job.id})
        return {version.partition(" ")[0] for version in versions}

    def any_task(self, *conditions: sa.ColumnElement[bool]) -> bool:
        query = sa.select(tasks.c.job).where(tasks.c.job == self.job.id, *conditions).limit(1)
        return self.connection.execute(query).first() is not None

    def next_run(self) -> None:
        self.connection.execute(tasks.delete().where(tasks.c.job == self.job.id))
        self.update_job(summary=None, parcel=None, ended=None, scanned=False)
        self.update_job(run=self.job.run + 1, state=RUNNING)
        self.add(SCAN)

    def stop(self, problem: Problem, **known: object) -> None:
        self.connection.execute(tasks.delete().where(tasks.c.job == self.job.id, tasks.c.finished.is_(None)))
        self.update_job(state=DELIVERING, summary=self.job.summary_of(problem, **known))
        self.add(DELIVER)

    def count(self, metric: str, place: str, cause: str) -> None:
        key = {"metric": metric, "kind": self.job.kind, "place": place, "cause": cause}
        self.connection.execute(statements.count_one(self.connection.dialect.name), key)

    def wake(self) -> None:
        for queue in self.queues:
            self.sender.wake(queue)
