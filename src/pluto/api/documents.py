"""`pluto.preview`: one file, or all the files of a folder, each as a job of its own."""

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Iterator
from itertools import chain, count
from pathlib import Path
from typing import Any

from pydantic import Field

from pluto.api.job import StrPath, run_job, summary_however_it_ends, ticket_from
from pluto.documents import (
    DOCUMENTS,
    FORMATS,
    DocumentsContext,
    DocumentSettings,
    SearchIndex,
    Ticket,
    stop_warm_converter,
)
from pluto.documents.job import shown_name
from pluto.documents.stages import known_so_far
from pluto.documents.viewer import Entry, folder_page
from pluto.findings import Fault, Finding, Problem, Refusal, UsageError, as_problem
from pluto.pipeline import Each, FolderStore, Job, Once, Pipeline, Progress, run_locally
from pluto.results import SUMMARY, DocumentsSummary, OutputFolder, Summary
from pluto.results.manifest import PREVIOUS
from pluto.text import is_litter

LISTING = "index.html"
RESERVED = (
    SUMMARY,
    LISTING,
    "text.txt",
    PREVIOUS,
)  # these names would make the folder look like something else
ESCAPED_NAME_CHARACTERS = 60  # of up to four bytes each, in the 255 that a name may have


class PreviewOptions(Ticket, DocumentSettings):
    """Whoever runs the command is both the customer and the operator."""

    clamd: str | None = Field(None, description="The socket of a clamd that must pass each file first.")


def preview(source: StrPath, out: StrPath, **options: Any) -> DocumentsSummary:
    """Write a PDF, page images, text and a viewer of the document `source` into the folder `out`.

    If `source` is a folder, each of its files gets a subfolder.
    `options` are the ticket's keys, and `ticket` for a ticket file. Wrong ones raise `UsageError`.
    A document that cannot be shown gives a summary with the status `refused`.
    """
    ticket, files = ticket_from(PreviewOptions, options)
    return summary_however_it_ends(
        lambda: run_preview(Path(source), Path(out), ticket, files), DocumentsSummary, Path(out)
    )


def run_preview(
    source: Path, out: Path, options: PreviewOptions, also_reads: list[Path], progress: Progress | None = None
) -> DocumentsSummary:
    settings = DocumentSettings(**options.model_dump(include=set(DocumentSettings.model_fields)))
    context = DocumentsContext(settings, clamd=Path(options.clamd) if options.clamd else None)
    run = _preview_folder if source.is_dir() and not _is_package(source) else _preview_file
    try:
        return run(source, out, options, context, also_reads, progress)
    finally:
        stop_warm_converter()


def _is_package(path: Path) -> bool:
    """Whether a folder is really one document, as macOS keeps large iWork files."""
    format = FORMATS.get(path.suffix.lower()[1:])
    indexes = (path / name for name in ("Index.zip", "Index", "index.xml.gz", "index.apxl.gz"))
    return format is not None and format.family == "iwork" and any(map(os.path.exists, indexes))


def _preview_file(
    source: Path,
    out: Path,
    ticket: Ticket,
    context: DocumentsContext,
    also_reads: list[Path],
    progress: Progress | None,
) -> DocumentsSummary:
    if not _is_package(source):
        return run_job(
            DOCUMENTS,
            DocumentsSummary,
            source,
            out,
            ticket,
            context,
            also_reads=also_reads,
            progress=progress,
            known=known_so_far,
        )
    with tempfile.TemporaryDirectory() as scratch:
        packed = Path(shutil.make_archive(f"{scratch}/package", "zip", source))
        document = packed.rename(packed.with_name(source.name))
        return _preview_file(document, out, ticket, context, [source, *also_reads], progress)


def _preview_folder(
    source: Path,
    out: Path,
    ticket: Ticket,
    context: DocumentsContext,
    also_reads: list[Path],
    progress: Progress | None,
) -> DocumentsSummary:
    """A file that cannot be shown leaves its cause in its own subfolder, and stops no other."""
    output = OutputFolder(out, [source, *also_reads])
    try:
        folders = {
            str(path.relative_to(source)): folder for path, folder in _documents(source, out.resolve())
        }
    except OSError as error:
        raise UsageError("input_unreadable", file=error.filename, cause=error.strerror) from None
    if not folders:
        raise UsageError("no_documents", folder=source)
    # With a file for each core, pages are drawn by the worker that is warm already.
    each = ticket.model_copy(update={"workers": 1}) if len(folders) > 1 else ticket
    pipeline = Pipeline(
        DOCUMENTS.kind, (Once("list", lambda _: map("\0".join, folders.items())), Each("pages", _preview_one))
    )
    with output:
        inputs, work, result = (FolderStore(path.absolute()) for path in (source, output.work, output.result))
        try:
            run_locally(pipeline, Job("", "", ticket, (each, context), inputs, work, result), progress)
        except Problem as problem:
            output.publish_stopped(Summary.of_problem(DOCUMENTS.kind, problem, ticket.file_lang).to_bytes())
            raise
        entries = [_entry(name, folder, result) for name, folder in folders.items()]
        summary = _folder_summary(entries, ticket)
        result.path(LISTING).write_bytes(
            folder_page(shown_name(source.resolve().name), entries, ticket.file_lang)
        )
        result.path(SUMMARY).write_bytes(summary.to_bytes())
        SearchIndex.of_folder(result.root).refresh()
        output.publish(keep_earlier=summary.status in ("refused", "failed"))
    return summary


def _documents(folder: Path, out: Path) -> Iterator[tuple[Path, str]]:
    """Each file and its subfolder, without hidden files, Office's lock files, links to folders, and `out`.

    What cannot be read is listed too, so that it is refused and not lost.
    """
    taken: set[str] = set()
    for path in sorted(folder.iterdir()):
        if path.name.startswith(".") or is_litter(path.name):
            continue
        subfolder = _subfolder(path.name, taken)
        if not os.access(path, os.R_OK) or path.is_file() or _is_package(path):
            yield path, subfolder
        elif path.is_dir() and not path.is_symlink() and path.resolve() != out:
            yield from ((inner, f"{subfolder}/{its}") for inner, its in _documents(path, out))


def _subfolder(name: str, taken: set[str]) -> str:
    """The file's own name, as far as that can be. It is added to `taken`."""
    if (shown := shown_name(name)) != name:
        name = shown[:ESCAPED_NAME_CHARACTERS]
    folder, others = name, chain([f"{name}_"], (f"{name}_{number}" for number in count(2)))
    while folder in taken or folder.lower() in RESERVED:
        folder = next(others)
    taken.add(folder)
    return folder


def _preview_one(job: Job[Ticket, tuple[Ticket, DocumentsContext]], block: str) -> None:
    name, folder = block.split("\0")
    try:
        _preview_file(job.inputs.path(name), job.result.path(folder), *job.context, [], None)
    except Exception as error:
        if job.result.path(f"{folder}/{SUMMARY}").exists():
            return
        with job.result.create(f"{folder}/{SUMMARY}") as file:
            file.write(Summary.of_problem(DOCUMENTS.kind, as_problem(error), job.ticket.file_lang).to_bytes())


def _entry(name: str, folder: str, result: FolderStore) -> Entry:
    return Entry(
        shown_name(name), folder, DocumentsSummary.model_validate_json(result.read(f"{folder}/{SUMMARY}"))
    )


def _folder_summary(entries: list[Entry], ticket: Ticket) -> DocumentsSummary:
    counts = Counter(entry.summary.status for entry in entries)
    cause = Summary(kind=DOCUMENTS.kind)
    if counts["failed"]:
        cause = Summary.of_problem(
            cause.kind, Fault("documents_failed", count=counts["failed"]), ticket.file_lang
        )
    elif counts["refused"] == len(entries):
        cause = Summary.of_problem(cause.kind, Refusal("documents_refused"), ticket.file_lang)
    elif lacking := len(entries) - counts["done"]:
        message = Finding("documents_incomplete", str(lacking)).message(ticket.file_lang)
        cause = Summary(kind=cause.kind, status="degraded", code="documents_incomplete", message=message)
    files = [
        {
            "folder": entry.folder,
            **entry.summary.model_dump(include={"status", "code", "message"}, exclude_none=True),
        }
        for entry in entries
    ]
    totals = {status: counts[status] for status in ("done", "degraded", "refused", "failed")}
    pages = sum(entry.summary.pages for entry in entries)
    scanned = all(entry.summary.scanned for entry in entries)
    return DocumentsSummary.model_validate(
        cause.model_dump() | totals | {"pages": pages, "scanned": scanned, "documents": files}
    )
