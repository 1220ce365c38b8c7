"""The converter on this machine. Its worker stays warm from one task to the next, for one owner."""

import os
import shlex
import shutil
import sys
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from pluto.documents import messages
from pluto.documents.converter import Converted, Page, Stored
from pluto.documents.settings import DocumentSettings
from pluto.documents.soffice import find_soffice
from pluto.documents.worker import Worker
from pluto.findings import Fault, Problem, Refusal

TASKS_PER_WORKER = 200  # LibreOffice grows as it works
# What a worker may report. It has opened a stranger's file, so nothing else that it says is believed.
PROBLEMS: dict[str, tuple[type[Problem], tuple[str, ...]]] = {
    "blank": (Refusal, ()),
    "damaged": (Refusal, ("bytes",)),
    "password_protected": (Refusal, ()),
    "too_large": (Refusal, ("setting", "limit")),
    "libreoffice_missing": (Fault, ()),
}


@dataclass
class _Warm:
    converter: "LocalConverter"
    worker: Worker
    tasks: int = 0
    pdf: object = None  # tells the PDF that the worker holds from any other


class _Slot(threading.local):
    """A sandbox ends with the thread that started it, so each thread has its own."""

    warm: _Warm | None = None


_slot = _Slot()
if sys.platform != "win32":
    os.register_at_fork(after_in_child=lambda: setattr(_slot, "warm", None))


def stop_warm_converter() -> None:
    """End this thread's worker now. Otherwise it ends with the thread or the process."""
    if _slot.warm:
        _slot.warm.worker.close()
        _slot.warm = None


@dataclass(frozen=True)
class LocalConverter:
    """Equal converters share a warm worker. Another owner or other settings end it."""

    settings: DocumentSettings
    owner: str = ""

    def convert(self, source: Stored, type: str, pdf: Stored) -> Converted:
        settings, soffice = self.settings, find_soffice()
        command = _site_command(settings.converter.get(type, ""))
        request = messages.Convert(
            type, command, str(soffice) if soffice else None, settings.max_pages, settings.max_pixels
        )
        if command:
            named = {path for path in map(Path, command) if path.is_absolute() and path.is_file()}
            worker = Worker(settings.convert_memory_mb, settings.sandbox == "all", named | _office_folder())
            try:
                reply = self._exchange(worker, request, source, [pdf])
            finally:
                worker.close()
        else:
            warm = self._warm()
            warm.pdf = None
            try:
                reply = self._exchange(warm.worker, request, source, [pdf])
            except Fault as fault:
                if fault.code != "crashed" or warm.tasks == 1:
                    raise
                # An earlier document may be to blame.
                reply = self._exchange(self._warm().worker, request, source, [pdf])
        if reply.converted is None or not 0 < reply.converted.pages <= settings.max_pages:
            raise Fault("crashed")
        return reply.converted

    def render(
        self, pdf: Stored, size: int, images: Mapping[int, Stored], thumbnail: Stored | None
    ) -> list[Page]:
        warm, path = self._warm(), pdf.store.path(pdf.key)
        status = path.stat()
        this = (path, status.st_ino, status.st_size, status.st_mtime_ns)
        request = messages.Render(list(images), size, thumbnail is not None, has_pdf=warm.pdf == this)
        outputs = [*images.values(), *([thumbnail] if thumbnail else [])]
        warm.pdf = this
        reply = self._exchange(warm.worker, request, None if request.has_pdf else pdf, outputs)
        if len(reply.pages) != len(images):
            raise Fault("crashed")
        return reply.pages

    def _warm(self) -> _Warm:
        warm = _slot.warm
        if not (warm and warm.converter == self and warm.worker.alive and warm.tasks < TASKS_PER_WORKER):
            stop_warm_converter()
            worker = Worker(
                self.settings.convert_memory_mb, self.settings.sandbox != "none", _office_folder()
            )
            warm = _slot.warm = _Warm(self, worker)
        warm.tasks += 1
        return warm

    def _exchange(
        self, worker: Worker, request: object, source: Stored | None, outputs: Sequence[Stored]
    ) -> messages.Reply:
        with worker.task(self.settings.convert_seconds) as (requests, replies):
            messages.send(requests, request)
            if source:
                with source.store.path(source.key).open("rb") as file:
                    messages.send_file(requests, file)
            reply = messages.receive(replies, messages.Reply)
            if reply.code and reply.code not in PROBLEMS:
                raise Fault("crashed")
            for store, key in () if reply.code else outputs:
                with store.create(key) as output:
                    messages.receive_file(replies, output, worker.memory_bytes)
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
    """LibreOffice from its makers lies under /opt, where the sandbox would not see it."""
    soffice = find_soffice()
    if soffice is None:
        return set()
    return {soffice.parents[1] if soffice.parent.name == "program" else soffice}
