"""Writes pages that are not mail: tables and the alignment sheet."""

from collections.abc import Iterable, Sequence
from typing import BinaryIO

from pluto.fonts import Chain
from pluto.layout import Design
from pluto.layout.impose import SHEETS
from pluto.layout.lettering import Lettering
from pluto.layout.piece import Drawing
from pluto.layout.table import set_table
from pluto.pdf.content import BLACKS, drawn, origin
from pluto.pdf.file import File
from pluto.pdf.fonts import Fonts


def write_text_sheet(out: BinaryIO, title: str, rows: Sequence[Sequence[str]]) -> None:
    """A table on as many A4 pages as it needs. The first row is the header."""
    lettering = Lettering(Design(font="gothic"))
    write_drawings(out, lettering.chain, SHEETS["a4"], ([page] for page in set_table(lettering, title, rows)))


def write_drawings(
    out: BinaryIO,
    chain: Chain,
    size: tuple[float, float],
    pages: Iterable[Sequence[Drawing]],
    design: Design | None = None,
) -> None:
    """The pages are moved and turned as the `design` says."""
    design = design or Design()
    file, fonts = File(out), Fonts(chain)
    opening = BLACKS[design.black] + origin(design.offset_x, design.offset_y, size[1])
    file.add_pages(fonts.note([(opening + drawn(page)).encode() for page in pages]))
    file.finish(size, file.add(f"<</Font<<{fonts.embed(file)}>>>>"), design.rotate)
