"""Frozen processes, on PostgreSQL; and a disk that really fills up."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from tests.service.rig import ROOT, Rig, free_port, until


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


def fill_a_disk(root):
    """Runs in a mount namespace of its own."""
    (root / "state").mkdir()
    subprocess.run(["mount", "-t", "tmpfs", "-o", "size=4m", "none", root / "state"], check=True)
    with Rig(root) as rig:
        rig.serve()
        rig.drop("running.csv", "wait go\n")
        until(lambda: rig.notes(""))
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
    command = [*private, sys.executable, "-m", "tests.service.test_liveness", tmp_path]
    assert subprocess.run(command, cwd=ROOT, check=False).returncode == 0


if __name__ == "__main__":
    fill_a_disk(Path(sys.argv[1]))
