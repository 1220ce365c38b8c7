"""Times a whole command, with every process that it waits for."""

import os
import subprocess
import time
from typing import NamedTuple


class Cost(NamedTuple):
    cpu: float  # seconds, user and system
    wall: float
    megabytes: float  # the peak of the largest process


def measure(*command, **popen):
    started = time.perf_counter()
    process = subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL, **popen)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, process.args)
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024)


def median(costs):
    return Cost(*(sorted(column)[len(column) // 2] for column in zip(*costs, strict=True)))
