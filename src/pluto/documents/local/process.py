"""The converter process, which opens documents: its start, its time limit and its end."""

import errno
import os
import shutil
import signal
import subprocess
import sys
import sysconfig
import tempfile
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from importlib.util import find_spec
from multiprocessing.util import Finalize
from pathlib import Path
from typing import IO

import msgspec

from pluto.documents.programs.bubblewrap import SCRATCH, end_sandbox, sandbox_command
from pluto.documents.programs.windows_job import confine
from pluto.findings import Fault

PACKAGE = Path(__file__).resolve().parents[1]
LIBRARIES = (
    "PIL",
    "msgspec",
    "pikepdf",
    "pylopdf_fonts_jp",
    "pypdfium2",
    "nh3",
    "markdown_it",
    "mdurl",
    "charset_normalizer",
    "olefile",
    "msoffcrypto",
    "cryptography",
    "lxml",
)
START_SECONDS = 60
# Programs on Windows do not start without these. None holds a secret.
WINDOWS_VARIABLES = (
    "ALLUSERSPROFILE APPDATA COMMONPROGRAMFILES COMMONPROGRAMFILES(X86) COMSPEC LOCALAPPDATA PATHEXT"
    " PROCESSOR_ARCHITECTURE PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86) SYSTEMDRIVE SYSTEMROOT USERPROFILE WINDIR"
).split()


class ConverterProcess:
    """One process, with a folder of its own. Files reach it through its pipes only."""

    def __init__(self, memory_mb: int, sandboxed: bool, readable: Iterable[Path] = ()) -> None:
        python = Path(getattr(sys, "_base_executable", sys.executable)).resolve()
        libraries = _library_folders()
        words = [str(python), "-I", "-S", str(PACKAGE / "inside" / "start.py"), str(memory_mb)]
        words += map(str, libraries)
        if sandboxed:
            installed = (python, sysconfig.get_path("stdlib"), Path(sys.base_prefix, "lib"), PACKAGE.parent)
            shown = {*(Path(path).resolve() for path in installed), *libraries, *readable}
            words = [*sandbox_command(shown, memory_mb << 20), *words]
        folder = None if sandboxed else tempfile.mkdtemp(prefix="pluto-")
        self._process = subprocess.Popen(
            words,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            cwd=folder or "/",
            env=_environment(folder or SCRATCH),
            start_new_session=True,  # each of these two keeps Ctrl-C from it, on its own system
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
        )
        if sys.platform == "win32":
            self._kill = confine(self._process.pid, memory_mb << 20)
        else:
            self._kill = partial(end_sandbox if sandboxed else _end_group, self._process)
        self.memory_bytes = memory_mb << 20
        # Unlike atexit, this also runs when a pool's process ends, and never in a forked copy.
        self.close = Finalize(self, _end, (self._process, self._kill, folder), exitpriority=0)
        self._await_start(sandboxed)

    @property
    def alive(self) -> bool:
        return self.close.still_active() and self._process.poll() is None

    @contextmanager
    def task(self, seconds: float) -> Iterator[tuple[IO[bytes], IO[bytes]]]:
        """The pipes to and from the process. Whatever interrupts the exchange ends the process."""
        assert self._process.stdin
        assert self._process.stdout
        late = threading.Event()

        def give_up() -> None:
            late.set()
            self._kill()

        timer = threading.Timer(seconds, give_up)
        timer.start()
        try:
            yield self._process.stdin, self._process.stdout
        except BaseException as error:
            timer.cancel()
            self.close()
            if not (isinstance(error, EOFError | msgspec.DecodeError) or _is_broken_pipe(error)):
                raise
            raise Fault("timed_out", seconds=f"{seconds:g}") if late.is_set() else Fault("crashed") from None
        finally:
            timer.cancel()
            timer.join()

    def _await_start(self, sandboxed: bool) -> None:
        """The process sends one byte once it is ready."""
        assert self._process.stderr
        with self.task(START_SECONDS) as (_, replies):
            if not replies.read(1):
                complaint = self._process.stderr.read().decode(errors="replace").strip()
                cause = complaint.rpartition("\n")[2]
                raise Fault("sandbox_failed" if sandboxed else "system_error", cause=cause)


def _environment(scratch: str) -> dict[str, str]:
    variables = {"PATH": os.environ.get("PATH", os.defpath), "LANG": "C.UTF-8", "TMPDIR": scratch}
    if sys.platform == "win32":
        variables |= {name: os.environ[name] for name in WINDOWS_VARIABLES if name in os.environ}
        variables |= {"TEMP": scratch, "TMP": scratch}
    return variables


def _is_broken_pipe(error: BaseException) -> bool:
    """Windows calls it an invalid argument."""
    return isinstance(error, OSError) and error.errno in (errno.EPIPE, errno.EINVAL) and not error.filename


def _library_folders() -> list[Path]:
    """The folders of `LIBRARIES`. The rest of `sys.path` stays hidden: it can be anybody's working folder."""
    origins = (spec.origin for spec in map(find_spec, LIBRARIES) if spec and spec.origin)
    return list(dict.fromkeys(Path(origin).resolve().parents[1] for origin in origins))


def _end_group(process: subprocess.Popen[bytes]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)


def _end(process: subprocess.Popen[bytes], kill: Callable[[], None], folder: str | None) -> None:
    kill()
    with suppress(OSError):  # a broken pipe
        process.__exit__(None, None, None)  # closes the pipes
    process.wait()
    if folder:
        shutil.rmtree(folder, ignore_errors=True)
