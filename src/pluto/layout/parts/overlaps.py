"""Finds the elements that lie over what the post office must read, or over the design's other parts."""

from collections.abc import Callable, Iterator, Sequence

from pluto.findings import Finding
from pluto.layout.barcode import CLEAR_SPACE
from pluto.layout.geometry import Box
from pluto.layout.paper.places import Places
from pluto.layout.parts.part import PlacedPart
from pluto.layout.piece import Drawing, Piece, Run


class Overlaps:
    """`findings` are those that hold for every piece. The address differs from row to row, and `of` checks it."""

    def __init__(self, places: Places, parts: Sequence[PlacedPart], extent: Callable[[Run], Box]) -> None:
        self._floating, self._in_boxes = places.barcode_follows_name, places.code_in_boxes
        fixed = [("element_over_code", box) for box in places.code if places.code_in_boxes]
        fixed += [("element_over_stock", box) for box in places.keep_clear]
        fixed += [("element_over_part", box) for box in places.sender_digits]
        for name, box in places.parts.items():
            fixed.append(("element_over_barcode" if name == "barcode" else "element_over_part", box))
        elements = [
            (at, one)
            for at, one in enumerate(parts)
            if one.role.startswith("element") and one.side == "front"
        ]
        found = [
            Finding(code, part.role)
            for _, part in elements
            for code, taken in fixed
            if any(map(taken.overlaps, [part.box] if part.columns else _inked(part.bare, extent)))
        ]
        self.findings = list(dict.fromkeys(found))
        reach = places.recipient.joined(places.code_line).grown(CLEAR_SPACE)
        self.watched = [at for at, part in elements if part.box.overlaps(reach)]

    def of(self, piece: Piece) -> Iterator[Finding]:
        lines = [piece.extent(run) for run in piece.runs if not (self._in_boxes and run[0].role == "code")]
        bars = piece.bars_box() if self._floating else None
        for at in self.watched:
            drawing = piece.drawings[at]
            inked = _inked(drawing, piece.extent)
            if any(box.overlaps(line) for box in inked for line in lines):
                yield Finding("element_over_address", drawing.role)
            if bars and any(map(bars.grown(CLEAR_SPACE).overlaps, inked)):
                yield Finding("element_over_barcode", drawing.role)


def _inked(drawing: Drawing, extent: Callable[[Run], Box]) -> list[Box]:
    if drawing.picture:
        return [drawing.picture.box.within(drawing.picture.clip)]
    return [drawing.modules.clear] if drawing.modules else list(map(extent, drawing.runs))
