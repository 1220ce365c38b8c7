"""The barrier, under duplicates and any order."""

import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

from pluto.findings import Fault
from pluto.service.ledger.changes import Ledger
from pluto.service.ledger.records import JobOrder, JobRecord
from pluto.service.ledger.routing import group_into_tasks
from tests.service.rig import Rig

JOB = JobRecord("job", "acme", "mail", JobOrder("list.csv", "en", {}, size=1 << 20), 1.0, 2.0)


class Sent(list):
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


@given(st.lists(st.text(max_size=1), max_size=80))
def test_tasks_hold_every_part_once(parts):
    assert [part for task in group_into_tasks(parts) for part in task] == parts
