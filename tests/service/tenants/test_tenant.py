"""The operator's commands, without a running service."""

import subprocess

import pytest
import sqlalchemy as sa

from pluto.service import server
from pluto.service.admin.metrics import Metrics
from pluto.service.tenants.tenant import Tenant
from tests.jobs import command_in_process as pluto
from tests.service.rig import Rig


@pytest.fixture
def rig(tmp_path):
    with Rig(tmp_path / "home") as rig:
        rig.run = lambda *words: pluto(*words, "--home", rig.root)
        yield rig


@pytest.fixture
def public_key(program, tmp_path):
    def make(name):
        command = [program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-C", name, "-f", tmp_path / name]
        subprocess.run(command, check=True)
        return tmp_path / f"{name}.pub"

    return make


def test_lines_that_the_operator_wrote_among_the_keys_are_listed_and_kept(rig, public_key):
    file, old, new = rig.root / "tenants.d/acme.keys", public_key("old"), public_key("new")
    others = "# from the office only\nssh-rsa AAAAB3NzaC1yc2E= unused\n"
    file.write_text(written := f'{others}from="192.0.2.1" {old.read_text()}')
    assert rig.run("tenant", "list").stdout.splitlines()[1].endswith(" old")
    for key in (old, new):
        assert rig.run("tenant", "key", "add", "acme", key).returncode == 0
    assert file.read_text() == written + new.read_text()
    assert rig.run("tenant", "key", "remove", "acme", "old").returncode == 0
    assert file.read_text() == others + new.read_text()


def test_a_key_is_removed_by_the_file_that_added_it(rig, public_key, program):
    key = public_key("putty")
    exported = subprocess.check_output([program("ssh-keygen"), "-e", "-f", key], text=True)
    for text, encoding in ((key.read_text(), "utf-16"), (exported, "ascii")):
        key.write_text(text, encoding)
        added, removed = (
            rig.run("tenant", "key", action, "acme", key).stdout for action in ("add", "remove")
        )
        assert added.startswith("SHA256:")
        assert removed == added


@pytest.mark.parametrize(
    ("option", "value", "code"),
    [
        ("--key", "no-such.pub", "input_unreadable"),
        ("--plan", "gold", "plan_unknown"),
        ("--webhook", "example.com/hook", "webhook_url_invalid"),
        ("--webhook", "https://example..com/", "webhook_url_invalid"),
        ("--webhook", "https://example.com:99999/", "webhook_url_invalid"),
    ],
)
def test_a_wrong_option_makes_no_tenant(rig, option, value, code):
    done = rig.run("tenant", "add", "new", option, value)
    assert (done.returncode, done.stderr.split()[-1]) == (2, f"[{code}]")
    assert not list(rig.root.glob("tenants*/new*"))


def test_a_tenants_file_without_a_secret_gets_one_with_its_webhook(rig):
    (rig.root / "tenants.d/acme.toml").write_text("plan = 'default'")
    assert rig.run("tenant", "add", "acme", "--webhook", "http://127.0.0.1/hook").returncode == 0
    assert Tenant(rig.home, "acme").settings().webhook_secret.startswith("whsec_")


def test_queues_add_up(rig, monkeypatch):
    asked = []
    monkeypatch.setattr(server, "serve", lambda _, queues: asked.extend(queues))
    rig.run("serve", "--queues", "picker", "--queues", "mail, delivery")
    assert asked == ["picker", "mail", "delivery"]


def test_a_start_on_a_full_disk_names_the_cause(rig, monkeypatch):
    def fill(*_):
        with rig.database.begin() as connection:
            connection.exec_driver_sql("PRAGMA max_page_count=1")
            connection.exec_driver_sql("CREATE TABLE ballast AS SELECT zeroblob(1000000)")

    monkeypatch.setattr(server, "serve", fill)
    assert "disk is full" in rig.run("serve").stderr


def test_the_metrics_say_when_the_database_is_down(rig):
    down = sa.create_engine(f"sqlite:///{rig.root}/no-such-folder/pluto.db")
    samples = [sample for family in Metrics(rig.home, down).collect() for sample in family.samples]
    assert [(sample.name, sample.value) for sample in samples] == [("pluto_database_up", 0)]
