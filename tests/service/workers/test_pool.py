"""Child processes come and go with the load, and leave nothing behind."""

import os
import signal
import sys
import threading
from pathlib import Path

import pytest

from pluto.findings import Fault
from pluto.service.logs import log_context
from pluto.service.workers.child_process import ChildProcess
from pluto.service.workers.pool import MOST_RESIDENT_BYTES, ChildPool
from tests.documents.samples import running
from tests.service import toy
from tests.service.rig import ROOT, until


@pytest.fixture(scope="module")
def pool(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", str(ROOT))
        yield (pool := ChildPool(2, tmp_path_factory.mktemp("scratch")))
    pool.tend(0, frozen_after=1, idle_after=-1)


def litter(child, megabytes=0, in_a_cycle=True):
    (((process, folder),),) = child.call(toy.litter, megabytes, in_a_cycle, seconds=90)
    return process, Path(folder)


def test_what_jobs_leave_in_cycles_does_not_pile_up(pool):
    with pool.borrow() as child:
        sizes = []
        for job in range(12):
            with log_context(job=job):
                litter(child, 8)
            sizes.append(child.resident_bytes)
    assert sizes[-1] - sizes[2] < 16 << 20


def test_a_child_that_computes_without_answering_is_not_frozen(pool, tmp_path):
    (flag := tmp_path / "flag").write_bytes(b"\0")

    def ping_and_release():
        until(lambda: flag.read_bytes() == b"\1")
        for _ in range(5):
            pool.tend(1, frozen_after=2, idle_after=600)
        with flag.open("r+b") as file:
            file.write(b"\0")

    with pool.borrow() as child:
        threading.Thread(target=ping_and_release).start()
        assert list(child.call(toy.hog, flag, seconds=90)) == [["done"]]


def test_a_second_child_starts_only_beside_a_busy_one_and_idle_ones_end(pool):
    with pool.borrow("acme") as child:
        first, folder = litter(child)
    with pool.borrow("beta") as child, pool.borrow("beta") as other:
        again, second = litter(child)[0], litter(other)[0]
        assert first == again != second
        pool.tend(0, frozen_after=1, idle_after=-1)
    pool.tend(0, frozen_after=1, idle_after=600)
    assert (running(first), running(second), folder.exists()) == (True, True, True)
    pool.tend(0, frozen_after=1, idle_after=-1)
    assert (running(first), running(second), folder.exists(), pool.is_cold) == (False, False, False, True)


def test_a_child_that_dies_while_idle_is_cleared_up_without_a_further_task(pool):
    with pool.borrow() as child:
        process, folder = litter(child)
    os.kill(process, signal.SIGKILL)
    os.waitid(os.P_PID, process, os.WEXITED | os.WNOWAIT)
    pool.tend(0, frozen_after=1, idle_after=600)
    assert (folder.exists(), Path(f"/proc/{process}").exists()) == (False, False)


def test_a_child_that_stays_large_is_replaced(pool):
    with pool.borrow() as child:
        process, _ = litter(child, MOST_RESIDENT_BYTES >> 20, in_a_cycle=False)
    assert not running(process)


def test_tenants_take_turns_and_each_ones_oldest_goes_first(tmp_path):
    pool, served = ChildPool(1, tmp_path), []

    def wait(*borrower):
        with pool.borrow(*borrower):
            served.append(borrower)

    borrowers = [("acme", 3), ("acme", 1), ("acme", 2), ("beta", 9), ("beta", 8)]
    threads = [threading.Thread(target=wait, args=one) for one in borrowers]
    with pool.borrow("acme"):
        for thread in threads:
            thread.start()
        until(lambda: len(pool._waiting) == len(threads))
    for thread in threads:
        thread.join()
    assert served == [("beta", 8), ("acme", 1), ("beta", 9), ("acme", 2), ("acme", 3)]


def test_a_child_that_cannot_start_is_a_fault_of_its_task(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    with pytest.raises(Fault) as caught:
        list(ChildProcess(tmp_path).call(list, seconds=1))
    assert (caught.value.code, list(tmp_path.iterdir())) == ("system_error", [])
