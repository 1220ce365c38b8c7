"""Writes `report.html`: the job at a glance, with pictures of the pieces most worth a look."""

import base64
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from pluto.mail.job import MailJob, press
from pluto.mail.records import Outcome, Sample, Setup, Source
from pluto.mail.samples import IN_REPORT
from pluto.pdf import Item, png_of
from pluto.pipeline import load
from pluto.results import render_page

PICTURE_PIXELS = 720  # along the longer side
FILES_SHOWN = 12


class Picture(NamedTuple):
    row: int
    reasons: list[Sample]
    png: str  # Base64


def write_report(job: MailJob, outcome: Outcome) -> None:
    reasons: dict[int, list[Sample]] = {}
    for sample in outcome.samples:
        if sample.kind in IN_REPORT:
            reasons.setdefault(sample.row, []).append(sample)
    page = render_page(
        Path(__file__).with_name("report.html"),
        job.ticket.file_lang,
        source=Path(job.source).name,
        outcome=outcome,
        files=outcome.files[:FILES_SHOWN],
        postal_data=load(job.work, "source", Source).postal_data,
        columns=load(job.work, "setup", Setup).mapping.describe(),
        pictures=[Picture(row, samples, _picture(job, samples[0])) for row, samples in reasons.items()],
    )
    with job.result.create("report.html") as file:
        file.write(page)


def _picture(job: MailJob, sample: Sample) -> str:
    """The real PDF of this piece, with its frames, as PDFium shows it."""
    pdf = BytesIO()
    press(job).write(pdf, [Item(sample.fragment, sample.piece)], first_file=False, frames=True)
    return base64.b64encode(png_of(pdf.getvalue(), pixels=PICTURE_PIXELS)).decode()
