"""The pipeline: convert once, draw blocks of pages in parallel, then write the text and the viewer."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict, dataclass
from itertools import groupby
from pathlib import Path, PurePath
from typing import NamedTuple

from pluto.documents.converter import FAILURE_CAUSES, Converted, Converter, DrawnPage, StoredFile
from pluto.documents.formats.identify import identify, locked_type
from pluto.documents.formats.refusals import too_large
from pluto.documents.job import KIND, DocumentsContext, DocumentsJob, shown_name
from pluto.documents.local import LocalConverter
from pluto.documents.outcome import outcome
from pluto.documents.programs.clamd import scan
from pluto.documents.viewer import viewer_files
from pluto.findings import Fault, Refusal
from pluto.pipeline import Each, FolderStore, Once, Pipeline, Store, load, save
from pluto.results import SUMMARY, DocumentsSummary

PDF, PLAN, KNOWN = "document.pdf", "plan", "known"
MAX_BLOCK_PAGES = 100  # a block must fit the converter's time limit, whatever the ticket asks
SCAN_BLOCK_PAGES = 2  # OCR takes seconds a page, so even a short scan is shared among the workers
MAX_IMAGE_PIXELS = 16_000  # on a side; WebP stops at 16,383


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

    def image_size(self, page: int, asked: int) -> int:
        """The longer side of a page's image. An elongated page gets half of `asked` on its shorter side."""
        ratio = dict(self.converted.elongated).get(page, 0)
        size = min(max(asked, asked * ratio / 2), MAX_IMAGE_PIXELS)
        return max(1, min(round(size), self.converted.pixels or MAX_IMAGE_PIXELS))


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
    most = SCAN_BLOCK_PAGES if converted.is_scan and job.context.settings.ocr else MAX_BLOCK_PAGES
    plan = PagePlan(converted, min(job.ticket.block_rows, most))
    save(job.work, PLAN, plan)
    yield from plan.blocks()


def draw_pages(job: DocumentsJob, block: str) -> None:
    plan, pdf = load(job.work, PLAN, PagePlan), StoredFile(job.result, PDF)
    pages: list[DrawnPage] = []
    for size, numbers in groupby(
        plan.pages(block), lambda page: plan.image_size(page, job.ticket.image_size)
    ):
        images = {page: StoredFile(job.result, f"pages/{page:04}.webp") for page in numbers}
        thumbnail = StoredFile(job.result, "thumbnail.webp") if 1 in images else None
        pages += _converter(job.context).render(pdf, size, images, thumbnail)
    read = [_with_ocr(page, number, pdf, job.context) for number, page in enumerate(pages, int(block))]
    save(job.work, f"pages/{block}", read)


def finish(job: DocumentsJob) -> tuple[()]:
    plan, lang = load(job.work, PLAN, PagePlan), job.ticket.file_lang
    drawn = [page for block in plan.blocks() for page in load(job.work, f"pages/{block}", list[DrawnPage])]
    unprinted = dict(plan.converted.unprinted)
    pages = [_with_more_text(page, unprinted.get(number, "")) for number, page in enumerate(drawn, 1)]
    known = asdict(load(job.work, KNOWN, KnownFacts))
    summary = DocumentsSummary(**known, **outcome(plan.converted, pages, lang), pages=len(pages))
    files = {
        "text.txt": "".join(f"{page.text}\n\f" if page.text else "\f" for page in pages).encode(),
        **viewer_files(summary, pages, job.result.read(PDF), job.context.listing, lang),
        SUMMARY: summary.to_bytes(),
    }
    for key, content in files.items():
        with job.result.create(key) as file:
            file.write(content)
    return ()


def _with_ocr(page: DrawnPage, number: int, pdf: StoredFile, context: DocumentsContext) -> DrawnPage:
    """Each page is a task of its own, so that one which is too hard costs only its own text."""
    if page.ocr and not context.settings.ocr:
        return page._replace(ocr="off")
    if page.ocr != "wanted":
        return page
    try:
        read = _converter(context).recognize(pdf, number)
    except (Fault, Refusal) as problem:
        if isinstance(problem, Fault) and problem.code not in FAILURE_CAUSES:
            raise
        return page._replace(ocr="failed")
    if read is None:
        return page._replace(ocr="not_installed")
    return _with_more_text(page._replace(text=read.text, spans=read.spans, ocr="done"), page.text)


def _with_more_text(page: DrawnPage, more: str) -> DrawnPage:
    return page._replace(text=f"{page.text}\n{more}" if page.text else more) if more else page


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
