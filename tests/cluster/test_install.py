"""deploy/install.sh, under a folder. tests/cluster/test_cluster.py runs what it sets up."""

import subprocess

import pytest

from tests.cluster.hosts import TOKEN, as_systemd_would, install

UNITS = "etc/systemd/system"


def set_up(root, role, secrets, *options):
    (root / "secrets").write_bytes(secrets.encode())
    (root / "pluto.toml").write_text("workers = 2\n")
    return install(root, role, "--secrets", root / "secrets", "--settings", root / "pluto.toml", *options)


def test_secrets_arrive_unchanged_however_their_file_was_saved(tmp_path):
    odd = r'a&b$HOME`id`"c" \d#e;'
    text = f"\ufeff# keys\r\nA={odd}\r\n\r\nexport B=\"x y\"\r\n C = 'z' \r\nD="
    assert set_up(tmp_path, "worker", text).returncode == 0
    file = tmp_path / "etc/default/pluto"
    _, variables = as_systemd_would(tmp_path / UNITS / "pluto-worker@.service")
    assert [variables[name] for name in "ABCD"] == [odd, "x y", "z", ""]
    assert subprocess.check_output(["sh", "-c", '. "$0"; printf %s "$A"', file], text=True) == odd
    assert file.stat().st_mode & 0o777 == 0o600


def test_running_it_again_changes_the_queues_and_keeps_the_rest(tmp_path):
    set_up(tmp_path, "worker", "A=1", "--queues", "picker,delivery")
    own = ["--secrets", tmp_path / "etc/default/pluto", "--settings", tmp_path / "srv/pluto/pluto.toml"]
    assert install(tmp_path, "worker", *own, "--queues", "mail").returncode == 0
    (unit,) = (tmp_path / UNITS).glob("*.service")
    words, variables = as_systemd_would(unit)
    assert (words[1:], variables["A"]) == (["serve", "--queues", "mail"], "1")
    assert (tmp_path / "srv/pluto/pluto.toml").read_text() == "workers = 2\n"


def test_a_converters_unit_verifies_and_keeps_its_options(program, tmp_path):
    options = ["--store", "https://s3.example.jp", "--converter", 'key=topdf "{input}" 100% $x {output}']
    assert set_up(tmp_path, "converter", f"PLUTO_CONVERTER_TOKEN={TOKEN}", "--", *options).returncode == 0
    unit = tmp_path / UNITS / "pluto-converter.service"
    assert as_systemd_would(unit)[0][1:] == ["converter", *options]
    verify = [program("systemd-analyze"), "verify", "--recursive-errors=no", unit]
    done = subprocess.run(verify, capture_output=True, text=True, check=False)
    assert (done.returncode, "pluto-converter" in done.stderr) == (0, False)


@pytest.mark.parametrize(
    ("role", "secrets", "options", "cause"),
    [
        (
            "converter",
            "PLUTO_CONVERTER_TOKEN=t\nexport AWS_ACCESS_KEY_ID=k",
            "-- --store x",
            "no credentials",
        ),
        ("converter", "PLUTO_CONVERTER_TOKEN=", "-- --store x", "must set PLUTO_CONVERTER_TOKEN"),
        ("converter", "PLUTO_CONVERTER_TOKEN=t", "", "--store URL"),
        ("worker", "A=1\njust-a-secret", "", "Line 2 of"),
        ("worker", "A=1", "--queues mail,post", "--queues takes"),
    ],
)
def test_a_mistake_is_named_before_anything_is_written(tmp_path, role, secrets, options, cause):
    done = set_up(tmp_path, role, secrets, *options.split())
    assert (done.returncode, cause in done.stderr, "just-a-secret" in done.stderr) == (2, True, False)
    assert not (tmp_path / "etc").exists()
