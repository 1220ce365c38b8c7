"""Lays out a job: the fixed parts once, then a piece for each recipient."""

from collections.abc import Sequence

from pluto.findings import Finding, UsageError
from pluto.layout.barcode import symbols
from pluto.layout.block import Entry, set_block
from pluto.layout.design import Design
from pluto.layout.fit import Slot, Track
from pluto.layout.free_text import FreeText
from pluto.layout.impose import impose
from pluto.layout.lettering import Lettering
from pluto.layout.lines import hang
from pluto.layout.marks import boxed_words, postage_mark
from pluto.layout.paper import load_paper
from pluto.layout.piece import Addressee, Drawing, Piece, Run, Stroke
from pluto.layout.places import Places
from pluto.layout.plan import Plan
from pluto.layout.postal_code import CodeBoxes, as_line, digits_of, outline
from pluto.layout.recipient import Recipient
from pluto.layout.sender import set_sender
from pluto.layout.shortcut import Shortcut
from pluto.layout.stamp import Stamp

_SLIP_INSET = 2.0
_TINY = 3.0  # a postal code is never held, so it shrinks further than an address


class Composer:
    """Raises `UsageError` for a design that cannot work. `fields` are the columns that free text uses."""

    def __init__(self, design: Design) -> None:
        self.design = design
        self.places = places = Places(load_paper(design.paper), design)
        self.imposition = impose(design, places)
        self.lettering = lettering = Lettering(design)
        speller = lettering.speller(places.vertical)
        self._recipient = Recipient(design, places, speller, lettering.setter(places.vertical))
        self._shortcut = Shortcut(lettering.chain, speller, self._recipient)
        self._boxes = CodeBoxes(places.code, lettering.setter(False)) if places.code_in_boxes else None
        box = places.parts.get("text")
        self._text = FreeText(design, box, lettering, places.vertical) if box else None
        self.fields = self._text.fields if self._text else ()
        box = places.parts.get("number")
        self.stamp = Stamp(box, lettering.chain, lettering.setter(False)) if box else None
        self.fixed = self._fixed_parts()
        if self._recipient.address((("line1", 1),), 1, False) is None:
            raise UsageError("recipient_no_room", paper=design.paper)

    def compose(self, addressee: Addressee) -> Piece:
        """A piece with a finding of level error is incomplete, and must not be printed."""
        code, boxes = addressee.postal_code, self._boxes
        runs = boxes.runs(code) if boxes else []
        findings: Sequence[Finding] = boxes.findings if boxes else ()
        plan: Plan | None
        if quick := self._shortcut.set(addressee, runs):
            smallest, plan = quick
        else:
            lines, found, smallest, plan = self._recipient.set(addressee)
            runs += lines
            findings = [*findings, *found]
        if plan is None:
            return Piece(runs, None, tuple(dict.fromkeys(findings)))
        if code and not boxes:
            runs[:0] = self._code_line(code, plan)
        if self._text and self.fields:
            lines, found = self._text.set(addressee.fields)
            runs += lines
            findings = [*findings, *found]
        bars = None
        if plan.bars and addressee.barcode:
            if encoded := symbols(addressee.barcode):
                bars = plan.bars, encoded
            else:
                findings = [*findings, Finding("barcode_data_invalid", addressee.barcode)]
        return Piece(runs, bars, tuple(dict.fromkeys(findings)) if findings else (), smallest)

    def slip(self, heading: str, lines: Sequence[str]) -> Piece:
        """A bundle slip, which takes the place of one piece."""
        size = self.places.side.type.name
        box = self.places.printable.grown(-_SLIP_INSET)
        texts = [(heading, size * 1.4), *((line, size * 0.6) for line in lines)]
        entries = [Entry(self.lettering.line(text), size, 0.5) for text, size in texts]
        findings = tuple(finding for entry in entries for finding in entry.line.findings)
        runs = set_block(Track(box, False, 0.5, 0.1), entries, 0.4)
        return Piece(runs or [], None, findings, is_slip=True)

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

    def _code_line(self, code: str, plan: Plan) -> list[Run]:
        """Without boxes: the first line of a horizontal address, or across the top of a vertical one."""
        digits = digits_of(code)
        line = self.lettering.setter(False).line(digits and as_line(digits))
        track, slot = self._recipient.track, plan.code
        if slot is None:
            track = Track(self.places.code_line, False, _TINY, 0)
            slot = Slot(track.depth / 2, 0, track.length, min(max(self.places.side.type.address, 10), 20), 1)
        pen = track.fit(slot, line.advance)
        return hang(line, pen) if pen else []

    def _fixed_parts(self) -> list[Drawing]:
        design, parts, lettering = self.design, self.places.parts, self.lettering
        drawings = []
        if design.code_style == "drawn":
            drawings.append(Drawing(strokes=outline(self.places.code), ink="red"))
        if "sender" in parts:
            drawings.append(Drawing(set_sender(design, self.places, lettering)))
        if "postage" in parts:
            drawings.append(postage_mark(design, parts["postage"], lettering))
        if "marks" in parts:
            drawings.append(boxed_words(design, parts["marks"], lettering, self.places.side.type.address))
        if self._text and not self.fields:
            drawings.append(Drawing(self._text.set(())[0]))
        return drawings
