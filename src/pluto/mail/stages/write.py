"""For each part: write one PDF, one block's lines of the CSV files, or one of the reports."""

from array import array
from itertools import count

from pluto.findings import phrase
from pluto.mail import report, review
from pluto.mail.job import MailJob, list_names, press
from pluto.mail.records import FilePlan, Lines, Outcome, Sample, Verdicts, all_findings, block_name, file_name
from pluto.mail.row import Status
from pluto.mail.stages.hand_in import in_bundles, write_papers
from pluto.pdf import Item
from pluto.pipeline import load
from pluto.results import finding_cells
from pluto.tables import csv_line, csv_lines


def write(job: MailJob, part: str) -> None:
    match part.split("-"):
        case ["pdf", number]:
            _write_pdf(job, int(number))
        case ["rows", block]:
            _write_rows(job, block)
        case [name]:
            writers = {
                "review": review.write_review,
                "report": report.write_report,
                "bundles": write_papers,
                "proof": _write_proof,
            }
            writers[name](job, load(job.work, "outcome", Outcome))


def _write_pdf(job: MailJob, number: int) -> None:
    plan = load(job.work, f"plans/{number}", FilePlan)
    fragments = _gather(job, plan)
    items = (
        in_bundles(job, plan, fragments) if plan.bundles else list(map(Item, fragments, count(plan.first)))
    )
    with job.result.create(file_name(number)) as file:
        press(job).write(file, items, first_file=number == 1, glyphs=plan.glyphs)
    if job.ticket.has_separate_backs:
        with job.result.create(file_name(number, backs=True)) as file:
            press(job).write(file, items, first_file=number == 1, sides=["back"])


def _gather(job: MailJob, plan: FilePlan) -> list[bytes]:
    """The plan's fragments, from one read of each block."""
    starts, lengths = array("Q", plan.starts), array("I", plan.lengths)
    places: dict[int, list[int]] = {}
    for place, block in enumerate(array("I", plan.blocks)):
        places.setdefault(block, []).append(place)
    fragments = [b""] * len(starts)
    for block, wanted in places.items():
        low, last = min(map(starts.__getitem__, wanted)), max(wanted, key=starts.__getitem__)
        data = job.work.read(f"fragments/{block_name(block)}", low, starts[last] + lengths[last])
        for place in wanted:
            start = starts[place] - low
            fragments[place] = data[start : start + lengths[place]]
    return fragments


def _write_rows(job: MailJob, block: str) -> None:
    lines, verdicts = load(job.work, f"lines/{block}", Lines), load(job.work, f"verdicts/{block}", Verdicts)
    pieces, files, pages = (
        array("I", column) for column in (verdicts.pieces, verdicts.files, verdicts.pages)
    )
    statuses = [str(status).encode() for status in Status]
    names = {number: file_name(number).encode() for number in set(files)}
    lists = list_names(job)
    rows = list(map(lists.row_of, lines.rows)) if lists.several else lines.rows
    columns = zip(rows, verdicts.statuses, pieces, files, pages, lines.all_lines(), strict=True)
    with_pdf = job.ticket.pdf
    cleaned = [
        b"%d,%b,,,,%b\r\n" % (row, statuses[status], line)
        if status
        else b"%d,printed,%d,%b,%d,%b\r\n" % (row, piece, names[file], page, line)
        if with_pdf
        else b"%d,printed,%d,,,%b\r\n" % (row, piece, line)
        for row, status, piece, file, page, line in columns
    ]
    list_name, lang = lists.cells(lines.rows[0])[:-1], job.ticket.file_lang
    with job.work.create(f"cleaned/{block}") as part:
        list_cell = csv_line([*list_name, ""]).encode()
        part.write(list_cell + list_cell.join(cleaned))
    findings = [
        (*list_name, str(rows[at]), *finding_cells(finding, lang))
        for at, finding in all_findings(lines, verdicts)
    ]
    with job.work.create(f"findings/{block}") as part:
        part.write(b"\r\n".join([*csv_lines(findings), b""]))


def _write_proof(job: MailJob, outcome: Outcome) -> None:
    lang, by_row = job.ticket.file_lang, dict[int, list[Sample]]()
    for sample in outcome.samples:
        by_row.setdefault(sample.row, []).append(sample)
    pieces = []
    for row, samples in by_row.items():
        reasons = ", ".join(phrase(f"proof.{sample.kind}", lang) for sample in samples[:3])
        caption = phrase(
            "proof.caption",
            lang,
            place=phrase("proof.row", lang, row=list_names(job).label(row)),
            reasons=reasons,
        )
        pieces.append((Item(samples[0].fragment, samples[0].piece), caption))
    with job.result.create("proof.pdf") as file:
        press(job).write_proof(file, pieces)
