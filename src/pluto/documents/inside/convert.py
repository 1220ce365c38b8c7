"""Chooses the way from a document to its PDF."""

import shutil
import subprocess
import zipfile
from contextlib import suppress
from pathlib import Path

from pluto.documents.converter import Converted
from pluto.documents.formats import FORMATS
from pluto.documents.formats.iwork import find_index
from pluto.documents.formats.refusals import damaged
from pluto.documents.inside.pdfs import count_pages, is_blank
from pluto.documents.inside.readable import make_readable
from pluto.documents.pipes import ConvertRequest
from pluto.documents.programs.soffice import Soffice
from pluto.findings import Fault, Refusal


class Conversion:
    """Starts LibreOffice for the first document that needs it, and keeps it."""

    def __init__(self, home: Path, memory_mb: int) -> None:
        self._home, self._memory_mb = home, memory_mb
        self._soffice: Soffice | None = None

    def run(self, request: ConvertRequest, source: Path) -> tuple[Path, Converted]:
        """The PDF, which lies beside `source`."""
        family = FORMATS[request.format].family
        if family == "pdf":
            return source, Converted(count_pages(source, request.max_pages))
        if family == "image":
            return _from_picture(request, source)
        make_readable(source, self._memory_mb)
        if family == "office":
            return self._through_program(request, source)
        if not request.command and (embedded := _iwork_member(source, "QuickLook/Preview.pdf")):
            with suppress(Refusal):
                return _unless_blank(request, embedded)
        try:
            return self._through_program(request, source)
        except Refusal as refusal:
            # The file is sound, so "damaged" means a version that the converter cannot read.
            picture = _iwork_member(source, "preview.jpg", "QuickLook/Thumbnail.jpg")
            if refusal.code not in ("blank", "damaged") or not picture:
                raise
        pdf, converted = _from_picture(request, picture)
        return pdf, converted._replace(preview_only=True)

    def _through_program(self, request: ConvertRequest, source: Path) -> tuple[Path, Converted]:
        pdf = source.with_suffix(".pdf")
        if request.command:
            _run_command(request.command, source, pdf)
        elif not request.soffice:
            raise Fault("libreoffice_missing")
        else:
            from pluto.documents.inside.reproducible import remove_stamps

            self._soffice = self._soffice or Soffice(request.soffice, self._home)
            # One page over the limit is enough to refuse a sheet that would fill thousands.
            if not self._soffice.convert(source, request.format, pdf, request.max_pages + 1):
                raise damaged(source)
            remove_stamps(pdf)
        if not pdf.is_file():
            raise damaged(source)
        return _unless_blank(request, pdf)


def _run_command(command: list[str], source: Path, pdf: Path) -> None:
    places = {"{input}": source, "{output}": pdf, "{outdir}": pdf.parent}
    for mark, path in places.items():
        command = [word.replace(mark, str(path)) for word in command]
    if subprocess.run(command, cwd=pdf.parent, check=False).returncode:
        raise Fault("crashed")


def _unless_blank(request: ConvertRequest, pdf: Path) -> tuple[Path, Converted]:
    pages = count_pages(pdf, request.max_pages)
    if is_blank(pdf):
        raise Refusal("blank")
    return pdf, Converted(pages)


def _from_picture(request: ConvertRequest, source: Path) -> tuple[Path, Converted]:
    from pluto.documents.inside.pictures import picture_to_pdf

    pdf = source.with_suffix(".pdf")
    return pdf, picture_to_pdf(source, pdf, request.max_pages, request.max_pixels)


def _iwork_member(source: Path, *names: str) -> Path | None:
    """The first of these members that the document has, unpacked beside it."""
    with zipfile.ZipFile(source) as archive:
        index = find_index(archive)
        folder = (index and index["folder"]) or ""
        for name in names:
            with suppress(KeyError), archive.open(folder + name) as member:
                target = source.with_name(Path(name).name)
                with target.open("wb") as file:
                    shutil.copyfileobj(member, file)
                return target
    return None
