"""Frozen processes, on PostgreSQL; a disk that really fills up; and lost messages."""

import os
import signal
import subprocess
import sys
from pathlib import Path
from unittest.mock import Mock

import pytest

from pluto.service.ledger.changes import Ledger
from pluto.service.ledger.database import checkpoint
from pluto.service.ledger.engine import QueueMessage
from pluto.service.workers.watchdog import Watchdog
from tests.documents.samples import running
from tests.postgres import Postgres
from tests.service.ledger.test_changes import JOB, SMALL_JOB, Sent
from tests.service.rig import ROOT, Rig, until


@pytest.fixture
def postgresql(program):
    with Postgres(program) as server:
        yield server.url()


def test_a_frozen_server_is_replaced_and_wakes_harmlessly_and_a_frozen_child_is_ended(postgresql, tmp_path):
    with Rig(tmp_path, database_url=postgresql, dead_after_seconds=1, attempts=1) as rig:
        frozen = rig.serve()
        rig.drop("list.csv", "wait go\n")
        job = rig.accepted("list.csv")
        until(lambda: rig.notes(job.id))
        os.kill(frozen.pid, signal.SIGSTOP)
        (rig.root / "go").touch()
        other = rig.serve()
        _, folder = rig.result("list.csv")
        delivered = folder.stat().st_ino
        other.kill()
        os.kill(frozen.pid, signal.SIGCONT)
        rig.drop("freeze.csv", "freeze pid\n")
        summary, second = rig.result("freeze.csv")
        assert (summary["status"], rig.notes(second.name)[:2]) == ("done", ["begin", "begin"])
        until(lambda: not running(int((rig.root / "pid").read_text())))
        assert (folder.stat().st_ino, (folder / "loud.txt").read_text()) == (delivered, "WAIT GO\n")


def test_a_broken_message_that_two_servers_find_is_sent_again_once(monkeypatch, tmp_path):
    monkeypatch.setenv("PGAPPNAME", "")  # so that it is restored
    with Rig(tmp_path) as rig:
        ledger = Ledger(rig.database, sent := Sent())
        ledger.accept(JOB)
        engine = Mock(taken=list, running=set(), broken=lambda: [QueueMessage("job.1.scan.0.1", "")])
        for server in [Watchdog(rig.home, ledger, engine, ()) for _ in range(2)]:
            server.watch()
        assert [task.posted for task in sent] == [1, 2]


@pytest.mark.parametrize("has_message", [True, False])
def test_carried_tasks_get_a_message_once_their_job_has_none(monkeypatch, tmp_path, has_message):
    monkeypatch.setenv("PGAPPNAME", "")
    with Rig(tmp_path) as rig:
        ledger = Ledger(rig.database, sent := Sent())
        ledger.accept(SMALL_JOB)
        ledger.finish(sent[0], "split")
        engine = Mock(taken=list, running=set(), broken=list, has_message=lambda job: has_message)
        for server in [Watchdog(rig.home, ledger, engine, ()) for _ in range(2)]:
            server.watch()
        assert [task.stage for task in sent] == (["scan"] if has_message else ["scan", "split"])


def fill_a_disk(root):
    """Runs in a mount namespace of its own."""
    (root / "state").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "none", root / "state"], check=True)
    with Rig(root, dead_after_seconds=5) as rig:
        rig.serve()
        rig.drop("running.csv", "wait go\n")
        until(lambda: rig.notes(""))
        checkpoint(rig.database)  # or the server's own would make room again
        with pytest.raises(OSError, match="No space"):
            (root / "state" / "ballast").write_bytes(bytes(5 << 20))
        (root / "go").touch()
        rig.drop("arriving.csv", "a\n")
        until(lambda: {"picker_error", "stage_error", "library"} <= {line["event"] for line in rig.log()})
        (root / "state" / "ballast").unlink()
        assert (rig.result("running.csv")[1] / "loud.txt").read_text() == "WAIT GO\n"
        assert (rig.result("arriving.csv")[1] / "loud.txt").read_text() == "A\n"


def test_jobs_go_on_when_a_full_disk_has_room_again(program, tmp_path):
    private = [program("unshare"), "--map-root-user", "--mount"]
    if subprocess.run([*private, "true"], check=False).returncode:
        pytest.skip("needs a mount namespace")
    command = [*private, sys.executable, "-m", "tests.service.workers.test_watchdog", tmp_path]
    assert subprocess.run(command, cwd=ROOT, check=False).returncode == 0


if __name__ == "__main__":
    fill_a_disk(Path(sys.argv[1]))
