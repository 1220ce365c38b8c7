"""`pluto serve`: starts the picker, the workers and the periodic chores that this process is asked to run."""

import os
import signal
import threading
import time
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from functools import partial
from typing import NoReturn

from pluto.findings import Fault, phrase
from pluto.pipeline.local import usable_cores
from pluto.service.admin.control import JobControl
from pluto.service.admin.metrics import Metrics
from pluto.service.home import Home
from pluto.service.inbox.folder import FolderInbox
from pluto.service.inbox.inboxes import Inbox
from pluto.service.inbox.picker import Picker
from pluto.service.inbox.strays import StrayWatcher
from pluto.service.ledger.database import checkpoint
from pluto.service.ledger.routing import DELIVERY, PICKER, QUICK_BYTES, delivery_queue, quick_queue
from pluto.service.ledger.servers import check_same_storage
from pluto.service.logs import error_fields, log, start_logging
from pluto.service.outbox.delivery import Delivery
from pluto.service.pipelines.builtin import PIPELINES, check_pipeline_settings
from pluto.service.pipelines.converters import check_converter_token
from pluto.service.pipelines.served import ServedPipeline
from pluto.service.settings import ServiceSettings
from pluto.service.storage.areas import sweep_copies
from pluto.service.workers.child_calls import warm_up
from pluto.service.workers.pool import ChildPool
from pluto.service.workers.runner import TaskRunner
from pluto.service.workers.watchdog import BEATS, Watchdog

DELIVERIES_AT_ONCE = 32  # they wait for disks and receivers, not for a core
WAKE_SECONDS = 0.2  # for messages from other processes; one from this process wakes its queue at once
WATCH_SECONDS = 1
CHECKPOINT_SECONDS = 10
COPIES_SECONDS = 5
STRAY_ROUNDS = 3  # of the picker, between looks at the places that are no inbox


def serve(
    home: Home, queues: Collection[str], pipelines: Mapping[str, ServedPipeline] = PIPELINES
) -> NoReturn:
    """Run until a signal comes, and then exit at once: another or a later server takes the tasks over."""
    stops = {signal.SIGINT, signal.SIGTERM}
    for stop in stops:
        signal.signal(stop, lambda *_: os._exit(0))
    # It is sent if a writer opens a file while the picker holds a lease.
    signal.signal(signal.SIGIO, signal.SIG_IGN)
    start_logging()
    check_pipeline_settings(home)
    if {"mail", "documents"} & set(queues):
        check_converter_token(home)
    settings, control = home.settings, JobControl(home, pipelines)
    if not settings.clamd:
        log.warning("no_virus_scanner", message=phrase("service.no_scanner", "en"))

    check_same_storage(home, control.database)
    if home.uses_bucket:
        from pluto.service.storage.bucket import check_credentials

        check_credentials(home)
    deliveries = {DELIVERY, delivery_queue(home.folders_name)} if DELIVERY in queues else set()
    watchdog = Watchdog(home, control.ledger, control.engine, {*queues, *deliveries})
    workers = settings.workers or usable_cores() + 1  # one is usually waiting for the disk
    children = {
        queue: ChildPool(workers, home.scratch / watchdog.server)
        for kind in pipelines.keys() & queues
        for queue in (kind, quick_queue(kind))
    }
    # Taking more tasks than there are children hides the time between one task and the next.
    admitted = dict.fromkeys(children, 2 * workers + 1)
    admitted |= dict.fromkeys(deliveries, DELIVERIES_AT_ONCE)

    delivery = Delivery(home, control.ledger, control.storage, pipelines, control.tenant_table)
    _every(settings.dead_after_seconds / BEATS, watchdog.beat)
    runner = TaskRunner(home, pipelines, control.ledger, delivery, children, watchdog.was_silent_since)
    control.engine.launch(watchdog.server, admitted, runner.handle)
    if admitted:
        _every(min(WAKE_SECONDS, settings.scan_seconds), control.engine.wake_wanted)
    pace = min(WATCH_SECONDS, settings.dead_after_seconds / BEATS)
    _every(pace, partial(_tend, children.values(), pace, settings))
    _every(WATCH_SECONDS, watchdog.watch)
    _every(WATCH_SECONDS, control.tenant_table.publish)
    _every(
        min(COPIES_SECONDS, settings.sweep_seconds), partial(sweep_copies, home, control.ledger.is_unfinished)
    )
    _every(CHECKPOINT_SECONDS, partial(checkpoint, control.database))
    _every(WATCH_SECONDS, Metrics(home, control.database).serve)
    if DELIVERY in queues:
        _every(WATCH_SECONDS, control.end_overdue)
        _every(settings.sweep_seconds, control.sweep)
        _every(settings.sweep_seconds, control.engine.delete_handled)
    if DELIVERY in queues and home.is_cluster:
        _every(WATCH_SECONDS, delivery.take_over_orphans)
    for inbox in _inboxes(control, watchdog.server) if PICKER in queues else ():
        # Each in a thread of its own, so that an outage of the bucket does not hold up the folders.
        expect = partial(_warm_up, children, pipelines, settings)
        _every(
            settings.scan_seconds,
            Picker(home, inbox, pipelines, control.ledger, control.storage.sources, expect).round,
        )
        _every(STRAY_ROUNDS * settings.scan_seconds, StrayWatcher(inbox, pipelines, control.ledger).round)
    log.info("ready", server=watchdog.server, queues=sorted(queues))
    while True:
        time.sleep(WATCH_SECONDS)  # a signal that reaches another thread is handled only when this one wakes


def _inboxes(control: JobControl, server: str) -> list[Inbox]:
    folders = FolderInbox(control.tenant_table)
    if control.storage.tenants is None:
        return [folders]
    from pluto.service.inbox.bucket import BucketInbox

    return [folders, BucketInbox(control.tenant_table, control.storage.tenants, server)]


def _tend(pools: Collection[ChildPool], interval: float, settings: ServiceSettings) -> None:
    for pool in pools:
        pool.tend(interval, frozen_after=settings.dead_after_seconds, idle_after=settings.idle_seconds)


def _warm_up(
    children: Mapping[str, ChildPool],
    pipelines: Mapping[str, ServedPipeline],
    settings: ServiceSettings,
    kind: str,
    size: int,
) -> None:
    """Start a child for an upload that was just seen. It loads while the picker waits for its next round."""
    pool = children.get(quick_queue(kind) if size <= QUICK_BYTES else kind)

    def load(pool: ChildPool) -> None:
        with pool.borrow() as child, suppress(Fault):  # the job will meet it too, and report it
            list(child.call(warm_up, pipelines[kind], seconds=settings.task_seconds))

    if pool and pool.is_cold:
        _in_background(partial(load, pool))
        _in_background(pipelines[kind].load)


def _every(seconds: float, chore: Callable[[], object]) -> None:
    def repeat() -> None:
        while True:
            # After an error a frequent chore slows down, or an outage would flood the log.
            time.sleep(seconds if _logging_errors(chore) else max(seconds, WATCH_SECONDS))

    _in_background(repeat)


def _in_background(work: Callable[[], object]) -> None:
    threading.Thread(target=_logging_errors, args=(work,), daemon=True).start()


def _logging_errors(work: Callable[[], object]) -> bool:
    """Do the work, and say whether it succeeded."""
    try:
        work()
    except Exception as error:
        log.error("chore_error", **error_fields(error))
        return False
    return True
