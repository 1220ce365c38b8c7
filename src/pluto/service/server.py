"""`pluto serve`: starts the parts that this process is asked to run, and keeps them going."""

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
from pluto.service.calls import warm_up
from pluto.service.children import Children
from pluto.service.control import Control
from pluto.service.converters import check_converter_token
from pluto.service.database import checkpoint
from pluto.service.delivery import Delivery
from pluto.service.home import Home
from pluto.service.kinds import KINDS, Kind, check_pipeline_settings
from pluto.service.liveness import BEATS, Liveness
from pluto.service.logs import described, log, start_logging
from pluto.service.metrics import Metrics
from pluto.service.peers import check_same_storage
from pluto.service.picker import Picker
from pluto.service.routing import DELIVERY, PICKER, delivery_queue, quick_queue
from pluto.service.storage import sweep_copies
from pluto.service.worker import Worker

DELIVERIES_AT_ONCE = 32  # they wait for disks and receivers, not for a core
WATCH_SECONDS = 1
CHECKPOINT_SECONDS = 10
COPIES_SECONDS = 5


def serve(home: Home, queues: Collection[str], kinds: Mapping[str, Kind] = KINDS) -> NoReturn:
    """Run until a signal comes. Nothing needs finishing then: the next process takes over."""
    stops = {signal.SIGINT, signal.SIGTERM}
    for stop in stops:
        signal.signal(stop, lambda *_: os._exit(0))
    signal.signal(signal.SIGIO, signal.SIG_IGN)  # a writer has come while the picker held a lease
    start_logging()
    check_pipeline_settings(home)
    if {"mail", "documents"} & set(queues):
        check_converter_token(home)
    settings, control = home.settings, Control(home, kinds)
    if not settings.clamd:
        log.warning("no_virus_scanner", message=phrase("service.no_scanner", "en"))

    check_same_storage(home, control.database)
    deliveries = {DELIVERY, delivery_queue(home.folders_name)} if DELIVERY in queues else set()
    liveness = Liveness(home, control.ledger, control.engine, {*queues, *deliveries})
    workers = settings.workers or usable_cores() + 1  # one is usually waiting for the disk
    children: dict[str, Children] = {}
    for kind in (kind for kind in kinds.values() if kind.name in queues):
        for queue, count in ((kind.name, workers), (quick_queue(kind.name), 1)):
            children[queue] = Children(count)
            if kind.starts_warm:
                _in_background(partial(_warm, children[queue], kind, settings.task_seconds))
    # Taking more tasks than there are children hides the time between one task and the next.
    admitted = {queue: 2 * pool.count + 1 for queue, pool in children.items()}
    admitted |= dict.fromkeys(deliveries, DELIVERIES_AT_ONCE)

    delivery = Delivery(home, control.ledger, control.storage, kinds, control.roster)
    _every(settings.dead_after_seconds / BEATS, liveness.beat)
    worker = Worker(home, kinds, control.ledger, delivery, children, liveness.was_silent_since)
    control.engine.launch(liveness.server, admitted, worker.handle)
    _every(WATCH_SECONDS, control.roster.publish)
    _every(COPIES_SECONDS, partial(sweep_copies, home, control.ledger.is_unfinished))
    _every(WATCH_SECONDS, liveness.watch)
    _every(CHECKPOINT_SECONDS, partial(checkpoint, control.database))
    _every(WATCH_SECONDS, Metrics(home, control.database).serve)
    if DELIVERY in queues:
        _every(WATCH_SECONDS, control.end_overdue)
        _every(settings.sweep_seconds, control.sweep)
    if DELIVERY in queues and home.is_cluster:
        _every(WATCH_SECONDS, delivery.adopt)
    if PICKER in queues:
        _every(settings.scan_seconds, Picker(home, kinds, control.ledger, control.storage).round)
    if PICKER in queues and home.uses_bucket:
        from pluto.service.bucket.picker import BucketPicker

        picker = BucketPicker(control.roster, kinds, control.ledger, control.storage, liveness.server)
        _every(settings.scan_seconds, picker.round)
    log.info("ready", server=liveness.server, queues=sorted(queues))
    while True:
        time.sleep(WATCH_SECONDS)  # not a pause without end: a signal may reach another thread


def _warm(children: Children, kind: Kind, seconds: float) -> None:
    with ExitStack() as stack:
        for _ in range(children.count):
            list(stack.enter_context(children.borrow()).call(warm_up, kind, seconds=seconds))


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
        log.error("chore_error", **described(error))
