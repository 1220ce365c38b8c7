"""Previews a folder: each file is a job of its own, and one page lists them all."""

import os
import shutil
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

from pluto.documents.formats import FORMATS
from pluto.documents.job import KIND, DocumentsContext, DocumentsTicket, shown_name
from pluto.documents.outcome import ocr_outcome
from pluto.documents.search import SearchIndex
from pluto.documents.viewer import ListedDocument, folder_page
from pluto.findings import Fault, Finding, Problem, Refusal, UsageError, as_problem
from pluto.pipeline import Each, FolderStore, Job, Once, Pipeline, Progress, run_locally
from pluto.results import SUMMARY, DocumentsSummary, OutputFolder, Summary
from pluto.results.manifest import PREVIOUS
from pluto.text import is_litter

PreviewFile = Callable[[Path, Path, DocumentsTicket, DocumentsContext], object]  # runs a job: source, out, …
LISTING = "index.html"
# A subfolder with one of these names would make the folder look like something else.
RESERVED = (SUMMARY, LISTING, "text.txt", PREVIOUS)
ESCAPED_NAME_CHARACTERS = 60  # of up to four bytes each, in the 255 that a name may have


def is_folder_of_documents(path: Path) -> bool:
    return path.is_dir() and not _is_package(path)


@contextmanager
def as_one_file(document: Path) -> Iterator[Path]:
    """The document itself, or a zip file of it if it is a package."""
    if not _is_package(document):
        yield document
        return
    with tempfile.TemporaryDirectory() as scratch:
        packed = Path(shutil.make_archive(f"{scratch}/package", "zip", document))
        yield packed.rename(packed.with_name(document.name))


def preview_folder(
    source: Path,
    out: Path,
    ticket: DocumentsTicket,
    context: DocumentsContext,
    preview_file: PreviewFile,
    also_reads: list[Path],
    progress: Progress | None,
) -> DocumentsSummary:
    """Give each file a subfolder of `out`. One that cannot be shown leaves its cause there, and stops no other."""
    output = OutputFolder(out, [source, *also_reads])
    try:
        folders = {
            str(path.relative_to(source)): folder for path, folder in _documents(source, out.resolve())
        }
    except OSError as error:
        raise UsageError("input_unreadable", file=error.filename, cause=error.strerror) from None
    if not folders:
        raise UsageError("no_documents", folder=source)
    # With a file for each core, pages are drawn by the process that is warm already.
    each = ticket.model_copy(update={"workers": 1}) if len(folders) > 1 else ticket
    pipeline = Pipeline(
        KIND, (Once("list", lambda _: map("\0".join, folders.items())), Each("pages", _preview_one))
    )
    with output:
        inputs, work, result = (FolderStore(path.absolute()) for path in (source, output.work, output.result))
        try:
            run_locally(
                pipeline, Job("", "", ticket, (each, context, preview_file), inputs, work, result), progress
            )
        except Problem as problem:
            output.publish_stopped(Summary.of_problem(KIND, problem, ticket.file_lang).to_bytes())
            raise
        entries = [_listed(name, folder, result) for name, folder in folders.items()]
        summary = _folder_summary(entries, ticket)
        result.path(LISTING).write_bytes(
            folder_page(shown_name(source.resolve().name), entries, ticket.file_lang)
        )
        result.path(SUMMARY).write_bytes(summary.to_bytes())
        SearchIndex.of_folder(result.root).refresh()
        output.publish(keep_earlier=summary.status in ("refused", "failed"))
    return summary


def _is_package(path: Path) -> bool:
    """Whether a folder is really one document, as macOS keeps large iWork files."""
    format = FORMATS.get(path.suffix.lower()[1:])
    indexes = (path / name for name in ("Index.zip", "Index", "index.xml.gz", "index.apxl.gz"))
    return format is not None and format.family == "iwork" and any(map(os.path.exists, indexes))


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
    """The name of a file's subfolder: its own, unless that is taken or no text. It is added to `taken`."""
    if (shown := shown_name(name)) != name:
        name = shown[:ESCAPED_NAME_CHARACTERS]
    folder, others = name, chain([f"{name}_"], (f"{name}_{number}" for number in count(2)))
    while folder in taken or folder.lower() in RESERVED:
        folder = next(others)
    taken.add(folder)
    return folder


def _preview_one(
    job: Job[DocumentsTicket, tuple[DocumentsTicket, DocumentsContext, PreviewFile]], block: str
) -> None:
    name, folder = block.split("\0")
    ticket, context, preview_file = job.context
    context = replace(context, listing="../" * (folder.count("/") + 1) + LISTING)
    try:
        preview_file(job.inputs.path(name), job.result.path(folder), ticket, context)
    except Exception as error:
        if job.result.path(f"{folder}/{SUMMARY}").exists():
            return
        with job.result.create(f"{folder}/{SUMMARY}") as file:
            file.write(Summary.of_problem(KIND, as_problem(error), job.ticket.file_lang).to_bytes())


def _listed(name: str, folder: str, result: FolderStore) -> ListedDocument:
    return ListedDocument(
        shown_name(name), folder, DocumentsSummary.model_validate_json(result.read(f"{folder}/{SUMMARY}"))
    )


def _folder_summary(entries: list[ListedDocument], ticket: DocumentsTicket) -> DocumentsSummary:
    counts = Counter(entry.summary.status for entry in entries)
    cause = Summary(kind=KIND)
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
    ocr = ocr_outcome({entry.summary.ocr for entry in entries}, ticket.file_lang)
    return DocumentsSummary.model_validate(
        cause.model_dump() | totals | ocr | {"pages": pages, "scanned": scanned, "documents": files}
    )
