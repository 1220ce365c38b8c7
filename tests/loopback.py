"""Ports for the servers that tests start."""

import random
import socket
from contextlib import suppress


def free_port():
    """A port that stays free until its server starts, and while that restarts.

    One that the system chose would not: the system gives it to the next outgoing connection just as well.
    """
    while True:
        port = next(_CANDIDATES)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


# Below the range of outgoing connections. Each comes once, and in another order in each process.
_CANDIDATES = iter(random.SystemRandom().sample(range(10_000, 32_000), 5000))
