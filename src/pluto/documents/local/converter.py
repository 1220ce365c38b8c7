"""The converter on this machine. Its process stays warm from one task to the next, for one owner."""

import os
import shutil
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pluto.documents import pipes
from pluto.documents.converter import Converted, DrawnPage, PageText, StoredFile
from pluto.documents.local.process import ConverterProcess
from pluto.documents.programs.command import command_words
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
    "text_encoding": (Refusal, ()),
    "libreoffice_missing": (Fault, ()),
    "heif_missing": (Fault, ()),
    "timed_out": (Fault, ("seconds",)),
    "converter_program_missing": (Fault, ("program",)),
    "converter_program_busy": (Fault, ("program",)),
    "converter_not_allowed": (Fault, ("program",)),
    "converter_blocks_type": (Refusal, ()),
    "converter_cannot_export": (Refusal, ()),
}


@dataclass
class _WarmProcess:
    made_for: tuple[str, int, bool]  # the owner, the memory limit, and whether it is in the sandbox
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
    """A `Converter` on this machine. They share a warm process, until the owner or its confinement changes."""

    settings: DocumentSettings
    owner: str = ""

    def convert(self, source: StoredFile, type: str, pdf: StoredFile) -> Converted:
        settings, soffice = self.settings, find_soffice()
        command = _site_command(settings.converter.get(type, ""))
        limits = settings.max_pages, settings.max_pixels, settings.convert_seconds
        request = pipes.ConvertRequest(type, command, str(soffice) if soffice else None, *limits)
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
        process, has_pdf = self._warm_with(pdf)
        request = pipes.RenderRequest(list(images), size, thumbnail is not None, has_pdf)
        outputs = [*images.values(), *([thumbnail] if thumbnail else [])]
        reply = self._exchange(process, request, None if has_pdf else pdf, outputs)
        if len(reply.pages) != len(images):
            raise Fault("crashed")
        return reply.pages

    def recognize(self, pdf: StoredFile, page: int) -> PageText | None:
        process, has_pdf = self._warm_with(pdf)
        request = pipes.RecognizeRequest(page, has_pdf)
        return self._exchange(process, request, None if has_pdf else pdf, []).recognized

    def _warm_with(self, pdf: StoredFile) -> tuple[ConverterProcess, bool]:
        """The process for a task on `pdf`, and whether it holds that file already."""
        warm, path = self._warm(), pdf.store.path(pdf.key)
        status = path.stat()
        held, warm.pdf = warm.pdf, (path, status.st_ino, status.st_size, status.st_mtime_ns)
        return warm.process, held == warm.pdf

    def _warm(self) -> _WarmProcess:
        warm, confines = _thread.warm, (self.settings.convert_memory_mb, self.settings.sandbox != "none")
        made_for = (self.owner, *confines)
        if not (warm and warm.made_for == made_for and warm.process.alive and warm.tasks < TASKS_PER_PROCESS):
            stop_warm_converter()
            warm = _thread.warm = _WarmProcess(made_for, ConverterProcess(*confines, _office_folder()))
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
    words = command_words(text)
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
