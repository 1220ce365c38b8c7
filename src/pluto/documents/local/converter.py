"""The converter on this machine. Its process stays warm from one task to the next, for one owner."""

import os
import shlex
import shutil
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pluto.documents import pipes
from pluto.documents.converter import Converted, DrawnPage, StoredFile
from pluto.documents.local.process import ConverterProcess
from pluto.documents.programs.soffice import find_soffice
from pluto.documents.settings import DocumentSettings
from pluto.findings import Fault, Problem, Refusal

TASKS_PER_PROCESS = 200  # LibreOffice grows as it works
# What a process may report. It has opened a stranger's file, so nothing else that it says is believed.
PROBLEMS: dict[str, tuple[type[Problem], tuple[str, ...]]] = {
    "blank": (Refusal, ()),
    "damaged": (Refusal, ("bytes",)),
    "password_protected": (Refusal, ()),
    "too_large": (Refusal, ("setting", "limit")),
    "libreoffice_missing": (Fault, ()),
}


@dataclass
class _WarmProcess:
    converter: "LocalConverter"
    process: ConverterProcess
    tasks: int = 0
    pdf: object = None  # tells the PDF that the process holds from any other


class _ThreadState(threading.local):
    """Each thread's own warm process, because a sandbox ends with the thread that started it."""

    warm: _WarmProcess | None = None


_thread = _ThreadState()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=lambda: setattr(_thread, "warm", None))


def stop_warm_converter() -> None:
    """End this thread's process now. Otherwise it ends with the thread or the process."""
    if _thread.warm:
        _thread.warm.process.close()
        _thread.warm = None


@dataclass(frozen=True)
class LocalConverter:
    """A `Converter` on this machine. Equal ones share a warm process; another owner or other settings end it."""

    settings: DocumentSettings
    owner: str = ""

    def convert(self, source: StoredFile, type: str, pdf: StoredFile) -> Converted:
        settings, soffice = self.settings, find_soffice()
        command = _site_command(settings.converter.get(type, ""))
        request = pipes.ConvertRequest(
            type, command, str(soffice) if soffice else None, settings.max_pages, settings.max_pixels
        )
        if command:
            named = {path for path in map(Path, command) if path.is_absolute() and path.is_file()}
            process = ConverterProcess(
                settings.convert_memory_mb, settings.sandbox == "all", named | _office_folder()
            )
            try:
                reply = self._exchange(process, request, source, [pdf])
            finally:
                process.close()
        else:
            warm = self._warm()
            warm.pdf = None
            try:
                reply = self._exchange(warm.process, request, source, [pdf])
            except Fault as fault:
                if fault.code != "crashed" or warm.tasks == 1:
                    raise
                # An earlier document may be to blame.
                reply = self._exchange(self._warm().process, request, source, [pdf])
        if reply.converted is None or not 0 < reply.converted.pages <= settings.max_pages:
            raise Fault("crashed")
        return reply.converted

    def render(
        self, pdf: StoredFile, size: int, images: Mapping[int, StoredFile], thumbnail: StoredFile | None
    ) -> list[DrawnPage]:
        warm, path = self._warm(), pdf.store.path(pdf.key)
        status = path.stat()
        this = (path, status.st_ino, status.st_size, status.st_mtime_ns)
        request = pipes.RenderRequest(list(images), size, thumbnail is not None, has_pdf=warm.pdf == this)
        outputs = [*images.values(), *([thumbnail] if thumbnail else [])]
        warm.pdf = this
        reply = self._exchange(warm.process, request, None if request.has_pdf else pdf, outputs)
        if len(reply.pages) != len(images):
            raise Fault("crashed")
        return reply.pages

    def _warm(self) -> _WarmProcess:
        warm = _thread.warm
        if not (warm and warm.converter == self and warm.process.alive and warm.tasks < TASKS_PER_PROCESS):
            stop_warm_converter()
            process = ConverterProcess(
                self.settings.convert_memory_mb, self.settings.sandbox != "none", _office_folder()
            )
            warm = _thread.warm = _WarmProcess(self, process)
        warm.tasks += 1
        return warm

    def _exchange(
        self,
        process: ConverterProcess,
        request: object,
        source: StoredFile | None,
        outputs: Sequence[StoredFile],
    ) -> pipes.ProcessReply:
        with process.task(self.settings.convert_seconds) as (requests, replies):
            pipes.send(requests, request)
            if source:
                with source.store.path(source.key).open("rb") as file:
                    pipes.send_file(requests, file)
            reply = pipes.receive(replies, pipes.ProcessReply)
            if reply.code and reply.code not in PROBLEMS:
                raise Fault("crashed")
            for store, key in () if reply.code else outputs:
                with store.create(key) as output:
                    pipes.receive_file(replies, output, process.memory_bytes)
        if reply.code:
            kind, names = PROBLEMS[reply.code]
            raise kind(reply.code, **{name: reply.values.get(name, "")[:40] for name in names})
        return reply


def _site_command(text: str) -> list[str]:
    """The command's words, with the program's full path."""
    words = shlex.split(text)
    if not words:
        return []
    if not (program := shutil.which(words[0])):
        raise Fault("converter_missing", program=words[0])
    return [str(Path(program).absolute()), *words[1:]]


def _office_folder() -> set[Path]:
    """LibreOffice's folder, for the sandbox to see: its makers install it under /opt."""
    soffice = find_soffice()
    if soffice is None:
        return set()
    return {soffice.parents[1] if soffice.parent.name == "program" else soffice}
