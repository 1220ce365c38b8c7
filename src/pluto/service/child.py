"""A process that runs stages for `pluto serve`, so that a crash takes nothing else with it."""

import os
import signal
import sys
import threading
from multiprocessing.connection import Connection

from pluto.findings import as_problem
from pluto.pipeline.local import collect_rarely
from pluto.service.logs import bound, described, log, start_logging


def main() -> None:
    """Answer each call with the items that it yields, and then with None or with its problem."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    start_logging()
    collect_rarely()
    # Programs that a stage starts must hold neither the line to the parent nor the sign of its life.
    line, life = Connection(int(sys.argv[1])), int(sys.argv[2])
    for descriptor in (line.fileno(), life):
        os.set_inheritable(descriptor, False)
    threading.Thread(target=_follow_parent, args=(life,), daemon=True).start()
    try:
        while True:
            fields, function, arguments = line.recv()
            with bound(**fields):
                try:
                    for item in function(*arguments):
                        line.send(item)
                except Exception as error:
                    log.warning("stage_error", **described(error))
                    line.send(as_problem(error))
                else:
                    line.send(None)
    except (EOFError, ConnectionError):
        os._exit(0)


def _follow_parent(life: int) -> None:
    os.read(life, 1)  # returns when the parent is gone, however it ended
    os._exit(1)


if __name__ == "__main__":
    main()
