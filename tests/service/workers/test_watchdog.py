"""Frozen processes, on PostgreSQL; a disk that really fills up; and tasks that cannot begin."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest.mock import Mock

import pytest

from pluto.findings import Fault
from pluto.service.ledger.changes import Ledger
from pluto.service.ledger.database import checkpoint
from pluto.service.ledger.engine import QueueMessage
from pluto.service.workers.child_process import ChildProcess
from pluto.service.workers.watchdog import Watchdog
from tests.loopback import free_port
from tests.service.ledger.test_changes import JOB, Sent
from tests.service.rig import ROOT, Rig, until


@pytest.fixture
def postgresql(program):
    installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"))
    pg_ctl, port = installed[-1] if installed else program("pg_ctl"), free_port()
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL does not run as root
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def control(*words):
            command = [pg_ctl, "-D", f"{folder}/data", "-s", *words]
            subprocess.run(command, user=user, cwd=folder, check=True)

        control("initdb", "-o", "-U pluto -A trust -N -E UTF8")
        control("start", "-l", f"{folder}/log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}")
        yield f"postgresql://pluto@127.0.0.1:{port}/postgres"
        control("stop", "-m", "immediate")


def test_a_frozen_server_is_replaced_and_does_no_harm_when_it_wakes(postgresql, tmp_path):
    with Rig(tmp_path, database_url=postgresql, dead_after_seconds=2) as rig:
        frozen = rig.serve()
        rig.drop("list.csv", "wait go\n")
        job = rig.accepted("list.csv")
        until(lambda: rig.notes(job.id))
        frozen.send_signal(signal.SIGSTOP)
        (rig.root / "go").touch()
        other = rig.serve()
        _, folder = rig.result("list.csv")
        delivered = folder.stat().st_ino
        other.kill()
        frozen.send_signal(signal.SIGCONT)
        rig.drop("next.csv", "a\n")
        assert rig.result("next.csv")[0]["status"] == "done"
        assert (folder.stat().st_ino, (folder / "loud.txt").read_text()) == (delivered, "WAIT GO\n")


def test_a_child_that_cannot_start_is_a_fault_of_its_task(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "missing"))
    with pytest.raises(Fault) as caught:
        list(ChildProcess(tmp_path).call(list, seconds=1))
    assert caught.value.code == "system_error"


def test_a_broken_message_that_two_servers_find_is_sent_again_once(monkeypatch, tmp_path):
    monkeypatch.setenv("PGAPPNAME", "")  # so that it is restored
    with Rig(tmp_path) as rig:
        ledger = Ledger(rig.database, sent := Sent())
        ledger.accept(JOB)
        engine = Mock(taken=list, running=set(), broken=lambda: [QueueMessage("job.1.scan.0.1", "")])
        for server in [Watchdog(rig.home, ledger, engine, ()) for _ in range(2)]:
            server.watch()
        assert [task.posted for task in sent] == [1, 2]


def fill_a_disk(root):
    """Runs in a mount namespace of its own."""
    (root / "state").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "none", root / "state"], check=True)
    with Rig(root) as rig:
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
