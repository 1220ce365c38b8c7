"""Works out what job an upload is (its main file, its ticket and the files that it names), or why it is none."""

import hashlib
import tempfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, TypeVar

from pydantic import Field, NonNegativeInt, StringConstraints, ValidationError

from pluto.findings import Lang, Problem, Refusal, UsageError
from pluto.pipeline import JobTicket, read_ticket
from pluto.pipeline.toml_file import MAX_TICKET_BYTES, read_toml
from pluto.service.faults import blame
from pluto.service.inbox.uploads import (
    MOST_ENTRIES,
    MOST_LEVELS,
    TEMPORARY_ENDINGS,
    Upload,
    UploadEntry,
    decoded_name,
    is_temporary,
)
from pluto.service.logs import error_fields, log
from pluto.service.pipelines.served import ServedPipeline
from pluto.service.settings import SettingsTable, TenantPlan
from pluto.text import fold, is_litter

T = TypeVar("T")
Digest = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, pattern="^[0-9a-fA-F]{64}$")]
TICKET = "job.toml"
NOTEPADS_TICKET = "job.toml.txt"  # Windows adds the ending, and then hides it
MORE_LISTS = "more_lists"
OPERATORS_KEYS = ("workers", "block_rows")
NAME_BYTES = 255  # of a stored name, in UTF-8; the same name in Shift_JIS takes two thirds of that
MOST_IGNORED = 1000  # that a summary lists
NOTES = (".txt", ".md", ".log")  # the main file only if nothing else could be
PICTURES = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".gif", ".bmp", ".webp")
ARTWORK = (*PICTURES, ".docx", ".pptx", ".ttf", ".ttc", ".otf")
ARTWORK_DISCOUNT = 200  # a megabyte of it costs about as much time as 5 KB of rows


class IncompleteUpload(Refusal):
    """More of the upload may still arrive. It becomes a refusal only at the upload's deadline."""


class UploadManifest(SettingsTable):
    """The keys of `job.toml` that describe the upload. A plain size or hash is that of the main file."""

    file: str = ""
    file_size: NonNegativeInt | dict[str, NonNegativeInt] = Field(default_factory=dict)
    file_sha256: Digest | dict[str, Digest] = Field(default_factory=dict)


@dataclass(frozen=True)
class UploadContents:
    """The job that an upload holds."""

    main: str
    inputs: dict[str, UploadEntry]  # by the names that `main` and `ticket` use
    ticket: JobTicket
    ignored: list[str]  # the files that the job does not use
    lacks_pictures: bool = False  # cells may name pictures, and there is none of that kind

    @property
    def size(self) -> int:
        """The inputs' bytes, as a measure of the work. Ten rows with a large picture are still a small job."""
        return sum(
            entry.size // (ARTWORK_DISCOUNT if name != self.main and name.lower().endswith(ARTWORK) else 1)
            for name, entry in self.inputs.items()
        )


def examine(
    upload: Upload, entries: tuple[UploadEntry, ...], pipeline: ServedPipeline, plan: TenantPlan
) -> UploadContents:
    """The job in an upload. Raises `IncompleteUpload`, or the problem for which it is refused."""
    pipeline.load()  # a failure here is never the upload's
    try:
        return _contents(upload, entries, pipeline, plan)
    except (IncompleteUpload, OSError, MemoryError, ImportError):
        raise
    except Problem as problem:
        raise blame(problem) from None
    except Exception as error:  # refuse, or it would recur in every round and never get an answer
        log.error("intake_error", **error_fields(error))
        raise blame(Refusal("upload_not_understood")) from None


def asked_lang(upload: Upload) -> Lang | None:
    """The language that the ticket names, if any can be read. A refusal is worded in it."""
    with suppress(Exception):
        _, written = _JobFolder(upload, upload.entries()[1:]).ticket()
        return read_ticket(
            JobTicket, None, {key: written[key] for key in written if _folded_key(key) == "lang"}
        ).lang
    return None


def _contents(
    upload: Upload, entries: tuple[UploadEntry, ...], pipeline: ServedPipeline, plan: TenantPlan
) -> UploadContents:
    name = decoded_name(upload.name)
    if len(entries) > MOST_ENTRIES + 1 or any(len(entry.path.parts) > MOST_LEVELS for entry in entries):
        raise Refusal("upload_too_many", files=f"{MOST_ENTRIES:,}", levels=MOST_LEVELS)
    if is_temporary(name):
        raise IncompleteUpload("upload_temporary", file=name)
    if entries[0].is_folder:
        return _JobFolder(upload, entries[1:]).contents(pipeline, plan)
    if not entries[0].is_file:
        raise Refusal("upload_link", file=name)
    if name.lower() in (TICKET, NOTEPADS_TICKET):
        raise Refusal("ticket_without_folder")
    _check_limits({name: entries[0]}, plan)
    return UploadContents(name, {name: entries[0]}, read_ticket(pipeline.load().ticket, None, {}), [])


def _check_limits(inputs: dict[str, UploadEntry], plan: TenantPlan) -> None:
    for name in inputs:
        if any(len(step.encode()) > NAME_BYTES for step in name.split("/")):
            raise Refusal("upload_name_too_long", file=name)
    if (size := sum(entry.size for entry in inputs.values())) > plan.max_bytes:
        raise Refusal("bytes_over_plan", size=f"{size:,}", limit=f"{plan.max_bytes:,}")


class _JobFolder:
    """An upload that is a folder with a `job.toml`."""

    def __init__(self, upload: Upload, entries: tuple[UploadEntry, ...]) -> None:
        self.upload = upload
        named = ((decoded_name(entry.path.relative_to(upload.name)), entry) for entry in entries)
        self.files = {name: entry for name, entry in named if not entry.is_folder}

    def ticket(self) -> tuple[str, dict[str, Any]]:
        """The ticket file's name, and its values."""
        names = set(map(fold, self.files))
        wanted = NOTEPADS_TICKET if NOTEPADS_TICKET in names and TICKET not in names else TICKET
        name = self._find(wanted, missing="ticket_missing")
        return name, self._read_toml(self.files[name])

    def contents(self, pipeline: ServedPipeline, plan: TenantPlan) -> UploadContents:
        if temporary := [name for name in self.files if _is_unfinished(name)]:
            raise IncompleteUpload("upload_temporary", file=temporary[0])
        ticket_file, written = self.ticket()
        manifest = _take_manifest(written, pipeline)
        ticket = _ticket(pipeline, written).with_files(lambda path: Path(self._find(str(path))))
        named = set(map(str, ticket.files()))
        patterns = pipeline.load().named_by_cells(ticket)
        matches = [[name for name in self.files if is_named(name)] for is_named in patterns]
        pictures = {name for names in matches for name in names if not _is_hidden_or_litter(name)}
        taken = {ticket_file, *named, *(name for name in pictures if name.lower().endswith(PICTURES))}
        main = self._find(manifest.file) if manifest.file else self._main(taken, pipeline)
        inputs = {name: self.files[name] for name in (main, *named, *sorted(pictures - {ticket_file}))}
        if patterns and (links := [name for name, entry in self.files.items() if not entry.is_file]):
            raise Refusal("upload_link", file=links[0])  # any may be a picture, or stand for a folder of them
        _check_limits(inputs, plan)
        self._verify(manifest, main)
        # JobStorage takes a hidden `.part` file for a draft of its own, and the scanner would not be shown it.
        if drafts := [name for name in inputs if name.lower().endswith(TEMPORARY_ENDINGS)]:
            raise IncompleteUpload("upload_temporary", file=drafts[0])
        ignored = sorted(self.files.keys() - {ticket_file, *inputs})[:MOST_IGNORED]
        return UploadContents(main, inputs, ticket, ignored, lacks_pictures=not all(matches))

    def _find(self, wanted: str, missing: str = "upload_file_missing") -> str:
        """The file that a ticket means, however Windows or macOS spell its name."""
        path = PureWindowsPath(wanted)
        if path.anchor or ".." in path.parts:
            raise Refusal("ticket_path_outside", file=wanted)
        exact = path.as_posix()
        alike = [exact] if exact in self.files else [one for one in self.files if fold(one) == fold(exact)]
        found = alike[0] if len(alike) == 1 else None
        for name in [found] if found else [parent.as_posix() for parent in path.parents]:
            if name in self.files and not self.files[name].is_file:
                raise Refusal("upload_link", file=name)
        if found is None:
            raise IncompleteUpload(missing, file=wanted)
        return found

    def _main(self, taken: Collection[str], pipeline: ServedPipeline) -> str:
        rest = [
            name
            for name in self.files
            if name not in taken and "/" not in name and not _is_hidden_or_litter(name)
        ]
        likely = [name for name in rest if name.lower().endswith(pipeline.endings)]
        candidates = likely or [name for name in rest if not name.lower().endswith(NOTES)] or rest
        if not candidates:
            raise IncompleteUpload("upload_main_missing")
        if len(candidates) > 1:
            raise Refusal("upload_ambiguous", files=", ".join(candidates[:10]))
        if not self.files[main := candidates[0]].is_file:
            raise Refusal("upload_link", file=main)
        return main

    def _verify(self, manifest: UploadManifest, main: str) -> None:
        for name, size in self._by_file(manifest.file_size, main).items():
            if (found := self.files[name].size) != size:
                raise IncompleteUpload(
                    "upload_size_differs", file=name, found=f"{found:,}", stated=f"{size:,}"
                )
        for name, digest in self._by_file(manifest.file_sha256, main).items():
            with self.upload.open(self.files[name]) as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != digest:
                    raise IncompleteUpload("upload_hash_differs", file=name)

    def _by_file(self, stated: T | dict[str, T], main: str) -> dict[str, T]:
        if isinstance(stated, dict):
            return {self._find(name): value for name, value in stated.items()}
        return {main: stated}

    def _read_toml(self, entry: UploadEntry) -> dict[str, Any]:
        # `read_toml` takes a path. It gets a copy, which the tenant cannot swap for a link.
        with tempfile.TemporaryDirectory() as folder, self.upload.open(entry) as file:
            copy = Path(folder, TICKET)
            copy.write_bytes(file.read(MAX_TICKET_BYTES + 1))
            return read_toml(copy)


def _take_manifest(written: dict[str, Any], pipeline: ServedPipeline) -> UploadManifest:
    """In a mail job `file` may name several lists, of which all but the first go to the ticket."""
    values: dict[str, Any] = {}
    for key in [key for key in written if _folded_key(key) in UploadManifest.model_fields]:
        if _folded_key(key) in values:
            raise UsageError("option_repeated", key=_folded_key(key))
        values[_folded_key(key)] = written.pop(key)
    files = values.get("file")
    if files and isinstance(files, list) and MORE_LISTS in pipeline.load().ticket.model_fields:
        if MORE_LISTS in map(_folded_key, written):
            raise UsageError("option_repeated", key=MORE_LISTS)
        values["file"], *written[MORE_LISTS] = files
    try:
        return UploadManifest.model_validate(values)
    except ValidationError as error:
        raise UsageError("ticket_manifest", key=error.errors()[0]["loc"][0]) from None


def _ticket(pipeline: ServedPipeline, written: dict[str, Any]) -> JobTicket:
    loaded = pipeline.load()
    operators = {*OPERATORS_KEYS, *TenantPlan.model_fields, *loaded.operators_keys}
    for key in written:
        if _folded_key(key) in operators:
            raise Refusal("ticket_key_reserved", key=key)
    return read_ticket(loaded.ticket, None, written)


def _folded_key(written: str) -> str:
    return fold(written).replace("-", "_").replace(" ", "_")


def _is_hidden_or_litter(name: str) -> bool:
    return any(is_litter(part) or part.startswith(".") for part in name.split("/"))


def _is_unfinished(name: str) -> bool:
    """Whether a file in a folder is still being sent. A hidden one does not count: it is only unrelated."""
    return not _is_hidden_or_litter(name) and is_temporary(name.rpartition("/")[2])
