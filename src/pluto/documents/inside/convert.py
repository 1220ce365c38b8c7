"""Chooses the way from a document to its PDF."""

import shutil
import zipfile
from contextlib import suppress
from pathlib import Path

from pluto.documents.converter import Converted
from pluto.documents.formats import FORMATS
from pluto.documents.formats.iwork import find_index
from pluto.documents.formats.refusals import MALFORMED, damaged
from pluto.documents.inside.marks import spell_check_boxes
from pluto.documents.inside.omissions import (
    FIRST_YEAR,
    UNKNOWN_FUNCTION,
    Omissions,
    omitted_characters,
    omitted_parts,
)
from pluto.documents.inside.pdfs import (
    examine,
    is_blank,
    plain_texts,
    starts_without_text,
    symbols_without_font,
)
from pluto.documents.inside.readable import make_readable
from pluto.documents.inside.sheets import keep_saved_values
from pluto.documents.inside.unprinted import unprinted_text
from pluto.documents.pipes import ConvertRequest
from pluto.documents.programs.command import run_command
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
            return source, examine(source, request.max_pages)._replace(is_scan=starts_without_text(source))
        if family == "image":
            return _from_picture(request, source)
        if family != "text":
            make_readable(source, self._memory_mb)
        if family != "iwork":
            return self._through_program(request, source)
        if not request.command and (embedded := _iwork_member(source, "QuickLook/Preview.pdf")):
            with suppress(Refusal):
                return embedded, _unless_blank(request, embedded)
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
        if not request.command:
            return pdf, self._through_libreoffice(request, source, pdf)
        run_command(request.command, source, pdf, request.seconds)
        return pdf, _unless_blank(request, pdf)

    def _through_libreoffice(self, request: ConvertRequest, source: Path, pdf: Path) -> Converted:
        if not request.soffice:
            raise Fault("libreoffice_missing")
        self._soffice = self._soffice or Soffice(request.soffice, self._home)  # it starts meanwhile
        from pluto.documents.inside.reproducible import remove_stamps

        prepared, omissions = _prepare(request, source)
        # One page over the limit is enough to refuse a sheet that would fill thousands.
        exported = self._soffice.convert(prepared, request.format, pdf, request.max_pages + 1)
        if not (exported and pdf.is_file()):
            raise damaged(source)
        remove_stamps(pdf)
        omissions |= omitted_parts(source, exported.has_math)
        try:
            converted = _unless_blank(request, pdf)
        except Refusal as refusal:
            if refusal.code == "blank" and "equations_not_shown" in omissions:
                raise Fault("libreoffice_missing") from None
            raise
        texts = plain_texts(pdf)
        omissions |= omitted_characters("".join(texts), symbols_without_font(pdf, texts))
        if "gannen_not_shown" in omissions and not any(map(FIRST_YEAR.search, texts)):
            del omissions["gannen_not_shown"]
        if exported.has_errors and any(UNKNOWN_FUNCTION in text for text in texts):
            omissions["formulas_not_shown"] = ""
        return converted._replace(
            omissions=tuple(omissions.items()), unprinted=unprinted_text(exported, texts)
        )


def _prepare(request: ConvertRequest, source: Path) -> tuple[Path, Omissions]:
    """The file to give LibreOffice, and what it lacks."""
    if FORMATS[request.format].family == "text":
        from pluto.documents.inside.texts import prepare_text

        return prepare_text(source, request.format, request.max_pages)
    with suppress(*MALFORMED, SyntaxError):  # LibreOffice may still make sense of it as it is
        if request.format == "docx":
            spell_check_boxes(source)
        elif keep_saved_values(source, request.format):
            return source, {"gannen_not_shown": ""}
    return source, {}


def _unless_blank(request: ConvertRequest, pdf: Path) -> Converted:
    converted = examine(pdf, request.max_pages)
    if is_blank(pdf):
        raise Refusal("blank")
    return converted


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
