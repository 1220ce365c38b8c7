"""A job and a task, as the database holds them."""

import re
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
CARRIED = 0  # the `TaskRecord.posted` of a task that runs under the message of an earlier one
BUCKET = "bucket"  # the `JobOrder.outbox` of a job that came from the bucket
JOB_ID = re.compile(r"\d{8}-\d{6}-[0-9a-f]{8}")


class JobOrder(msgspec.Struct, frozen=True):
    """What was decided when the upload was taken. A worker needs to know nothing else of the tenant."""

    upload: str  # its name in the inbox
    lang: Lang
    plan: dict[str, int]
    file: str = ""  # the main input
    size: int = 0  # of the inputs in bytes, with artwork and fonts discounted
    ignored: list[str] = []  # unrelated files in the upload, which were deleted
    outbox: str = ""  # `BUCKET`, or the `Home.folders_name` of the hosts that can deliver it


class JobRecord(msgspec.Struct, frozen=True):
    """A row of the jobs table. Times are seconds since 1970."""

    id: str
    tenant: str
    kind: str  # its pipeline's name
    order: JobOrder
    accepted: float
    deadline: float
    run: int = 1  # counts up when the job is retried or starts over
    state: str = RUNNING
    has_source: bool = True
    scanned: bool = False
    summary: dict[str, Any] | None = None
    parcel: str | None = None  # the assembled result that was chosen for delivery
    ended: float | None = None

    @property
    def run_prefix(self) -> str:
        """Where this run's files lie in the work and results areas."""
        return f"{self.id}/{self.run}"

    def summary_of(self, problem: Problem, **known: object) -> dict[str, Any]:
        """The `summary.json` of this job if the problem stops it."""
        return Summary.of_problem(self.kind, problem, self.order.lang, **known).model_dump()


class TaskKey(NamedTuple):
    """Identifies a task. A queue's message carries nothing else."""

    job: str
    run: int
    stage: str
    number: int


class TaskRecord(msgspec.Struct, frozen=True):
    """A row of the tasks table: a stage that runs once, or a few parts of a stage that runs for each."""

    job: str
    run: int
    stage: str
    number: int
    parts: list[str]
    queue: str
    queued: float
    posted: int = 1  # how many messages have been sent for it
    failures: int = 0
    cause: str | None = None  # why it was last postponed
    started: float | None = None
    finished: float | None = None
    edition: str = ""  # the worker version that may run it; see `workers/worker_version.py`

    @property
    def key(self) -> TaskKey:
        return TaskKey(self.job, self.run, self.stage, self.number)


def new_job_id(now: float, digits: str) -> str:
    """An id that sorts by time (UTC) and is a safe name for a folder. Eight hex `digits` make it unique."""
    return time.strftime("%Y%m%d-%H%M%S-", time.gmtime(now)) + digits
