"""Which queue a task waits in, and when its turn comes. This is where plans and fairness take effect."""

import time
import zlib
from collections.abc import Iterable, Iterator
from itertools import count, islice

from pluto.service.records import BUCKET, DELIVER, NOTIFY, JobRecord, Task

PICKER, DELIVERY = "picker", "delivery"
QUICK_BYTES = 256 << 10  # about 2,000 rows of CSV, or 5,000 in a workbook
QUICK_TASKS = 8  # a stage; a small file can unpack into much work
MOST_PARTS = 4
TURN_EPOCH = 1_700_000_000  # keeps a turn within the engine's 31 bits


def quick_queue(kind: str) -> str:
    """Small jobs have a queue and a process of their own, so they never wait behind a large one."""
    return f"{kind}-quick"


def delivery_queue(outbox: str) -> str:
    """Any host can deliver to the bucket, but only some have a tenant's folder."""
    return DELIVERY if outbox in ("", BUCKET) else f"{DELIVERY}-{outbox}"


def queue_of(job: JobRecord, stage: str, number: int) -> str:
    if stage in (DELIVER, NOTIFY):
        return delivery_queue(job.order.outbox) if stage == DELIVER else DELIVERY
    return quick_queue(job.kind) if job.order.size <= QUICK_BYTES and number < QUICK_TASKS else job.kind


def lane_of(job: JobRecord, task: Task) -> str:
    """A queue runs one task of a lane at a time, and the plan says how many lanes a tenant has."""
    if task.stage == NOTIFY:
        return f"{job.tenant}:{NOTIFY}"
    first = zlib.crc32(f"{job.id}{task.stage}".encode())
    return f"{job.tenant}:{(first + task.number) % job.order.plan['parallel_blocks']}"


def turn_of(task: Task) -> int:
    """Task n counts as arriving n seconds late, so a short job passes a long one, but cannot starve it."""
    return max(1, int(time.time()) - TURN_EPOCH + task.number)


def in_tasks(parts: Iterable[str]) -> Iterator[list[str]]:
    """The first parts go singly, to spread at once. Later ones share a task, and so the engine's cost."""
    stream = iter(parts)
    for number in count():
        if not (some := list(islice(stream, min(MOST_PARTS, 1 + number // QUICK_TASKS)))):
            return
        yield some
