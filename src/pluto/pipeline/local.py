"""Runs a pipeline on this machine, with the parts spread over a pool of processes."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import Future, ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from itertools import chain, islice
from typing import Any

from pluto.findings import Fault
from pluto.pipeline.stage import Each, Job, Once, Pipeline
from pluto.pipeline.workers import process_pool

Progress = Callable[[str, int, int], None]  # stage, parts done, parts known
RARELY = 200_000  # new objects between two searches for cycles


def run_locally(pipeline: Pipeline, job: Job[Any, Any], progress: Progress | None = None) -> None:
    """Run every stage. The first exception of any part ends the job."""
    pool = _Pool(job, progress or (lambda *_: None))
    parts: Iterable[str] = ()
    usual = gc.get_threshold()
    collect_rarely()
    try:
        for stage in pipeline.stages:
            if isinstance(stage, Once):
                list(parts)  # a once-stage straight before this one must have finished
                parts = stage.run(job)
            else:
                pool.run(stage, parts)
                parts = ()
        list(parts)
    except BrokenProcessPool:
        raise Fault("worker_died") from None
    finally:
        pool.close()
        if usual[0] != RARELY:  # else another thread's job set it, and will put it back
            gc.set_threshold(*usual)


def collect_rarely() -> None:
    """A block is many small objects without cycles, and looking for cycles among them costs a tenth of its time."""
    gc.set_threshold(RARELY)


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Pool:
    """Starts its processes at the first stage with several parts; until then parts run in this one."""

    def __init__(self, job: Job[Any, Any], progress: Progress) -> None:
        self.job, self.progress = job, progress
        self.workers = job.ticket.workers or usable_cores()
        self.executor: ProcessPoolExecutor | None = None

    def run(self, stage: Each, parts: Iterable[str]) -> None:
        rest = iter(parts)
        first = list(islice(rest, 2))
        if self.executor is None and self.workers > 1 and len(first) > 1:
            self.executor = process_pool(self.workers, _follow_parent)
        if self.executor is None:
            names = [*first, *rest]
            for done, part in enumerate(names, 1):
                stage.run(self.job, part)
                self.progress(stage.name, done, len(names))
            return
        futures: list[Future[None]] = []
        for part in chain(first, rest):
            futures.append(self.executor.submit(stage.run, self.job, part))
            self.progress(stage.name, 0, len(futures))
        for done, future in enumerate(as_completed(futures), 1):
            future.result()
            self.progress(stage.name, done, len(futures))

    def close(self) -> None:
        if self.executor:
            self.executor.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    collect_rarely()

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
