"""The converter that hands each task to another host."""

import os
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from typing import TYPE_CHECKING

from pluto.documents.converter import FAILURE_CAUSES, Converted, DrawnPage, PageText, StoredFile
from pluto.documents.remote.hosts import ConverterHost, call, problem_in
from pluto.documents.remote.protocol import (
    TASKS,
    ConvertWork,
    HostLimits,
    HostReply,
    HostTask,
    RecognizeWork,
    RenderWork,
    Work,
)
from pluto.documents.remote.routing import HostChoice
from pluto.documents.settings import DocumentSettings
from pluto.findings import Fault

if TYPE_CHECKING:
    from pluto.pipeline.bucket import BucketStore

TRANSFER_SECONDS = 120


@dataclass(frozen=True)
class RemoteConverter:
    """A `Converter` on other hosts. Raises the fault `converters_down` if none can take a task now.

    A host writes only to `scratch`, under a name made for that one attempt, and the files are put in their
    places from here. So a host that was given up for dead, and then finishes, overwrites nothing.
    """

    hosts: tuple[ConverterHost, ...]
    token: str = field(repr=False)
    scratch: "BucketStore"
    settings: DocumentSettings  # only the limits travel: programs are each host's own affair
    owner: str = ""
    job: str = ""  # for the host's log
    wait_seconds: float = 30  # for a slot, while hosts are busy

    def convert(self, source: StoredFile, type: str, pdf: StoredFile) -> Converted:
        converted = self._run(type, ConvertWork(type), source, [pdf]).converted
        assert converted
        return converted

    def render(
        self, pdf: StoredFile, size: int, images: Mapping[int, StoredFile], thumbnail: StoredFile | None
    ) -> list[DrawnPage]:
        outputs = [*images.values(), *([thumbnail] if thumbnail else [])]
        return self._run("pdf", RenderWork(list(images), size, thumbnail is not None), pdf, outputs).pages

    def recognize(self, pdf: StoredFile, page: int) -> PageText | None:
        return self._run("pdf", RecognizeWork(page), pdf, []).recognized

    def _run(self, type: str, work: Work, source: StoredFile, outputs: Sequence[StoredFile]) -> HostReply:
        choice = HostChoice(self.hosts, type, self.wait_seconds)
        with self._scratch_folder() as folder:
            signable = _signable(source, folder)
            for host in choice:
                attempt = folder.within(os.urandom(8).hex())
                try:
                    reply = self._ask(host, work, signable, attempt, len(outputs))
                except Fault as fault:
                    if fault.code in FAILURE_CAUSES or fault.code.startswith("storage_"):
                        raise
                    choice.pass_over(host, fault)
                else:
                    for number, output in enumerate(outputs):
                        _put_in_place(attempt, str(number), output)
                    return reply
        raise choice.failure()

    def _ask(
        self,
        host: ConverterHost,
        work: Work,
        source: tuple["BucketStore", str],
        attempt: "BucketStore",
        count: int,
    ) -> HostReply:
        """A reply that fits the work, and whose files are all in `attempt`."""
        settings, keys = self.settings, [str(number) for number in range(count)]
        seconds = 2 * settings.convert_seconds + TRANSFER_SECONDS  # a crashed conversion is tried again
        task = HostTask(
            job=self.job,
            owner=sha256(self.owner.encode()).hexdigest(),
            slots=host.slots,
            limits=HostLimits(settings.convert_seconds, settings.max_pages, settings.max_pixels),
            work=work,
            source=source[0].sign(source[1], "GET", seconds),
            outputs=[attempt.sign(key, "PUT", seconds) for key in keys],
            long_reply=True,
        )
        reply = call(host, self.token, TASKS, task, HostReply, seconds)
        if reply.code:
            raise problem_in(reply)
        if isinstance(work, ConvertWork):
            fits = reply.converted is not None and 0 < reply.converted.pages <= settings.max_pages
        else:
            fits = isinstance(work, RecognizeWork) or len(reply.pages) == len(work.pages)
        if not fits or {entry.key for entry in attempt.entries()} != set(keys):
            raise Fault("converter_protocol")
        return reply

    @contextmanager
    def _scratch_folder(self) -> Iterator["BucketStore"]:
        folder = self.scratch.within(os.urandom(8).hex())
        try:
            yield folder
        finally:
            with suppress(Fault):  # whoever owns `scratch` sweeps it
                folder.clear()


def _signable(file: StoredFile, folder: "BucketStore") -> tuple["BucketStore", str]:
    """The file where it is, if that is a bucket, or else a copy in `folder`."""
    if isinstance(file.store, type(folder)):
        file.store.entry(file.key)  # a missing file or an outage is no fault of a host's
        return file.store, file.key
    with file.store.path(file.key).open("rb") as original, folder.create("source") as copy:
        shutil.copyfileobj(original, copy)
    return folder, "source"


def _put_in_place(attempt: "BucketStore", key: str, output: StoredFile) -> None:
    if isinstance(output.store, type(attempt)):
        attempt.copy(key, output.store, output.key)
    else:
        with output.store.create(output.key) as file:
            file.writelines(attempt.chunks(key))
