"""Lays out a design: its fixed parts once, then a piece for each recipient."""

from collections.abc import Sequence

from pluto.findings import Level
from pluto.layout.design import Design
from pluto.layout.paper.places import Places
from pluto.layout.paper.stock import load_paper
from pluto.layout.parts.assembly import assemble
from pluto.layout.parts.overlaps import Overlaps
from pluto.layout.parts.picture import Limit, MeasurePicture, PictureSize
from pluto.layout.piece import Addressee, Drawing, Piece, Stroke
from pluto.layout.recipient.adjustment import adjusted, read_adjustment
from pluto.layout.recipient.face import AddressFace
from pluto.layout.sheets.impose import impose
from pluto.layout.sheets.numbering import Numbering
from pluto.layout.text.block import BlockLine, set_block
from pluto.layout.text.fit import Track
from pluto.layout.text.lettering import Lettering
from pluto.layout.text.postal_code import outline

_SLIP_INSET = 2.0


def _unseen(name: str, template: str, page: int) -> PictureSize:
    """For a composer that prints no pictures."""
    return PictureSize(1, 1, to_scale=True)


class Composer:
    """Raises `UsageError` for a design that cannot work.

    `columns` are those that the design reads, of which a list must have the `required`.
    `findings` are warnings about the design as a whole. `row_parts` are those that can give one row a finding.
    """

    def __init__(self, design: Design, measure: MeasurePicture = _unseen) -> None:
        self.design = design
        self.places = places = Places(load_paper(design.paper), design)
        self.imposition = impose(design, places)
        self.lettering = lettering = Lettering(design)
        limit = Limit(places.page.grown(self.imposition.bleed), design.bleed)
        self.parts = assemble(design, places, lettering, limit, measure)
        self.fixed: Sequence[Drawing] = [part.bare for part in self.parts]
        self._face = AddressFace(design, places, lettering.main, self.fixed)
        self._overlaps = Overlaps(places, self.parts, lettering.extent)
        box, main = places.parts.get("number"), lettering.main
        self.numbering = Numbering(box, main.chain, main.scribe(False).setter) if box else None

        adjusting = [design.adjust_column] if design.adjust_column else []
        self.columns = tuple(
            dict.fromkeys([*(one for part in self.parts for one in part.columns), *adjusting])
        )
        self.required = {*(column for part in self.parts for column in part.required), *adjusting}
        warnings = [one for part in self.parts if not part.columns for one in part.bare.findings]
        self.findings = [one for one in warnings if one.level >= Level.WARNING] + self._overlaps.findings
        self.row_parts = {
            part.role: part
            for at, part in enumerate(self.parts)
            if part.columns or at in self._overlaps.watched
        }
        # Where all pieces share their parts, the address is all there is to set.
        self.compose = self._compose if self.columns or self._overlaps.watched else self._face.set

    def _compose(self, to: Addressee) -> Piece:
        """A piece with a finding of level error is incomplete, and must not be printed."""
        cells = dict(zip(self.columns, to.cells, strict=False))
        if cell := cells.get(self.design.adjust_column):
            piece = adjusted(self._face, to, read_adjustment(cell))
        else:
            piece = self._face.set(to)
        piece.drawings = [part.draw(cells) if part.columns else part.bare for part in self.parts]
        findings = [
            finding
            for part, drawing in zip(self.parts, piece.drawings, strict=True)
            if part.columns
            for finding in drawing.findings
        ]
        if self._overlaps.watched:
            findings += self._overlaps.of(piece)
        if findings:
            piece.findings = tuple(dict.fromkeys((*piece.findings, *findings)))
        return piece

    def slip(self, heading: str, lines: Sequence[str]) -> Drawing:
        """A bundle slip, which takes the place of one piece."""
        size = self.places.orientation.type.name
        box = self.places.printable.grown(-_SLIP_INSET)
        texts = [(heading, size * 1.4), *((line, size * 0.6) for line in lines)]
        entries = [BlockLine(self.lettering.main.line(text), size, 0.5) for text, size in texts]
        return Drawing(set_block(Track(box, False, 0.5, 0.1), entries, 0.4) or [])

    def frames(self) -> list[Drawing]:
        """For proofs: in red what the stock has on it, in blue the limits that layout keeps to."""
        places = self.places
        stock = [Stroke(box, 0.1) for box in (*places.keep_clear, places.postmark, places.window) if box]
        if places.code_in_boxes:
            stock += outline(places.code)
        if places.sender_code_in_boxes:
            stock += outline(places.sender_code, 0.15, 0.15)
        limits = [Stroke(places.page, 0.2), Stroke(places.printable, 0.08)]
        return [Drawing(strokes=stock, ink="red"), Drawing(strokes=limits, ink="blue")]
