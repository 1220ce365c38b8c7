"""A process that runs stages for `pluto serve`, so that a crash takes nothing else with it."""

import gc
import os
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection

from pluto.pipeline.local import collect_rarely
from pluto.service.faults import blame
from pluto.service.logs import error_fields, log, log_context, start_logging


def main() -> None:
    """Run each call that the parent sends. Send back the items that it yields, then None or its problem."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    start_logging()
    collect_rarely()
    # A stage's programs must inherit neither.
    connection, lifeline = Connection(int(sys.argv[1])), int(sys.argv[2])
    for descriptor in (connection.fileno(), lifeline):
        os.set_inheritable(descriptor, False)
    threading.Thread(target=_answer_parent, args=(lifeline,), daemon=True).start()
    last_job = None
    try:
        while True:
            fields, function, arguments = connection.recv()
            if last_job not in (None, fields.get("job")):
                _collect_garbage()
            last_job = fields.get("job")
            with log_context(**fields):
                try:
                    for item in function(*arguments):
                        connection.send(item)
                except Exception as error:
                    log.warning("stage_error", **error_fields(error))
                    connection.send(blame(error))
                else:
                    connection.send(None)
    except (EOFError, ConnectionError):
        os._exit(0)


def _collect_garbage() -> None:
    """Free what earlier jobs left in reference cycles. It holds megabytes in few objects, so no threshold sees it."""
    gc.collect()
    if not gc.get_freeze_count():
        gc.freeze()  # the modules and tables that the first job loaded need not be searched again


def _answer_parent(lifeline: int) -> None:
    """Echo the parent's pings, and exit when it is gone, however it ended."""
    with suppress(OSError):
        while os.read(lifeline, 4096):
            os.write(lifeline, b".")
    os._exit(1)


if __name__ == "__main__":
    main()
