"""Sets all that addresses a piece: the postal code, the recipient's block and the customer barcode."""

from collections.abc import Sequence

from pluto.findings import Finding, UsageError
from pluto.layout.barcode import symbols
from pluto.layout.design import Design
from pluto.layout.paper.places import Places
from pluto.layout.piece import Addressee, Drawing, Piece, Run
from pluto.layout.recipient.block import RecipientBlock
from pluto.layout.recipient.plan import Plan
from pluto.layout.text.fit import Slot, Track
from pluto.layout.text.lettering import Typeface
from pluto.layout.text.lines import hang
from pluto.layout.text.postal_code import CodeBoxes, as_line, digits_of

_TINY = 3.0  # a postal code is never held, so it shrinks further than an address


class AddressFace:
    """Raises `UsageError` if the design leaves no room. Each piece starts with `drawings`."""

    def __init__(
        self, design: Design, places: Places, typeface: Typeface, drawings: Sequence[Drawing] = ()
    ) -> None:
        self.places, self._drawings, self._extent = places, drawings, typeface.extent
        self._setter = typeface.scribe(False).setter
        self._block = RecipientBlock(design, places, typeface.scribe(places.vertical))
        self._boxes = CodeBoxes(places.code, self._setter) if places.code_in_boxes else None
        if not self._block.has_room:
            raise UsageError("recipient_no_room", paper=design.paper)

    def set(self, to: Addressee) -> Piece:
        """A piece with a finding of level error is incomplete, and must not be printed."""
        code, boxes, bars = to.postal_code, self._boxes, None
        runs = boxes.runs(code) if boxes else []
        findings: list[Finding] = [*boxes.findings] if boxes else []
        plan, smallest = self._block.set(to, runs, findings) or (None, 0.0)
        if plan and code and not boxes:
            runs[:0] = self._code_line(code, plan)
        if plan and plan.bars and to.barcode:
            if encoded := symbols(to.barcode):
                bars = plan.bars, encoded
            else:
                findings.append(Finding("barcode_data_invalid", to.barcode))
        distinct = tuple(dict.fromkeys(findings)) if findings else ()
        return Piece(runs, bars, self._drawings, distinct, smallest, self._extent, self.places.gauge)

    def _code_line(self, code: str, plan: Plan) -> list[Run]:
        """Without boxes: the first line of a horizontal address, or across the top of a vertical one."""
        digits = digits_of(code)
        line = self._setter.line(digits and as_line(digits))
        track, slot = self._block.track, plan.code
        if slot is None:
            track = Track(self.places.code_line, False, _TINY, 0)
            size = min(max(self.places.orientation.type.address, 10), 20)
            slot = Slot(track.depth / 2, 0, track.length, size, 1, "code")
        pen = track.fit(slot, line.advance)
        return hang(line, pen) if pen else []
