"""`pluto serve`: starts the picker, the workers and the periodic chores that this process is asked to run."""

import os
import signal
import threading
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import ExitStack
from functools import partial
from typing import NoReturn

from pluto.findings import phrase
from pluto.pipeline.local import usable_cores
from pluto.service.admin.control import JobControl
from pluto.service.admin.metrics import Metrics
from pluto.service.home import Home
from pluto.service.inbox.folder import FolderInbox
from pluto.service.inbox.inboxes import Inbox
from pluto.service.inbox.picker import Picker
from pluto.service.ledger.database import checkpoint
from pluto.service.ledger.routing import DELIVERY, PICKER, delivery_queue, quick_queue
from pluto.service.ledger.servers import check_same_storage
from pluto.service.logs import error_fields, log, start_logging
from pluto.service.outbox.delivery import Delivery
from pluto.service.pipelines.builtin import PIPELINES, check_pipeline_settings
from pluto.service.pipelines.converters import check_converter_token
from pluto.service.pipelines.served import ServedPipeline
from pluto.service.storage.areas import sweep_copies
from pluto.service.workers.child_calls import warm_up
from pluto.service.workers.pool import ChildPool
from pluto.service.workers.runner import TaskRunner
from pluto.service.workers.watchdog import BEATS, Watchdog

DELIVERIES_AT_ONCE = 32  # they wait for disks and receivers, not for a core
WATCH_SECONDS = 1
CHECKPOINT_SECONDS = 10
COPIES_SECONDS = 5


def serve(
    home: Home, queues: Collection[str], pipelines: Mapping[str, ServedPipeline] = PIPELINES
) -> NoReturn:
    """Run until a signal comes, and then exit at once: another or a later server takes the tasks over."""
    stops = {signal.SIGINT, signal.SIGTERM}
    for stop in stops:
        signal.signal(stop, lambda *_: os._exit(0))
    signal.signal(
        signal.SIGIO, signal.SIG_IGN
    )  # sent if a writer opens a file while the picker holds a lease
    start_logging()
    check_pipeline_settings(home)
    if {"mail", "documents"} & set(queues):
        check_converter_token(home)
    settings, control = home.settings, JobControl(home, pipelines)
    if not settings.clamd:
        log.warning("no_virus_scanner", message=phrase("service.no_scanner", "en"))

    check_same_storage(home, control.database)
    deliveries = {DELIVERY, delivery_queue(home.folders_name)} if DELIVERY in queues else set()
    watchdog = Watchdog(home, control.ledger, control.engine, {*queues, *deliveries})
    children = _child_pools(home, [pipeline for pipeline in pipelines.values() if pipeline.name in queues])
    # Taking more tasks than there are children hides the time between one task and the next.
    admitted = {queue: 2 * pool.count + 1 for queue, pool in children.items()}
    admitted |= dict.fromkeys(deliveries, DELIVERIES_AT_ONCE)

    delivery = Delivery(home, control.ledger, control.storage, pipelines, control.tenant_table)
    _every(settings.dead_after_seconds / BEATS, watchdog.beat)
    runner = TaskRunner(home, pipelines, control.ledger, delivery, children, watchdog.was_silent_since)
    control.engine.launch(watchdog.server, admitted, runner.handle)
    _every(WATCH_SECONDS, control.tenant_table.publish)
    _every(COPIES_SECONDS, partial(sweep_copies, home, control.ledger.is_unfinished))
    _every(WATCH_SECONDS, watchdog.watch)
    _every(CHECKPOINT_SECONDS, partial(checkpoint, control.database))
    _every(WATCH_SECONDS, Metrics(home, control.database).serve)
    if DELIVERY in queues:
        _every(WATCH_SECONDS, control.end_overdue)
        _every(settings.sweep_seconds, control.sweep)
    if DELIVERY in queues and home.is_cluster:
        _every(WATCH_SECONDS, delivery.take_over_orphans)
    for inbox in _inboxes(control, watchdog.server) if PICKER in queues else ():
        # Each in a thread of its own, so that an outage of the bucket does not hold up the folders.
        _every(
            settings.scan_seconds,
            Picker(home, inbox, pipelines, control.ledger, control.storage.sources).round,
        )
    log.info("ready", server=watchdog.server, queues=sorted(queues))
    while True:
        time.sleep(WATCH_SECONDS)  # a signal that reaches another thread is handled only when this one wakes


def _inboxes(control: JobControl, server: str) -> list[Inbox]:
    folders = FolderInbox(control.tenant_table)
    if control.storage.tenants is None:
        return [folders]
    from pluto.service.inbox.bucket import BucketInbox

    return [folders, BucketInbox(control.tenant_table, control.storage.tenants, server)]


def _child_pools(home: Home, pipelines: list[ServedPipeline]) -> dict[str, ChildPool]:
    """A pool for each of the pipelines' queues, by the queue's name."""
    workers = home.settings.workers or usable_cores() + 1  # one is usually waiting for the disk
    pools = {}
    for pipeline in pipelines:
        for queue, count in ((pipeline.name, workers), (quick_queue(pipeline.name), 1)):
            pools[queue] = ChildPool(count)
            if pipeline.starts_warm:
                _in_background(partial(_warm, pools[queue], pipeline, home.settings.task_seconds))
    return pools


def _warm(children: ChildPool, pipeline: ServedPipeline, seconds: float) -> None:
    with ExitStack() as stack:
        for _ in range(children.count):
            list(stack.enter_context(children.borrow()).call(warm_up, pipeline, seconds=seconds))


def _every(seconds: float, chore: Callable[[], None]) -> None:
    def repeat() -> None:
        while True:
            _logging_errors(chore)
            time.sleep(seconds)

    _in_background(repeat)


def _in_background(work: Callable[[], None]) -> None:
    threading.Thread(target=_logging_errors, args=(work,), daemon=True).start()


def _logging_errors(work: Callable[[], None]) -> None:
    try:
        work()
    except Exception as error:
        log.error("chore_error", **error_fields(error))
