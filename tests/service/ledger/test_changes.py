"""The barrier, under duplicates and any order."""

import tempfile
import time
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from pluto.findings import Fault
from pluto.service.ledger.changes import Ledger
from pluto.service.ledger.records import JobOrder, JobRecord, TaskRecord
from pluto.service.ledger.routing import QUICK_TASKS, group_into_tasks, priority_of
from tests.service.rig import Rig

JOB = JobRecord("job", "acme", "mail", JobOrder("list.csv", "en", {}, size=1 << 20), 1.0, 2.0)
SMALL_JOB = JobRecord("job", "acme", "mail", JobOrder("list.csv", "en", {}), 1.0, 2.0)


class Sent(list):
    queues = ()

    def receives(self, queue):
        return queue in self.queues

    def send(self, connection, job, task, delay):
        self.append(task)

    def wake(self, queue):
        pass


@settings(max_examples=10)
@given(st.permutations([0, 1, 2, 3] * 2))
def test_the_barrier_fires_once_after_the_last_task(order):
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        ledger = Ledger(rig.database, sent := Sent())
        assert [ledger.accept(JOB), ledger.accept(JOB)] == [True, False]
        for _ in range(2):
            ledger.add_parts(sent[0], "each", 0, [["a"], ["b"], ["c"]])
        for done, index in enumerate(order, 1):
            ledger.finish(sent[index], "join")
            assert [task.stage for task in sent[4:]] == ["join"] * (len(set(order[:done])) == 4)


def test_a_job_is_not_stopped_while_it_may_be_publishing(tmp_path):
    with Rig(tmp_path) as rig:
        ledger = Ledger(rig.database, sent := Sent())
        ledger.accept(JOB)
        ledger.start(sent[0])
        assert not ledger.stop(JOB, Fault("cancelled"), last_stage=sent[0].stage)
        assert ledger.stop(JOB, Fault("cancelled"), last_stage="later")
        ledger.finish(sent[0], "split")
        assert [task.stage for task in sent] == ["scan", "deliver"]


def test_a_small_jobs_tasks_are_carried_until_one_leaves_the_quick_queue(tmp_path):
    with Rig(tmp_path) as rig:
        ledger = Ledger(rig.database, sent := Sent())
        ledger.accept(SMALL_JOB)
        ledger.add_parts(sent[0], "each", 0, [[str(number)] for number in range(QUICK_TASKS + 1)])
        ledger.finish(sent[0], "join")
        numbers = []
        while carried := ledger.next_carried(sent[0].key):
            numbers.append(carried[1].number)
            ledger.finish(carried[1], "join")
        ledger.finish(sent[1], "join")
        assert numbers == list(range(QUICK_TASKS))
        assert [(task.stage, task.queue) for task in sent[1:]] == [("each", "mail"), ("join", "mail-quick")]


def test_a_small_jobs_delivery_is_carried_only_by_a_server_that_delivers(tmp_path):
    with Rig(tmp_path) as rig:
        ledger, other = Ledger(rig.database, sent := Sent()), Ledger(rig.database, Sent())
        sent.queues = ["delivery"]
        ledger.accept(SMALL_JOB)
        ledger.finish(sent[0], "deliver")
        assert (len(sent), other.next_carried(sent[0].key)) == (1, None)
        assert ledger.next_carried(sent[0].key)[1].stage == "deliver"


@pytest.mark.parametrize(
    ("version", "may_go_on", "may_repeat"),
    [("2/02 a", True, True), ("2/02 b", True, False), ("2/02", True, False), ("2/03 a", False, False)],
)
def test_a_job_stays_with_one_program_and_a_task_with_its_data_too(tmp_path, version, may_go_on, may_repeat):
    with Rig(tmp_path) as rig:
        ledger = Ledger(rig.database, sent := Sent())
        ledger.accept(JOB)
        ledger.add_parts(sent[0], "each", 0, [["a"], ["b"]])
        assert ledger.start(sent[1], "2/02 a")
        assert (ledger.start(sent[2], version), ledger.start(sent[1], version)) == (may_go_on, may_repeat)


def test_the_oldest_job_goes_first_but_the_bulk_of_a_long_one_does_not():
    old, new = (replace(JOB, accepted=time.time() - age) for age in (600, 10))

    def priority(job, stage, number):
        return priority_of(job, TaskRecord(job.id, 1, stage, number, [], "mail", time.time()))

    assert priority(old, "join", 0) < priority(old, "scan", 0) < priority(new, "split", 0)
    assert priority(new, "join", 0) < priority(old, "each", QUICK_TASKS)


@given(st.lists(st.sampled_from(["", "a", "b"]), max_size=80))
def test_tasks_hold_every_part_once(parts):
    assert [part for task in group_into_tasks(parts) for part in task] == parts
