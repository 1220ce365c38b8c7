"""Every change to a job, each in one transaction with the messages that it causes.

These tables are the truth and a message is only a prompt to look at them, so duplicates do no harm.
A change first locks the job's row. That makes the barrier fire once: only one task can be the last.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, Protocol, TypeVar

import msgspec
import sqlalchemy as sa

from pluto.findings import Problem
from pluto.service.database import insert, jobs, tasks, totals
from pluto.service.records import BUCKET, DELIVER, DELIVERING, NOTIFY, RUNNING, SCAN, JobRecord, Task, TaskKey
from pluto.service.routing import queue_of

RecordT = TypeVar("RecordT", JobRecord, Task)
ENDED, FAILURES = "ended", "failures"  # the metrics in `totals`


class Post(Protocol):
    """The sending side of the queues."""

    def send(self, connection: sa.Connection, job: JobRecord, task: Task, delay: float) -> None: ...

    def wake(self, queue: str) -> None: ...


class Ledger:
    def __init__(self, database: sa.Engine, post: Post) -> None:
        self.database, self.post = database, post

    def job(self, job_id: str) -> JobRecord | None:
        return next(iter(find_jobs(self.database, jobs.c.id == job_id)), None)

    def open_task(self, key: TaskKey) -> Task | None:
        """The task, if it is still to be done."""
        return next(iter(find_tasks(self.database, _is_open(key))), None)

    def is_unfinished(self, job_id: str) -> bool:
        return (job := self.job(job_id)) is not None and job.ended is None

    def accept(self, job: JobRecord, provided: sa.Update | None = None) -> bool:
        """Enter a job, unless it is known or `provided` finds no row. A refused one goes straight to delivery."""
        with self.database.begin() as connection:
            if provided is not None and not connection.execute(provided).rowcount:
                return False
            entry = insert(connection, jobs).values(msgspec.to_builtins(job)).on_conflict_do_nothing()
            if connection.execute(entry.returning(jobs.c.id)).first() is None:
                return False
            change = _Change(self.post, connection, job)
            change.add(SCAN if job.state == RUNNING else DELIVER)
        change.wake()
        return True

    def start(self, task: Task, edition: str = "") -> bool:
        """Note that the task runs, if it is still wanted and no other edition has begun it."""
        with self._changing(task.job, task.run) as change:
            same = tasks.c.edition.in_(("", edition))
            return bool(change and change.update_task(task, same, started=time.time(), edition=edition))

    def add_parts(self, job: JobRecord, stage: str, first: int, groups: Sequence[list[str]]) -> None:
        with self._changing(job.id, job.run) as change:
            if change and change.job.state == RUNNING:
                for number, parts in enumerate(groups, first):
                    change.add(stage, number, parts)

    def finish(self, task: Task, then: str | None, **values: object) -> None:
        """Close the task, and set `values` in its job. If no other is open, the stage `then` follows."""
        with self._changing(task.job, task.run) as change:
            if not change or not change.update_task(task, finished=time.time(), cause=None):
                return
            change.update_job(**values)
            if then and not change.any_task(tasks.c.finished.is_(None)):
                if then == DELIVER:
                    change.update_job(state=DELIVERING)
                change.add(then)

    def put_off(self, task: Task, cause: str, delay: float, *, counts: bool) -> None:
        """Try the task again later, in `task.queue`. If it `counts`, it has used up one attempt."""
        with self._changing(task.job, task.run) as change:
            again = msgspec.structs.replace(task, posted=task.posted + 1)
            values = {"posted": again.posted, "failures": task.failures + counts, "cause": cause}
            latest = tasks.c.posted == task.posted
            if change and change.update_task(task, latest, started=None, queue=task.queue, **values):
                change.count(FAILURES, task.stage, cause)
                self.post.send(change.connection, change.job, again, delay)

    def give_up(self, task: Task, cause: str) -> None:
        """Close a task whose job does not depend on it."""
        with self._changing(task.job, task.run) as change:
            if change and change.update_task(task, finished=time.time(), cause=cause):
                change.count(FAILURES, task.stage, cause)

    def fail(self, task: Task, problem: Problem, **known: object) -> None:
        """End the job because of this task, unless a duplicate of it has succeeded."""
        with self._changing(task.job, task.run) as change:
            if change and change.update_task(task, finished=time.time(), cause=problem.code):
                change.count(FAILURES, task.stage, problem.code)
                change.stop(problem, **known)

    def start_over(self, task: Task, cause: str) -> bool:
        """Give up the run because of this task, if it is open, and begin the next one from the source."""
        with self._changing(task.job, task.run) as change:
            if not change or not change.update_task(task, cause=cause):
                return False
            change.count(FAILURES, task.stage, cause)
            change.next_run()
            return True

    def divert(self, job: JobRecord) -> bool:
        """Deliver to the bucket what was meant for a folder."""
        with self._changing(job.id, job.run) as change:
            if not change or change.job.state != DELIVERING or change.job.order.outbox == BUCKET:
                return False
            # A number of its own, so that a late delivery to the folder cannot close it.
            change.connection.execute(tasks.delete().where(tasks.c.job == job.id, tasks.c.stage == DELIVER))
            change.update_job(order=msgspec.structs.replace(change.job.order, outbox=BUCKET), parcel=None)
            if change.job.summary and change.job.summary["status"] in ("done", "degraded"):
                change.update_job(summary=None)  # it came with the parcel, and would pass for a stop
            change.add(DELIVER, 1)
            return True

    def stop(self, job: JobRecord, problem: Problem, last_stage: str) -> bool:
        """End a running job from outside. Not while its last stage runs, which may be publishing."""
        with self._changing(job.id, job.run) as change:
            if not change or change.job.state != RUNNING:
                return False
            if change.any_task(tasks.c.stage == last_stage, tasks.c.started.is_not(None)):
                return False
            change.stop(problem)
            return True

    def choose_parcel(self, job: JobRecord, parcel: str, summary: dict[str, Any]) -> JobRecord | None:
        """Record an assembled result as the one to deliver, unless another attempt was first."""
        with self._changing(job.id, job.run) as change:
            if not change or change.job.order.outbox != job.order.outbox:
                return None
            if change.job.parcel is None:
                change.update_job(parcel=parcel, summary=summary)
            return change.job

    def delivered(self, task: Task, summary: dict[str, Any], *, has_source: bool, notify: bool) -> None:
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
        with self.database.begin() as connection:
            connection.execute(jobs.delete().where(jobs.c.id == job.id))
            connection.execute(tasks.delete().where(tasks.c.job == job.id))

    @contextmanager
    def _changing(self, job_id: str, run: int) -> Iterator["_Change | None"]:
        """The job, locked. None if it is gone, or if a later run has begun."""
        with self.database.begin() as connection:
            lock = jobs.update().where(jobs.c.id == job_id, jobs.c.run == run).values(run=run)
            row = connection.execute(lock.returning(jobs)).mappings().first()
            change = _Change(self.post, connection, _record(row, JobRecord)) if row else None
            yield change
        if change:
            change.wake()


class _Change:
    """One transaction on one job."""

    def __init__(self, post: Post, connection: sa.Connection, job: JobRecord) -> None:
        self.post, self.connection, self.job = post, connection, job
        self.queues: set[str] = set()

    def add(self, stage: str, number: int = 0, parts: Sequence[str] = ()) -> None:
        job = self.job
        task = Task(job.id, job.run, stage, number, list(parts), queue_of(job, stage, number), time.time())
        entry = insert(self.connection, tasks).on_conflict_do_nothing().returning(tasks.c.job)
        if self.connection.execute(entry, msgspec.to_builtins(task)).first():
            self.post.send(self.connection, job, task, 0)
            self.queues.add(task.queue)

    def update_job(self, **values: object) -> None:
        if values:
            self.connection.execute(
                jobs.update().where(jobs.c.id == self.job.id).values(msgspec.to_builtins(values))
            )
            self.job = msgspec.structs.replace(self.job, **values)

    def update_task(self, task: Task, *conditions: sa.ColumnElement[bool], **values: object) -> bool:
        update = tasks.update().where(_is_open(task.key), *conditions).values(values)
        return self.connection.execute(update).rowcount > 0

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
        entry = insert(self.connection, totals).values(total=1, **key)
        self.connection.execute(
            entry.on_conflict_do_update(index_elements=list(key), set_={"total": totals.c.total + 1})
        )

    def wake(self) -> None:
        for queue in self.queues:
            self.post.wake(queue)


def find_jobs(
    database: sa.Engine, *conditions: sa.ColumnElement[bool], limit: int | None = None
) -> list[JobRecord]:
    """Newest first."""
    query = jobs.select().where(*conditions).order_by(jobs.c.accepted.desc()).limit(limit)
    with database.connect() as connection:
        return [_record(row, JobRecord) for row in connection.execute(query).mappings()]


def find_tasks(database: sa.Engine, *conditions: sa.ColumnElement[bool]) -> list[Task]:
    with database.connect() as connection:
        rows = connection.execute(tasks.select().where(*conditions)).mappings()
        return [_record(row, Task) for row in rows]


def _record(row: sa.RowMapping, kind: type[RecordT]) -> RecordT:
    # A column's name is of a subclass of str, which msgspec does not take.
    return msgspec.convert({str(name): value for name, value in row.items()}, kind)


def _is_open(key: TaskKey) -> sa.ColumnElement[bool]:
    same = (tasks.c[name] == value for name, value in key._asdict().items())
    return sa.and_(*same, tasks.c.finished.is_(None))
