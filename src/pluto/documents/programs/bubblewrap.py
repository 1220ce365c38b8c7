"""Builds the sandbox: programs and fonts to read, a folder in memory to write, and nothing else."""

import os
import shutil
import signal
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from pluto.findings import Fault

NOBODY = "65534"
SYSTEM = (
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec", "/usr/share"),
    *("/usr/local/bin", "/usr/local/lib", "/etc/alternatives", "/etc/ld.so.cache", "/etc/localtime"),
    *("/etc/fonts", "/usr/local/share/fonts", "/var/cache/fontconfig"),
    *("/etc/libreoffice", "/var/lib/libreoffice", "/var/spool/libreoffice"),
)
SCRATCH = "/tmp"


def bubblewrap_version() -> str:
    """The version, once a sandbox has been seen to start. Raises a fault that says what to do."""
    trial = subprocess.run(
        [*sandbox_command((), 1 << 20), _program(), "--version"], capture_output=True, text=True, check=False
    )
    if trial.returncode:
        raise Fault("sandbox_failed", cause=trial.stderr.strip())
    return trial.stdout.strip()


def sandbox_command(readable: Iterable[Path], scratch_bytes: int) -> list[str]:
    """The words to put before a command. Everything that it starts ends with it, or with the calling thread."""
    words = [
        _program(),
        "--unshare-all",
        "--unshare-user",
        "--die-with-parent",
        "--new-session",
        "--as-pid-1",
    ]
    words += ["--uid", NOBODY, "--gid", NOBODY, "--cap-drop", "ALL", "--hostname", "sandbox"]
    words += ["--proc", "/proc", "--dev", "/dev", "--size", str(scratch_bytes), "--tmpfs", SCRATCH]
    for path in (*SYSTEM, _program(), *sorted(map(str, readable))):
        if path in SYSTEM or not any(map(Path(path).is_relative_to, SYSTEM)):
            words += ["--ro-bind-try", path, path]
    return [*words, "--remount-ro", "/", "--remount-ro", "/dev", "--chdir", SCRATCH, "--"]


def end_sandbox(process: subprocess.Popen[bytes]) -> None:
    """Kill the sandbox's first process. bwrap then ends only after all the others, and leaves no zombie."""
    with suppress(OSError, subprocess.TimeoutExpired):
        if process.poll() is None:
            for pid in Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split():
                os.kill(int(pid), signal.SIGKILL)
            process.wait(5)
    process.kill()


def _program() -> str:
    if sys.platform != "linux":
        raise Fault("sandbox_needs_linux")
    if path := shutil.which("bwrap"):
        return path
    raise Fault("bubblewrap_missing")
