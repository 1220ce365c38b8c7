"""The pipeline: convert once, draw blocks of pages in parallel, then write the text and the viewer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path, PurePath
from typing import NamedTuple

from pluto.documents.converter import Converted, Converter, DrawnPage, StoredFile
from pluto.documents.formats.identify import identify, locked_type
from pluto.documents.formats.refusals import too_large
from pluto.documents.job import KIND, DocumentsContext, DocumentsJob, shown_name
from pluto.documents.local import LocalConverter
from pluto.documents.programs.clamd import scan
from pluto.documents.viewer import viewer_page
from pluto.findings import Finding, Refusal
from pluto.pipeline import Each, FolderStore, Once, Pipeline, Store, load, save
from pluto.results import SUMMARY, DocumentsSummary

PDF, PLAN, KNOWN = "document.pdf", "plan", "known"
MAX_BLOCK_PAGES = 100  # a block must fit the converter's time limit, whatever the ticket asks


@dataclass
class KnownFacts:
    """The file's name, type and virus scan, which the summary has however the job ends."""

    name: str
    scanned: bool
    type: str | None = None


class PagePlan(NamedTuple):
    """How the PDF's pages are split into blocks. A block's id is the number of its first page."""

    converted: Converted
    block_pages: int

    def blocks(self) -> list[str]:
        return [f"{first:04}" for first in range(1, self.converted.pages + 1, self.block_pages)]

    def pages(self, block: str) -> range:
        return range(int(block), self.converted.pages + 1)[: self.block_pages]


def to_pdf(path: Path, target: Path, context: DocumentsContext) -> None:
    """Convert one document, such as a mail piece's artwork. A mere preview picture is refused."""
    source, pdf = (StoredFile(FolderStore(file.parent), file.name) for file in (path, target))
    if _convert(source, pdf, context, KnownFacts(path.name, context.scanned)).preview_only:
        target.unlink()
        raise Refusal("blank")


def known_so_far(work: Store) -> dict[str, object]:
    """The fields for the summary of a job that stopped."""
    with suppress(OSError):
        return asdict(load(work, KNOWN, KnownFacts))
    return {}


def convert(job: DocumentsJob) -> Iterator[str]:
    known = KnownFacts(shown_name(PurePath(job.source).name), job.context.scanned)
    try:
        converted = _convert(
            StoredFile(job.inputs, job.source), StoredFile(job.result, PDF), job.context, known
        )
    finally:
        save(job.work, KNOWN, known)
    plan = PagePlan(converted, min(job.ticket.block_rows, MAX_BLOCK_PAGES))
    save(job.work, PLAN, plan)
    yield from plan.blocks()


def draw_pages(job: DocumentsJob, block: str) -> None:
    plan = load(job.work, PLAN, PagePlan)
    images = {page: StoredFile(job.result, f"pages/{page:04}.webp") for page in plan.pages(block)}
    thumbnail = StoredFile(job.result, "thumbnail.webp") if 1 in images else None
    size = min(job.ticket.image_size, plan.converted.pixels or job.ticket.image_size)
    pages = _converter(job.context).render(StoredFile(job.result, PDF), size, images, thumbnail)
    save(job.work, f"pages/{block}", pages)


def finish(job: DocumentsJob) -> tuple[()]:
    plan, lang = load(job.work, PLAN, PagePlan), job.ticket.file_lang
    pages = [page for block in plan.blocks() for page in load(job.work, f"pages/{block}", list[DrawnPage])]
    summary = DocumentsSummary(**asdict(load(job.work, KNOWN, KnownFacts)), pages=len(pages))
    if plan.converted.preview_only:
        cause = {"code": "preview_only", "message": Finding("preview_only").message(lang)}
        summary = summary.model_copy(update={"status": "degraded", **cause})
    files = {
        "text.txt": "".join(f"{page.text}\n\f" if page.text else "\f" for page in pages).encode(),
        "index.html": viewer_page(summary, pages, lang),
        SUMMARY: summary.to_bytes(),
    }
    for key, content in files.items():
        with job.result.create(key) as file:
            file.write(content)
    return ()


def _convert(source: StoredFile, pdf: StoredFile, context: DocumentsContext, known: KnownFacts) -> Converted:
    path, limit = source.store.path(source.key), context.settings.max_document_mb
    if path.stat().st_size > limit << 20:
        raise too_large("max_document_mb", limit)
    try:
        if context.clamd and not context.scanned:
            scan(path, context.clamd)
            known.scanned = True
        known.type = identify(path)
        return _converter(context).convert(source, known.type, pdf)
    except Refusal as refusal:
        if refusal.code == "infected":
            known.scanned = True
        elif refusal.code == "password_protected":
            known.type = locked_type(known.type, known.name)
        elif refusal.code == "unsupported":
            known.type = refusal.values["type"].partition(",")[0]
        raise


def _converter(context: DocumentsContext) -> Converter:
    return context.converter or LocalConverter(context.settings, context.owner)


DOCUMENTS = Pipeline(KIND, (Once("convert", convert), Each("pages", draw_pages), Once("finish", finish)))
