"""Decides what job an upload is: its main file, its ticket and what that names. Or why it is none."""

import hashlib
import tempfile
import unicodedata
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, TypeVar

from pydantic import Field, NonNegativeInt, StringConstraints, ValidationError

from pluto.findings import Lang, Problem, Refusal, UsageError
from pluto.pipeline import JobTicket, read_ticket
from pluto.pipeline.toml_file import MAX_TICKET_BYTES, read_toml
from pluto.service.kinds import Kind
from pluto.service.logs import described, log
from pluto.service.settings import Plan, Table
from pluto.service.uploads import (
    MOST_ENTRIES,
    MOST_LEVELS,
    TEMPORARY_ENDINGS,
    Entry,
    Upload,
    as_text,
    is_litter,
    is_temporary,
)

T = TypeVar("T")
Digest = Annotated[str, StringConstraints(strip_whitespace=True, to_lower=True, pattern="^[0-9a-fA-F]{64}$")]
TICKET = "job.toml"
NOTEPADS_TICKET = "job.toml.txt"  # Windows adds the ending, and then hides it
OPERATORS_KEYS = ("workers", "block_rows")
NAME_BYTES = 255  # of a stored name, in UTF-8; the same name in Shift_JIS takes two thirds of that
NOTES = (".txt", ".md", ".log")  # the main file only if nothing else could be
ARTWORK = (".pdf", ".png", ".jpg", ".jpeg", ".tif", ".tiff", ".docx", ".pptx", ".ttf", ".ttc", ".otf")
ARTWORK_DISCOUNT = 200  # a megabyte of it costs about as much time as 5 KB of rows


class Incomplete(Refusal):
    """More may still arrive. It is the reason for a refusal only at the deadline."""


class Manifest(Table):
    """The keys of `job.toml` that describe the upload. A plain size or hash is that of the main file."""

    file: str = ""
    file_size: NonNegativeInt | dict[str, NonNegativeInt] = Field(default_factory=dict)
    file_sha256: Digest | dict[str, Digest] = Field(default_factory=dict)


@dataclass(frozen=True)
class Contents:
    main: str
    inputs: dict[str, Entry]  # by the names that `main` and `ticket` use
    ticket: JobTicket
    ignored: list[str]

    @property
    def size(self) -> int:
        """The bytes that measure the work. Ten rows with a large picture are still a small job."""
        return sum(
            entry.size // (ARTWORK_DISCOUNT if name != self.main and name.lower().endswith(ARTWORK) else 1)
            for name, entry in self.inputs.items()
        )


def examine(upload: Upload, entries: tuple[Entry, ...], kind: Kind, plan: Plan) -> Contents:
    """Raises `Incomplete`, or the problem for which the upload is refused."""
    try:
        return _contents(upload, entries, kind, plan)
    except (Problem, OSError, MemoryError):
        raise
    except Exception as error:  # it would come again in every round, and the upload would never get an answer
        log.error("intake_error", **described(error))
        raise Refusal("upload_not_understood") from None


def asked_lang(upload: Upload) -> Lang | None:
    """The ticket's language, for the refusal of an upload that may be wrong in any other way."""
    with suppress(Exception):
        _, written = _Folder(upload, upload.entries()[1:]).ticket()
        return read_ticket(
            JobTicket, None, {key: written[key] for key in written if _key(key) == "lang"}
        ).lang
    return None


def _contents(upload: Upload, entries: tuple[Entry, ...], kind: Kind, plan: Plan) -> Contents:
    name = as_text(upload.name)
    if len(entries) > MOST_ENTRIES or any(len(entry.path.parts) > MOST_LEVELS for entry in entries):
        raise Refusal("upload_too_many", files=MOST_ENTRIES, levels=MOST_LEVELS)
    if is_temporary(name):
        raise Incomplete("upload_temporary", file=name)
    if entries[0].is_folder:
        return _Folder(upload, entries[1:]).contents(kind, plan)
    if not entries[0].is_file:
        raise Refusal("upload_link", file=name)
    if name.lower() in (TICKET, NOTEPADS_TICKET):
        raise Refusal("ticket_without_folder")
    _check_limits({name: entries[0]}, plan)
    return Contents(name, {name: entries[0]}, read_ticket(kind.load().ticket, None, {}), [])


def _check_limits(inputs: dict[str, Entry], plan: Plan) -> None:
    for name in inputs:
        if any(len(step.encode()) > NAME_BYTES for step in name.split("/")):
            raise Refusal("upload_name_too_long", file=name)
    if (size := sum(entry.size for entry in inputs.values())) > plan.max_bytes:
        raise Refusal("bytes_over_plan", size=f"{size:,}", limit=f"{plan.max_bytes:,}")


class _Folder:
    def __init__(self, upload: Upload, entries: tuple[Entry, ...]) -> None:
        self.upload = upload
        named = ((as_text(entry.path.relative_to(upload.name)), entry) for entry in entries)
        self.files = {name: entry for name, entry in named if not entry.is_folder}

    def ticket(self) -> tuple[str, dict[str, Any]]:
        """Its name, and what it says."""
        names = set(map(_fold, self.files))
        wanted = NOTEPADS_TICKET if NOTEPADS_TICKET in names and TICKET not in names else TICKET
        name = self._find(wanted, missing="ticket_missing")
        return name, self._read_toml(self.files[name])

    def contents(self, kind: Kind, plan: Plan) -> Contents:
        if temporary := [name for name in self.files if _is_unfinished(name)]:
            raise Incomplete("upload_temporary", file=temporary[0])
        ticket_file, written = self.ticket()
        manifest = _take_manifest(written)
        ticket = _ticket(kind, written).with_files(lambda path: Path(self._find(str(path))))
        named = set(map(str, ticket.files()))
        main = self._find(manifest.file) if manifest.file else self._main({ticket_file, *named}, kind)
        inputs = {name: self.files[name] for name in (main, *named)}
        _check_limits(inputs, plan)
        self._verify(manifest, main)
        # Storage takes a hidden `.part` file for a draft of its own, and the scanner would not be shown it.
        if drafts := [name for name in inputs if name.lower().endswith(TEMPORARY_ENDINGS)]:
            raise Incomplete("upload_temporary", file=drafts[0])
        return Contents(main, inputs, ticket, sorted(self.files.keys() - {ticket_file, *inputs}))

    def _find(self, wanted: str, missing: str = "upload_file_missing") -> str:
        """The file that a ticket means, however Windows or macOS spell its name."""
        path = PureWindowsPath(wanted)
        if path.anchor or ".." in path.parts:
            raise Refusal("ticket_path_outside", file=wanted)
        exact = path.as_posix()
        alike = [exact] if exact in self.files else [one for one in self.files if _fold(one) == _fold(exact)]
        found = alike[0] if len(alike) == 1 else None
        for name in [found] if found else [parent.as_posix() for parent in path.parents]:
            if name in self.files and not self.files[name].is_file:
                raise Refusal("upload_link", file=name)
        if found is None:
            raise Incomplete(missing, file=wanted)
        return found

    def _main(self, taken: Collection[str], kind: Kind) -> str:
        rest = [name for name in self.files if name not in taken and "/" not in name and not _is_stray(name)]
        likely = [name for name in rest if name.lower().endswith(kind.endings)]
        candidates = likely or [name for name in rest if not name.lower().endswith(NOTES)] or rest
        if not candidates:
            raise Incomplete("upload_main_missing")
        if len(candidates) > 1:
            raise Refusal("upload_ambiguous", files=", ".join(candidates[:10]))
        if not self.files[main := candidates[0]].is_file:
            raise Refusal("upload_link", file=main)
        return main

    def _verify(self, manifest: Manifest, main: str) -> None:
        for name, size in self._by_file(manifest.file_size, main).items():
            if (found := self.files[name].size) != size:
                raise Incomplete("upload_size_differs", file=name, found=f"{found:,}", stated=f"{size:,}")
        for name, digest in self._by_file(manifest.file_sha256, main).items():
            with self.upload.open(self.files[name]) as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != digest:
                    raise Incomplete("upload_hash_differs", file=name)

    def _by_file(self, stated: T | dict[str, T], main: str) -> dict[str, T]:
        if isinstance(stated, dict):
            return {self._find(name): value for name, value in stated.items()}
        return {main: stated}

    def _read_toml(self, entry: Entry) -> dict[str, Any]:
        # The reader opens a path, which must be one that the tenant cannot swap for a link.
        with tempfile.TemporaryDirectory() as folder, self.upload.open(entry) as file:
            copy = Path(folder, TICKET)
            copy.write_bytes(file.read(MAX_TICKET_BYTES + 1))
            return read_toml(copy)


def _take_manifest(written: dict[str, Any]) -> Manifest:
    values: dict[str, Any] = {}
    for key in [key for key in written if _key(key) in Manifest.model_fields]:
        if _key(key) in values:
            raise UsageError("option_repeated", key=_key(key))
        values[_key(key)] = written.pop(key)
    try:
        return Manifest.model_validate(values)
    except ValidationError as error:
        raise UsageError("ticket_manifest", key=error.errors()[0]["loc"][0]) from None


def _ticket(kind: Kind, written: dict[str, Any]) -> JobTicket:
    line = kind.load()
    operators = {*OPERATORS_KEYS, *Plan.model_fields, *line.operators_keys}
    for key in written:
        if _key(key) in operators:
            raise Refusal("ticket_key_reserved", key=key)
    return read_ticket(line.ticket, None, written)


def _key(written: str) -> str:
    return _fold(written).strip().replace("-", "_").replace(" ", "_")


def _fold(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _is_stray(name: str) -> bool:
    return any(is_litter(part) or part.startswith(".") for part in name.split("/"))


def _is_unfinished(name: str) -> bool:
    """In a folder a hidden file is only unrelated: what the job needs is awaited by its own name."""
    return not _is_stray(name) and is_temporary(name.rpartition("/")[2])
