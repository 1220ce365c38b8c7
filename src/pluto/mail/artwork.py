"""Sends artwork that the PDF writer cannot place itself, such as a Word file, through the document converter."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from pluto.findings import Refusal
from pluto.mail.job import MailJob
from pluto.pipeline import save
from pluto.text import HEAD_BYTES, file_type

FIELDS = ("logo", "background", "back")
PLACEABLE = ("PDF", "PNG", "JPEG", "TIFF", "GIF", "BMP", "WebP")


def convert_artwork(job: MailJob) -> None:
    """Leaves `artwork`: the ticket's fields whose file is now the PDF `artwork-pdf/FIELD.pdf`."""
    converted = []
    for field in FIELDS:
        if name := getattr(job.ticket, field):
            path = job.inputs.path(str(name))
            with path.open("rb") as file:
                if file_type(file.read(HEAD_BYTES)) in PLACEABLE:
                    continue
            _convert(job, path, f"artwork-pdf/{field}.pdf")
            converted.append(field)
    save(job.work, "artwork", converted)


def _convert(job: MailJob, path: Path, key: str) -> None:
    from pluto.documents import DocumentsContext, to_pdf

    with TemporaryDirectory() as folder:
        pdf = Path(folder, "artwork.pdf")
        try:
            to_pdf(path, pdf, job.context.documents or DocumentsContext())
        except Refusal as cause:
            raise cause.within("artwork_not_converted", file=path.name) from None
        with pdf.open("rb") as made, job.work.create(key) as stored:
            shutil.copyfileobj(made, stored)
