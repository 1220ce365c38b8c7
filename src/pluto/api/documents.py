"""`pluto.preview`: one document, or all the documents of a folder."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

from pydantic import Field

from pluto.api.job import StrPath, run_job, summary_however_it_ends, ticket_from
from pluto.documents import (
    DOCUMENTS,
    DocumentsContext,
    DocumentSettings,
    DocumentsTicket,
    as_one_file,
    is_folder_of_documents,
    known_so_far,
    preview_folder,
    stop_warm_converter,
)
from pluto.pipeline import Progress
from pluto.results import DocumentsSummary


class PreviewOptions(DocumentsTicket, DocumentSettings):
    """The ticket and the settings together: whoever calls `preview` is both the customer and the operator."""

    clamd: str | None = Field(None, description="The socket of a clamd that must pass each file first.")


def preview(
    source: StrPath, out: StrPath, *, progress: Progress | None = None, **options: Any
) -> DocumentsSummary:
    """Write a PDF, page images, text and a viewer of the document `source` into the folder `out`.

    If `source` is a folder, each of its files gets a subfolder.
    `options` are the ticket's keys, and `ticket` for a ticket file. Wrong ones raise `UsageError`.
    `progress` is called with the stage's name, the parts done and the parts known.
    A document that cannot be shown gives a summary with the status `refused`.
    """
    run = partial(preview_or_raise, Path(source), Path(out), *ticket_from(PreviewOptions, options), progress)
    return summary_however_it_ends(run, DocumentsSummary, Path(out))


def preview_or_raise(
    source: Path, out: Path, ticket: PreviewOptions, files: list[Path], progress: Progress | None
) -> DocumentsSummary:
    """`preview`, but what stops the job is raised, so that the command can tell it in the screen's language."""
    settings = DocumentSettings(**ticket.model_dump(include=set(DocumentSettings.model_fields)))
    context = DocumentsContext(settings, clamd=Path(ticket.clamd) if ticket.clamd else None)
    try:
        if is_folder_of_documents(source):
            return preview_folder(source, out, ticket, context, _preview_file, files, progress)
        return _preview_file(source, out, ticket, context, files, progress)
    finally:
        stop_warm_converter()


def _preview_file(
    source: Path,
    out: Path,
    ticket: DocumentsTicket,
    context: DocumentsContext,
    also_reads: Sequence[Path] = (),
    progress: Progress | None = None,
) -> DocumentsSummary:
    with as_one_file(source) as file:
        reads = also_reads if file == source else [source, *also_reads]
        job = (DOCUMENTS, DocumentsSummary, file, out, ticket, context)
        return run_job(*job, also_reads=reads, progress=progress, known=known_so_far)
