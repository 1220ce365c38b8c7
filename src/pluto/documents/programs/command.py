"""A site's own converter command: how it is written, how it is run, and what its exit codes mean."""

import shlex
import subprocess
import sys
from pathlib import Path

from pluto.documents.formats.refusals import damaged
from pluto.findings import Fault, Problem, Refusal

# The scripts in deploy/converters/ end with these. Any other code but 0 is a crash.
LOCKED, DAMAGED, BLANK, TIMED_OUT, NO_PROGRAM, NOT_ALLOWED, BLOCKED_TYPE, PROGRAM_BUSY, NO_EXPORT = range(
    80, 89
)
OWN_SHARE = 0.9  # of the time limit, so that a command can clear up before it is killed


def command_words(command: str, windows: bool = sys.platform == "win32") -> list[str]:
    """The command split as a shell would. On Windows a backslash is part of a path. An open quote is a ValueError."""
    words = shlex.shlex(command, posix=True)
    words.whitespace_split, words.commenters, words.escape = True, "", "" if windows else "\\"
    return list(words)


def run_command(words: list[str], source: Path, pdf: Path, seconds: float) -> None:
    """Have the command write `pdf`, or raise the problem that it reports."""
    limit = max(1, int(seconds * OWN_SHARE))
    places = {"{input}": source, "{output}": pdf, "{outdir}": pdf.parent, "{seconds}": limit}
    for mark, value in places.items():
        words = [word.replace(mark, str(value)) for word in words]
    program = Path(words[0]).name
    problems: dict[int, Problem] = {
        LOCKED: Refusal("password_protected"),
        DAMAGED: damaged(source),
        BLANK: Refusal("blank"),
        TIMED_OUT: Fault("timed_out", seconds=limit),
        NO_PROGRAM: Fault("converter_program_missing", program=program),
        NOT_ALLOWED: Fault("converter_not_allowed", program=program),
        BLOCKED_TYPE: Refusal("converter_blocks_type"),
        PROGRAM_BUSY: Fault("converter_program_busy", program=program),
        NO_EXPORT: Refusal("converter_cannot_export"),
    }
    if code := subprocess.run(words, cwd=pdf.parent, check=False).returncode:
        raise problems.get(code, Fault("crashed"))
    if not pdf.is_file():
        raise damaged(source)
