import gc
import os
import signal
import threading

import pytest

from pluto.findings import Fault, Refusal
from pluto.pipeline import Each, FolderStore, Job, JobTicket, Once, Pipeline, load, run_locally, save


def name_parts(job):
    yield from map(str, range(6))


def square(job, part):
    save(job.work, part, (int(part) ** 2, os.getpid()))


def add_up(job):
    squares, processes = zip(*(load(job.work, str(part), tuple[int, int]) for part in range(6)), strict=True)
    save(job.result, "sum", (sum(squares), os.getpid() in processes))
    return ()


def refuse(job, part):
    raise Refusal("rows_over_plan", limit=part)


def die(job, part):
    os.kill(os.getpid(), signal.SIGKILL)


def run(folder, each, workers, progress=None):
    store = FolderStore(folder)
    job = Job("id", "", JobTicket(workers=workers), None, store, store, store)
    run_locally(Pipeline("mail", (Once("a", name_parts), Each("b", each), Once("c", add_up))), job, progress)
    return load(store, "sum", tuple[int, bool])


@pytest.mark.parametrize("workers", [1, 2])
def test_the_last_stage_waits_for_every_part(tmp_path, workers):
    shown = []
    assert run(tmp_path, square, workers, lambda *step: shown.append(step)) == (55, workers == 1)
    assert shown[-1] == ("b", 6, 6)


def test_jobs_that_overlap_in_threads_leave_the_collector_as_it_was(tmp_path):
    usual, has_begun, may_end = gc.get_threshold(), threading.Event(), threading.Event()

    def wait(*_):
        has_begun.set()
        may_end.wait()

    later = threading.Thread(target=run, args=(tmp_path / "later", square, 1, wait))

    def start_later(*_):
        if not has_begun.is_set():
            later.start()
            has_begun.wait()

    run(tmp_path / "first", square, 1, start_later)
    may_end.set()
    later.join()
    assert gc.get_threshold() == usual


def test_a_refusal_in_a_worker_ends_the_job(tmp_path):
    with pytest.raises(Refusal, match="plan allows"):
        run(tmp_path, refuse, 2)


def test_a_killed_worker_is_a_fault(tmp_path):
    with pytest.raises(Fault, match="worker process died"):
        run(tmp_path, die, 2)


def test_a_file_appears_whole_or_not_at_all(tmp_path):
    def stop_half_way():
        with FolderStore(tmp_path).create("file") as file:
            file.write(b"half")
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        stop_half_way()
    assert list(tmp_path.iterdir()) == []


def test_a_work_file_of_another_format_is_not_misread(tmp_path):
    (tmp_path / "key").write_bytes(b"\xff\x05")
    with pytest.raises(Fault, match="another version"):
        load(FolderStore(tmp_path), "key", int)
