"""Starts a pool of worker processes that never runs the caller's script again, on any system."""

import multiprocessing
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing.context import SpawnContext, SpawnProcess
from types import ModuleType

FORKS = sys.platform == "linux"  # forked workers share what is loaded already
MOST_ON_WINDOWS = 61  # it waits for at most 63 handles, and the pool has two of its own
_starting = threading.Lock()


def process_pool(workers: int, on_start: Callable[[], None]) -> ProcessPoolExecutor:
    context = multiprocessing.get_context("fork") if FORKS else _ScriptlessContext()
    size = min(workers, MOST_ON_WINDOWS) if sys.platform == "win32" else workers
    return ProcessPoolExecutor(size, context, on_start)


class _ScriptlessProcess(SpawnProcess):
    """A spawned process first runs the file that `__main__` names, so a script without a guard would start its job
    again. Workers need nothing of the script: while one starts, `__main__` is a copy that names no file.
    """

    def start(self) -> None:
        with _starting:
            script, copy = sys.modules["__main__"], ModuleType("__main__")
            vars(copy).update(vars(script), __file__=None, __spec__=None)
            sys.modules["__main__"] = copy
            try:
                super().start()
            finally:
                sys.modules["__main__"] = script


class _ScriptlessContext(SpawnContext):
    Process = _ScriptlessProcess
