"""Writes pages that are not mail: tables and the alignment sheet."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

from pluto.findings import Lang
from pluto.layout import Composer, Design
from pluto.layout.piece import Drawing
from pluto.layout.sheets.calibration import alignment_sheet
from pluto.layout.sheets.impose import SHEETS
from pluto.layout.sheets.measuring import measuring_sheet
from pluto.layout.sheets.table import set_table
from pluto.layout.text.lettering import Lettering
from pluto.pdf.content import BLACKS, origin
from pluto.pdf.drawings import drawn
from pluto.pdf.file import File
from pluto.pdf.fonts import Fonts


def write_text_sheet(
    out: BinaryIO, title: str, rows: Sequence[Sequence[str]], notes: Sequence[str] = ()
) -> None:
    """A table on as many A4 pages as it needs, with notes under it. The first row is the header."""
    design = Design(font="gothic")
    lettering = Lettering(design)
    _write(
        out,
        design,
        lettering,
        SHEETS["a4"],
        ([page] for page in set_table(lettering.main, title, rows, notes)),
    )


def write_alignment_sheet(out: BinaryIO, composer: Composer, lang: Lang) -> None:
    """One page, moved and turned just as the design's pieces are."""
    design, imposition, lettering = composer.design, composer.imposition, composer.lettering
    page = alignment_sheet(design, composer.places, imposition, lettering.main, lang)
    _write(out, design, lettering, imposition.size, [page])


def write_measuring_sheet(out: BinaryIO, composer: Composer, lang: Lang) -> None:
    """The same with only a cross, whose distances from the edges give the printer's offsets."""
    lettering, size = Lettering(Design(font="gothic")), composer.imposition.size
    _write(out, composer.design, lettering, size, [[measuring_sheet(size[0], lettering.main, lang)]])


def _write(
    out: BinaryIO,
    design: Design,
    lettering: Lettering,
    size: tuple[float, float],
    pages: Iterable[Sequence[Drawing]],
) -> None:
    file, fonts = File(out), Fonts(lettering.chains)
    opening = BLACKS[design.black] + origin(design.offset_x, design.offset_y, size[1])
    file.add_pages(fonts.note([(opening + "".join(map(drawn, page))).encode() for page in pages]))
    file.finish(size, file.add(f"<</Font<<{fonts.embed(file)}>>>>"), design.rotate)
