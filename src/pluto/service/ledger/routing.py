"""Chooses a task's queue, lane and priority. This is where plans and fairness take effect."""

import time
import zlib
from collections.abc import Iterable, Iterator
from itertools import count, islice

from pluto.service.ledger.records import BUCKET, DELIVER, NOTIFY, SCAN, JobRecord, TaskRecord

PICKER, DELIVERY = "picker", "delivery"
QUICK_BYTES = 256 << 10  # about 2,000 rows of CSV, or 5,000 in a workbook
QUICK_TASKS = 8  # the most that one stage may put in the quick queue: a small file can unpack into much work
MOST_PARTS = 4  # in one task
PRIORITY_EPOCH = 1_700_000_000  # keeps a priority within DBOS's 31 bits


def quick_queue(kind: str) -> str:
    """The queue for small jobs. It has processes of its own, so they never wait behind a large one."""
    return f"{kind}-quick"


def is_quick(queue: str) -> bool:
    return queue.endswith(quick_queue(""))


def delivery_queue(outbox: str) -> str:
    """The queue for an outbox. Any host can deliver to the bucket, but only some have a tenant's folder."""
    return DELIVERY if outbox in ("", BUCKET) else f"{DELIVERY}-{outbox}"


def queue_of(job: JobRecord, stage: str, number: int) -> str:
    if stage in (DELIVER, NOTIFY):
        return delivery_queue(job.order.outbox) if stage == DELIVER else DELIVERY
    return quick_queue(job.kind) if job.order.size <= QUICK_BYTES and number < QUICK_TASKS else job.kind


def lane_of(job: JobRecord, task: TaskRecord) -> str:
    """The task's lane. A queue runs one task of a lane at a time, and a plan says how many a tenant has."""
    if task.stage == NOTIFY:
        return f"{job.tenant}:{NOTIFY}"
    if is_quick(task.queue):  # one lane, so that two messages never carry the same tasks at once
        lane = zlib.crc32(job.id.encode())
    else:
        lane = zlib.crc32(f"{job.id}{task.stage}".encode()) + task.number
    return f"{job.tenant}:{lane % job.order.plan['parallel_blocks']}"


def rank_of(job: JobRecord, number: int) -> float:
    """The time from which a stage's task of this number counts as waiting. The earliest runs first.

    The first few count from their job's acceptance, so the oldest job is finished first. After those, task n
    counts as arriving n seconds late, so a short job passes a long one, but cannot starve it.
    """
    return job.accepted if number < QUICK_TASKS else time.time() + number


def priority_of(job: JobRecord, task: TaskRecord) -> int:
    """The rank in whole seconds. Of the jobs of one second, those that have begun go first."""
    return max(1, int(rank_of(job, task.number)) - PRIORITY_EPOCH + (task.stage == SCAN))


def group_into_tasks(parts: Iterable[str]) -> Iterator[list[str]]:
    """Group a stage's parts into tasks.

    The first parts go singly, so that every worker gets one at once. Later ones share the cost of a task.
    """
    stream = iter(parts)
    for number in count():
        if not (some := list(islice(stream, min(MOST_PARTS, 1 + number // QUICK_TASKS)))):
            return
        yield some
