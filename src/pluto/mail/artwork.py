"""Sends artwork that the PDF writer cannot place itself, such as a Word file, through the document converter."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from pluto.findings import Refusal
from pluto.mail.job import MailJob
from pluto.pipeline import save
from pluto.text import HEAD_BYTES, file_type

PLACEABLE = ("PDF", "PNG", "JPEG", "TIFF", "GIF", "BMP", "WebP")


def convert_artwork(job: MailJob) -> None:
    """Leaves `artwork`: for each picture that had to be converted, the key of its PDF."""
    converted: dict[str, str] = {}
    for name in dict.fromkeys(job.ticket.pictures()):
        if name not in job.ticket.picture_templates():
            path = job.inputs.path(str(name))
            with path.open("rb") as file:
                if file_type(file.read(HEAD_BYTES)) in PLACEABLE:
                    continue
            converted[str(name)] = f"artwork-pdf/{len(converted) + 1}.pdf"
            _convert(job, path, converted[str(name)])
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
