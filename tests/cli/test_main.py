import os
import subprocess
import sys

import click
import pytest

import pluto
from pluto.cli.main import COMMANDS
from pluto.cli.main import pluto as group
from tests.jobs import command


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
