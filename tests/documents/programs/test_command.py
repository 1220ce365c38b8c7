"""A site's converter command, the two in deploy/converters, and a host on Windows."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from pluto.documents.local.converter import PROBLEMS
from pluto.documents.programs import command
from pluto.findings import Problem
from tests.documents.samples import write, zipped

SCRIPTS = Path(__file__).parents[3] / "deploy/converters"
CODES = {
    "Locked": "password_protected",
    "Damaged": "damaged",
    "Blank": "blank",
    "TimedOut": "timed_out",
    "NoProgram": "converter_program_missing",
    "NotAllowed": "converter_not_allowed",
    "BlockedType": "converter_blocks_type",
    "Busy": "converter_program_busy",
    "NoExport": "converter_cannot_export",
}


def outcome(words, source, seconds=60):
    try:
        command.run_command(words, source, source.with_suffix(".pdf"), seconds)
    except Problem as problem:
        return problem
    return None


def test_a_windows_path_keeps_its_backslashes():
    text = r'"C:\Program Files\a.exe" -File C:\pluto\#1.ps1 {input}'
    assert command.command_words(text, windows=True) == [
        r"C:\Program Files\a.exe",
        "-File",
        r"C:\pluto\#1.ps1",
        "{input}",
    ]
    assert command.command_words(r"a\ b 'c d'", windows=False) == ["a b", "c d"]


def test_each_exit_code_of_the_powershell_script_is_a_problem_of_its_own(tmp_path):
    script = (SCRIPTS / "office-to-pdf.ps1").read_text("ascii")
    numbers = dict(re.findall(r"\b(\w+) = (8\d)\b", script))
    problems = {
        name: outcome(["sh", "-c", f"exit {number}"], write(tmp_path / "a.doc", b"a"))
        for name, number in numbers.items()
    }
    assert {name: problem.code for name, problem in problems.items()} == CODES
    for problem in problems.values():  # and it gets out of the converter process whole
        assert PROBLEMS[problem.code] == (type(problem), tuple(problem.values))
        assert problem.message("ja")


DOCUMENT = {"Index/Document.iwa": ""}
EXPORT = (
    """cd /; grep -q 'application "Keynote"' "$1" && test -f "$2" -a -f "$3" && echo pdf > "$3"; echo 0"""
)


@pytest.mark.parametrize(
    ("members", "stand_ins", "code"),
    [
        (DOCUMENT, {"osascript": EXPORT}, None),
        (DOCUMENT, {"osascript": "echo 0"}, "converter_cannot_export"),
        (
            DOCUMENT,
            {"osascript": "sed -n 's/.*-1743 then return \\([0-9]*\\).*/\\1/p' \"$1\""},
            "converter_not_allowed",
        ),
        (DOCUMENT, {"osascript": "exit 1"}, "crashed"),
        (DOCUMENT, {"osascript": "exec sleep 60"}, "timed_out"),
        (DOCUMENT, {"open": "exit 1"}, "converter_program_missing"),
        (DOCUMENT, {"pgrep": "exit 0"}, "converter_program_busy"),
        (DOCUMENT | {".iwpv2": ""}, {}, "password_protected"),
    ],
)
def test_the_shell_around_the_applescript(tmp_path, monkeypatch, members, stand_ins, code):
    """macOS's own programs are stand-ins here, so the AppleScript itself does not run."""
    listing = "printf '%s\\n' " + " ".join(members)
    for name, script in (
        {"open": "", "defaults": "", "pgrep": "exit 1", "unzip": listing} | stand_ins
    ).items():
        write(tmp_path / "bin" / name, f"#!/bin/sh\n{script}\n".encode()).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}:/usr/bin:/bin")
    words = [str(SCRIPTS / "iwork-to-pdf"), "a b.key", "a b.pdf", "{seconds}"]  # as they are typed by hand
    problem = outcome(words, write(tmp_path / "a b.key", zipped(members)), 1 if code == "timed_out" else 60)
    assert (problem and problem.code, (tmp_path / "a b.pdf").exists()) == (code, code is None)


WITHOUT_POSIX = """
import importlib, os, pkgutil, select, signal, socket, sys
sys.modules.update(dict.fromkeys(("fcntl", "grp", "pwd", "resource", "termios")))
import pluto.cli.converter, pluto.documents as documents
del select.poll, signal.SIGKILL, socket.AF_UNIX, os.killpg
for module in pkgutil.walk_packages(documents.__path__, "pluto.documents."):
    importlib.import_module(module.name)
sys.platform = "win32"
from pluto.cli import main
main()
"""


def test_without_posix_all_imports_and_the_sandbox_says_so_in_one_line():
    words = ["converter", "--store", "http://127.0.0.1:1", "--listen", "127.0.0.1:0", "--lang", "en"]
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_POSIX, *words],
        env={"PLUTO_CONVERTER_TOKEN": "a-token-for-the-tests"},
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, done.stderr.count("\n")) == (1, 1), done.stderr
    assert "--sandbox none. [sandbox_needs_linux]" in done.stderr
