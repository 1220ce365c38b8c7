"""The systemd units."""

import subprocess
import sys

from tests.service.rig import ROOT


def test_the_units_verify(program, tmp_path):
    for unit in (ROOT / "deploy" / "systemd").iterdir():
        (tmp_path / unit.name).write_text(unit.read_text().replace("/opt/pluto/bin/pluto", sys.executable))
    names = ["pluto.target", "pluto-picker.service", "pluto-worker@1.service"]
    command = [
        program("systemd-analyze"),
        "verify",
        "--recursive-errors=no",
        *(tmp_path / name for name in names),
    ]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 0
    assert "pluto" not in done.stderr
