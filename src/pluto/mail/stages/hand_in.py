"""A job's share in the postage: its estimate, the slips and marks in its PDFs, and the papers' files."""

from collections.abc import Iterator

from pluto.findings import Finding
from pluto.mail.job import MailJob, districts, estimate_of, press
from pluto.mail.postage import Counts, papers
from pluto.mail.postage.discounts import KUNAI_MARK
from pluto.mail.records import FilePlan, Outcome
from pluto.pdf import Item, write_text_sheet
from pluto.results import write_csv
from pluto.tables import csv_line


def check_postage(job: MailJob) -> None:
    """Refuses a bad list of districts, a bad rate table or a piece that cannot be posted, before any row is read."""
    if papers.paper_names(job.ticket):
        districts(job)
    estimate_of(job, {})


def postage_findings(job: MailJob, counts: Counts) -> Iterator[Finding]:
    estimate = estimate_of(job, counts)
    if estimate and job.ticket.discount and not estimate.discount:
        wrongly_marked = job.ticket.discount == "kunai" and KUNAI_MARK in press(job).composer.design.marks
        yield Finding("kunai_mark_unearned" if wrongly_marked else "discount_unearned", job.ticket.discount)


def in_bundles(job: MailJob, plan: FilePlan, fragments: list[bytes]) -> list[Item]:
    """One file's pieces with their marks, and the slips between them."""
    items, slips = [], set(plan.slips)
    for number, bundle in plan.bundles:
        if number in slips:
            items.append(Item(press(job).slip(*papers.slip_text(number, bundle, job.ticket.file_lang)), 0))
        mark = papers.bundle_mark(bundle, 0)
        for piece in range(max(bundle.first, plan.first), min(bundle.last + 1, plan.first + len(fragments))):
            own = papers.bundle_mark(bundle, piece) if piece == bundle.first else mark
            items.append(Item(fragments[piece - plan.first], piece, own))
    return items


def write_papers(job: MailJob, outcome: Outcome) -> None:
    """Each as a CSV file, and unless the job only checks as a PDF."""
    ticket, lang, counts = job.ticket, job.ticket.file_lang, outcome.by_district
    wanted = [papers.declaration(ticket, counts, outcome.bundles, estimate_of(job, counts), lang)]
    if ticket.presort:
        wanted.append(papers.by_bundle(outcome.bundles, lang))
        wanted.append(papers.by_district(ticket, counts, outcome.bundles, lang))
    for paper in wanted:
        with job.result.create(f"{paper.name}.csv") as file:
            write_csv(file, paper.columns, (f"{csv_line(line)}\r\n".encode() for line in paper.lines))
        if ticket.pdf:
            with job.result.create(f"{paper.name}.pdf") as file:
                write_text_sheet(file, paper.title, paper.rows, paper.notes)
