import json
import os
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import click
import pytest
from click.testing import CliRunner

import pluto
from pluto.cli.main import COMMANDS
from pluto.cli.main import pluto as group
from tests.jobs import command

FEED = Path(__file__).parents[2] / "examples" / "feed.xml"


@pytest.mark.parametrize("name", COMMANDS)
def test_every_command_has_help_with_an_example(name):
    context = click.Context(group, info_name="pluto")
    subcommand = group.get_command(context, name)
    assert f"  pluto {name}" in subcommand.get_help(click.Context(subcommand, context, name))


def test_help_imports_no_pipeline():
    program = "import sys, pluto.cli\ntry: pluto.cli.main()\nfinally: print(*sys.modules, file=sys.stderr)"
    done = subprocess.run([sys.executable, "-c", program, "--help"], capture_output=True, text=True)
    assert "typeset" in done.stdout
    assert not {"pydantic", "pluto.mail", "pluto.service"} & set(done.stderr.split())


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("pluto ty", "typeset"),
        ("pluto typeset --barc", "--barcode"),
        ("pluto check --direction v", "vertical"),
        ("pluto typeset --paper nen", "nenga"),
    ],
)
def test_completion(typed, offered):
    words = {"_PLUTO_COMPLETE": "bash_complete", "COMP_WORDS": typed, "COMP_CWORD": str(typed.count(" "))}
    assert f"plain,{offered}" in command(env=os.environ | words).stdout.split()


def test_the_public_names_exist():
    assert all(callable(getattr(pluto, name)) for name in pluto.__all__)
    assert pluto.analyze("世田谷区若林1-2-3", 1540023).line1 == "東京都世田谷区若林1-2-3"


@pytest.mark.parametrize("name", ["init", "tenant", "serve", "jobs"])
def test_on_windows_the_service_says_in_one_line_that_it_cannot_run(name, monkeypatch):
    monkeypatch.setattr(sys.modules["pluto.cli.main"], "sys", SimpleNamespace(platform="win32"))
    done = CliRunner().invoke(group, [name])
    assert (done.exit_code, done.stderr.count("\n")) == (2, 1)
    assert "[service_needs_linux]" in done.stderr


def test_json_is_whole_on_an_output_in_cp932(tmp_path):
    cp932, db = CliRunner(charset="cp932"), f"sqlite:///{tmp_path}/jobs.db"
    shown = cp932.invoke(group, ["address", "世田谷区若林1-2-3 𠮷田ビル"]).stdout_bytes
    assert json.loads(shown.decode("ascii"))["building"] == "𠮷田ビル"

    pluto.ingest(FEED, tmp_path / "out", source="acme", db=db, today="2026-12-25", workers=1)
    words = ["postings", "--source", "acme", "--db", db]
    escaped, plain = (runner.invoke(group, words).stdout_bytes for runner in (cp932, CliRunner()))
    assert (escaped.isascii(), plain.isascii()) == (True, False)
    assert list(map(json.loads, escaped.splitlines())) == list(map(json.loads, plain.splitlines()))
