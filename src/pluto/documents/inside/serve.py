"""The converter process's loop: a request and its file in, a reply and its files out."""

import ctypes
import os
import select
import shutil
import signal
import sys
import tempfile
import threading
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

import pylopdf_fonts_jp

from pluto.documents import pipes
from pluto.documents.formats.refusals import too_large
from pluto.documents.inside.convert import Conversion
from pluto.documents.inside.pdfs import recognize_page, render, use_fonts
from pluto.documents.programs.soffice import PROFILE
from pluto.findings import Problem

FONTS = Path(pylopdf_fonts_jp.__file__).parent
M_TRIM_THRESHOLD, M_MMAP_THRESHOLD = -1, -3  # of glibc's mallopt
AnyRequest = pipes.ConvertRequest | pipes.RenderRequest | pipes.RecognizeRequest


def serve(memory_mb: int) -> None:
    """Answer requests until the pipe closes. Any exception but a `Problem` ends the process: a crash."""
    home = _make_home()
    _keep_freed_memory()
    use_fonts(FONTS)
    requests, replies = _take_pipes()
    watcher = threading.Thread(target=_end_with, args=(requests, home), daemon=True)
    watcher.start()
    replies.write(b"\0")
    replies.flush()
    conversion, task, source = Conversion(home, memory_mb), home / "task", home / "source"
    while True:
        try:
            request = pipes.receive(requests, cast("type[AnyRequest]", AnyRequest))
        except EOFError:
            return watcher.join()
        if isinstance(request, pipes.ConvertRequest) or not request.has_pdf:
            with source.open("wb") as file:
                pipes.receive_file(requests, file)
        task.mkdir()
        try:
            if isinstance(request, pipes.ConvertRequest):
                pdf, converted = conversion.run(request, source.rename(task / f"document.{request.format}"))
                reply, files = pipes.ProcessReply(converted=converted), [pdf]
            elif isinstance(request, pipes.RecognizeRequest):
                reply, files = pipes.ProcessReply(recognized=recognize_page(source, request.page, task)), []
            else:
                pages, files = render(request, source, task)
                reply = pipes.ProcessReply(pages=pages)
        except (Problem, MemoryError) as error:
            problem = error if isinstance(error, Problem) else too_large("convert_memory_mb", memory_mb)
            reply, files = pipes.ProcessReply(code=problem.code, values=problem.values), []
        pipes.send(replies, reply)
        for path in files:
            with path.open("rb") as output:
                pipes.send_file(replies, output)
        shutil.rmtree(task)


def _make_home() -> Path:
    """A home folder in which LibreOffice finds Japanese fonts on any machine."""
    home = Path(tempfile.mkdtemp())
    if sys.platform == "win32":  # which has no fontconfig, and Japanese fonts of its own
        return home
    (home / ".config/fontconfig").mkdir(parents=True)
    shutil.copyfile(PROFILE / "fonts.conf", home / ".config/fontconfig/fonts.conf")
    (home / ".fonts").symlink_to(FONTS)
    os.environ.update(HOME=str(home), XDG_CONFIG_HOME=str(home / ".config"))
    return home


def _keep_freed_memory() -> None:
    """Have glibc use one page's buffers again for the next. Getting them anew takes a quarter of a page's time."""
    if sys.platform == "linux":
        with suppress(AttributeError):  # another C library
            ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, 32 << 20)
            ctypes.CDLL(None).mallopt(M_TRIM_THRESHOLD, 96 << 20)


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the pipes from libraries and child processes, which print what they like."""
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in (0, 1, 2):
        os.dup2(nowhere, descriptor)
    return requests, replies


def _end_with(requests: IO[bytes], home: Path) -> None:
    """Wait until Pluto has gone, then clear up and exit. Without a sandbox, nothing else would."""
    if sys.platform == "win32":  # its job ends it
        return
    hangup = select.poll()
    hangup.register(requests, select.POLLHUP)
    hangup.poll()
    shutil.rmtree(home, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)
    os._exit(1)  # the first process of a sandbox cannot signal itself
