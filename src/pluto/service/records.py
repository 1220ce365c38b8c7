"""A job and a task, as the database holds them."""

import os
import time
from typing import Any, NamedTuple

import msgspec

from pluto.findings import Lang, Problem
from pluto.results import Summary

# A job's states. When it has been delivered, its state is its summary's status.
RUNNING, DELIVERING = "running", "delivering"
UNFINISHED = (RUNNING, DELIVERING)
# The service's own stages, before and after a pipeline's.
SCAN, DELIVER, NOTIFY = "scan", "deliver", "notify"
BUCKET = "bucket"  # as a job's outbox


class Order(msgspec.Struct, frozen=True):
    """What was settled when the upload was taken. A worker needs to know nothing else of the tenant."""

    upload: str  # its name in the inbox
    lang: Lang
    plan: dict[str, int]
    file: str = ""  # the main input
    size: int = 0  # of the inputs in bytes, with artwork and fonts discounted
    ignored: list[str] = []  # unrelated files, which were cleared away
    outbox: str = ""  # `BUCKET`, or the `Home.folders_name` of the hosts that can deliver it


class JobRecord(msgspec.Struct, frozen=True):
    id: str
    tenant: str
    kind: str
    order: Order
    accepted: float
    deadline: float
    run: int = 1  # `pluto jobs retry` starts the next one
    state: str = RUNNING
    has_source: bool = True
    scanned: bool = False
    summary: dict[str, Any] | None = None
    parcel: str | None = None  # the assembled result that is the one to deliver
    ended: float | None = None

    @property
    def run_prefix(self) -> str:
        """Of this run's work and results."""
        return f"{self.id}/{self.run}"

    def summary_of(self, problem: Problem, **known: object) -> dict[str, Any]:
        return Summary.of_problem(self.kind, problem, self.order.lang, **known).model_dump()


class TaskKey(NamedTuple):
    """All that a message carries."""

    job: str
    run: int
    stage: str
    number: int


class Task(msgspec.Struct, frozen=True):
    """A once-stage, or a few parts of an each-stage."""

    job: str
    run: int
    stage: str
    number: int
    parts: list[str]
    queue: str
    queued: float
    posted: int = 1  # messages so far
    failures: int = 0
    cause: str | None = None  # why it was last put off
    started: float | None = None
    finished: float | None = None
    edition: str = ""  # of the program and data that began it

    @property
    def key(self) -> TaskKey:
        return TaskKey(self.job, self.run, self.stage, self.number)


def new_job_id(now: float) -> str:
    """Sorts by time (UTC), and is a safe name for a folder."""
    return time.strftime("%Y%m%d-%H%M%S-", time.gmtime(now)) + os.urandom(4).hex()
