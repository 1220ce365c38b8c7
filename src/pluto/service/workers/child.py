"""A process that runs stages for `pluto serve`, so that a crash takes nothing else with it."""

import os
import signal
import sys
import threading
from multiprocessing.connection import Connection

from pluto.findings import as_problem
from pluto.pipeline.local import collect_rarely
from pluto.service.logs import error_fields, log, log_context, start_logging


def main() -> None:
    """Run each call that the parent sends. Send back the items that it yields, then None or its problem."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    start_logging()
    collect_rarely()
    # `parent_alive` is a pipe that closes when the parent ends. A stage's programs must inherit neither.
    connection, parent_alive = Connection(int(sys.argv[1])), int(sys.argv[2])
    for descriptor in (connection.fileno(), parent_alive):
        os.set_inheritable(descriptor, False)
    threading.Thread(target=_follow_parent, args=(parent_alive,), daemon=True).start()
    try:
        while True:
            fields, function, arguments = connection.recv()
            with log_context(**fields):
                try:
                    for item in function(*arguments):
                        connection.send(item)
                except Exception as error:
                    log.warning("stage_error", **error_fields(error))
                    connection.send(as_problem(error))
                else:
                    connection.send(None)
    except (EOFError, ConnectionError):
        os._exit(0)


def _follow_parent(parent_alive: int) -> None:
    os.read(parent_alive, 1)  # returns when the parent is gone, however it ended
    os._exit(1)


if __name__ == "__main__":
    main()
