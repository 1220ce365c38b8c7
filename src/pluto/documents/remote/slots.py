"""Runs a host's tasks. Each slot is a thread, because a warm converter belongs to the thread that started it."""

import shutil
import threading
from concurrent.futures import Future
from pathlib import Path
from queue import Empty, SimpleQueue

from msgspec.structs import asdict

from pluto.documents.converter import StoredFile
from pluto.documents.formats.refusals import too_large
from pluto.documents.local import LocalConverter, stop_warm_converter
from pluto.documents.remote.protocol import ConvertWork, HostReply, HostTask, RecognizeWork
from pluto.documents.remote.signed_urls import AllowedStores
from pluto.documents.settings import DocumentSettings
from pluto.findings import Refusal, as_problem
from pluto.pipeline import FolderStore

IDLE_SECONDS = 120  # after which nothing of a slot's last document is left, in memory or on disk


class Slots:
    """A host's slots. A task starts at once or is declined: only the workers keep a queue."""

    def __init__(self, count: int, settings: DocumentSettings, stores: AllowedStores, folder: Path) -> None:
        self.count = count
        self._lock = threading.Lock()
        self._idle = [_SlotThread(self, settings, stores, folder / str(number)) for number in range(count)]

    @property
    def running(self) -> int:
        return self.count - len(self._idle)

    def start(self, task: HostTask) -> Future[HostReply] | None:
        """Start the task in a slot that is warm for its owner, or else in the longest idle one. None if busy."""
        with self._lock:
            if self.running >= min(self.count, task.slots):
                return None
            slot = next((slot for slot in reversed(self._idle) if slot.owner == task.owner), self._idle[0])
            self._idle.remove(slot)
        reply: Future[HostReply] = Future()
        slot.tasks.put((task, reply))
        return reply

    def release(self, slot: "_SlotThread") -> None:
        with self._lock:
            self._idle.append(slot)


class _SlotThread:
    def __init__(self, slots: Slots, settings: DocumentSettings, stores: AllowedStores, folder: Path) -> None:
        self.tasks: SimpleQueue[tuple[HostTask, Future[HostReply]]] = SimpleQueue()
        self.owner: str | None = None
        self._settings, self._stores = settings, stores
        self._folder, self._outputs = FolderStore(folder), FolderStore(folder / "out")
        self._held = ""  # the version of the last source: the blocks of one PDF fetch it once
        threading.Thread(target=self._serve, args=(slots,), daemon=True).start()

    def _serve(self, slots: Slots) -> None:
        while True:
            try:
                task, future = self.tasks.get(timeout=IDLE_SECONDS)
            except Empty:
                self._forget()
                continue
            try:
                reply = self._run(task)
            except Exception as error:
                problem = as_problem(error)
                reply = HostReply(
                    code=problem.code, values=problem.values, refused=isinstance(problem, Refusal)
                )
            shutil.rmtree(self._outputs.root, ignore_errors=True)
            slots.release(self)
            future.set_result(reply)

    def _run(self, task: HostTask) -> HostReply:
        if task.owner != self.owner:
            self._forget()
            self.owner = task.owner
        lowest = {
            name: min(value, getattr(self._settings, name)) for name, value in asdict(task.limits).items()
        }
        converter = LocalConverter(self._settings.model_copy(update=lowest), task.owner)
        outputs = [StoredFile(self._outputs, str(number)) for number in range(len(task.outputs))]
        if isinstance(work := task.work, ConvertWork):
            source = self._fetch(task.source, "max_document_mb")
            reply = HostReply(converted=converter.convert(source, work.type, outputs[0]))
        elif isinstance(work, RecognizeWork):
            source = self._fetch(task.source, "convert_memory_mb")
            reply = HostReply(recognized=converter.recognize(source, work.page))
        else:
            source = self._fetch(task.source, "convert_memory_mb")  # the largest PDF that a converter makes
            images = dict(zip(work.pages, outputs, strict=False))
            thumbnail = outputs[-1] if work.thumbnail else None
            reply = HostReply(pages=converter.render(source, work.size, images, thumbnail))
        for url, (store, key) in zip(task.outputs, outputs, strict=True):
            self._stores.send(url, store.path(key))
        return reply

    def _fetch(self, url: str, setting: str) -> StoredFile:
        limit, held, self._held = getattr(self._settings, setting), self._held, ""
        self._folder.root.mkdir(exist_ok=True)
        file = self._folder.path("source")
        self._held = self._stores.fetch(url, file, limit << 20, too_large(setting, limit), held)
        return StoredFile(self._folder, file.name)

    def _forget(self) -> None:
        self.owner, self._held = None, ""
        stop_warm_converter()
        shutil.rmtree(self._folder.root, ignore_errors=True)
