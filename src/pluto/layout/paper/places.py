"""Gives each part of a design its box on the paper. The recipient takes what the others leave."""

from collections.abc import Iterator
from itertools import combinations
from math import isfinite
from typing import cast, get_args

from pluto.findings import UsageError
from pluto.layout.barcode import CLEAR_SPACE, EDGE_DISTANCE, Gauge, gauge
from pluto.layout.design import Design
from pluto.layout.geometry import Box
from pluto.layout.paper import mark_places
from pluto.layout.paper.stock import BoxName, CodeFrame, Paper

_APART = 1.0  # between the recipient and any other part
_ABOVE_BARS = 1.5  # more where lines end at a barcode: its clear space alone looks cramped
_LEAST_ROOM = 12.0
_CODE_STRIP = 7.0
_NUMBER_STRIP = 2.5
_LEAST_KEPT = 0.8  # of the sender's box, where it gives way to a code
_YIELDING: tuple[BoxName, ...] = ("marks", "text", "sender")


class Places:
    """A paper with a design applied to it. Raises `UsageError` if the parts cannot all have a place."""

    def __init__(self, paper: Paper, design: Design) -> None:
        self._design = design
        direction = design.direction or paper.direction
        if direction not in paper.orientations:
            raise UsageError("paper_direction", paper=design.paper, direction=direction)
        if design.reply and not paper.folded:
            raise UsageError("reply_not_folded", paper=design.paper)
        self.paper, self.orientation = paper, paper.orientations[direction]
        self.vertical = direction == "vertical"
        self.page = Box(0, 0, *self.orientation.size)
        # A folded card is described by its left half.
        self._face = self.page._replace(width=self.page.width / 2) if paper.folded else self.page
        self._shift = self._face.width if paper.folded and design.half == "right" else 0
        self._face = self._face.moved(self._shift, 0)
        self.printable = self.page.grown(-paper.margin[0], -paper.margin[1])
        self.keep_clear = [box.moved(self._shift, 0) for box in self.orientation.keep_clear]
        self.postmark = self.orientation.postmark and self.orientation.postmark.moved(self._shift, 0)
        own = self.orientation.name_at
        self.name_at = design.name_at or (own and own + (self._shift if self.vertical else 0))

        self._all = {
            part: box.moved(self._shift, 0) for part, box in self.orientation.boxes.items()
        } | _moved(design)
        self.words = mark_places.sort_marks(design, paper, self._all)
        if self.words.heading and "heading" not in self._all:
            self._all["heading"] = mark_places.heading_box(design, paper, self._face)
        if self.words.service and "service" not in self._all:
            self._all |= mark_places.under_the_postage(design, self._all)
        self.window = self._all.get("window")
        self.is_compact = bool(paper.labels or self.window)  # flush left, and not the mail's own surface
        self.code = self._frame(self.orientation.code, design.code_offset_x, design.code_offset_y)
        self.sender_code = self._frame(
            self.orientation.sender_code, design.sender_code_offset_x, design.sender_code_offset_y
        )
        self.code_in_boxes = self._in_boxes(design.code_style, self.orientation.code, "code_style")
        # Cards that carry a postage mark are privately made, and have no boxes for the sender.
        sender_style = design.sender_code_style or ("line" if design.postage else None)
        self.sender_code_in_boxes = self._in_boxes(
            sender_style, self.orientation.sender_code, "sender_code_style"
        )
        self.sender_code_in_boxes &= design.sender_side == "front"
        self.sender_digits = (
            self.sender_code if self.sender_code_in_boxes and design.sender_postal_code else []
        )
        if self.window and "number" not in self._all:
            self._all["number"] = self._number_in(self.window)
        self.parts = {part: self._box(part) for part in _used(design, self.words)}
        self.recipient = self._visible(self.window) if self.window else self._box("recipient")
        self.gauge: Gauge | None = None
        self.barcode: Box | None = None
        if design.barcode and (self.vertical or "barcode" in self._all):
            self._fix_barcode()
        self._lower_the_marks()
        self._give_way()
        self.code_line = self._above_the_address() if self.vertical else self.recipient
        if design.barcode and self.barcode is None:
            self._float_barcode()
        self._check()
        self._clear_the_codes()
        self.sender = self.parts.get("sender") or (self._sender_on_the_back() if design.has_sender else None)

    @property
    def barcode_follows_name(self) -> bool:
        """If so, `barcode` is the room in which it may lie; if not, its exact box."""
        return self.barcode is not None and "barcode" not in self.parts

    def _box(self, part: BoxName) -> Box:
        if part not in self._all:
            raise UsageError("part_no_place", part=part, paper=self._design.paper)
        return self._all[part]

    def _frame(self, frame: CodeFrame | None, right: float, down: float) -> list[Box]:
        return frame.boxes(right + self._shift, down) if frame else []

    def _in_boxes(self, style: str | None, frame: CodeFrame | None, setting: str) -> bool:
        if frame is None and style not in (None, "line"):
            raise UsageError("paper_no_frame", paper=self._design.paper, setting=setting)
        return frame is not None and (frame.printed if style is None else style != "line")

    def _sender_on_the_back(self) -> Box:
        """Low on the left of an envelope's seam, or under a horizontal flap; never on the reply face."""
        width, height = (self._face if self._design.reply else self.page).width, self.page.height
        if self.vertical:
            box = Box(width * 0.08, height * 0.4, min(width * 0.38, 50), height * 0.52)
        else:
            box = Box(width * 0.25, height * 0.94 - 34, width * 0.6, 34)
        if self._design.reply:
            box = box.moved(width - self._shift, 0)
        box = _moved(self._design).get("sender", box.within(self.printable))
        if not self.printable.holds(box):
            raise UsageError("part_outside", part="sender", paper=self._design.paper)
        return box

    def _above_the_address(self) -> Box:
        """Where a vertical address has its postal code if not in boxes: where they would be, or on top."""
        if self.code:
            return self.code[0]._replace(width=self.code[-1].right - self.code[0].left)
        strip = self.recipient._replace(height=_CODE_STRIP)
        self.recipient = self.recipient.without(strip.grown(CLEAR_SPACE))
        return strip

    def _visible(self, window: Box) -> Box:
        """What shows, with the barcode's clear space, however the insert slides."""
        across, down = self._design.window_slide_x, self._design.window_slide_y
        return window.grown(
            -CLEAR_SPACE - (self.orientation.slide[0] if across is None else across),
            -CLEAR_SPACE - (self.orientation.slide[1] if down is None else down),
        )

    def _number_in(self, window: Box) -> Box:
        """Above the address, where it can be read on the closed envelope."""
        visible = self._visible(window)
        return visible._replace(top=visible.top - CLEAR_SPACE, height=_NUMBER_STRIP)

    def _lower_the_marks(self) -> None:
        if "親展" in self.words.boxed and not (self.vertical or self.window or "marks" in self._design.boxes):
            room = self.recipient
            for part, box in self.parts.items():
                room = room if part == "marks" else room.without(box.grown(0.01))
            self.parts["marks"] = mark_places.under_the_address(self.parts["marks"], room)

    def _give_way(self) -> None:
        """A paper's boxes may overlap: marks, text, sender and recipient in turn take what is left."""
        for part in _YIELDING:
            if part in self.parts and part not in self._design.boxes:
                box = self.parts.pop(part)
                for other, taken in self.parts.items():
                    if other not in _YIELDING[_YIELDING.index(part) :] and box.overlaps(taken):
                        box = box.without(taken.grown(_APART))
                self.parts[part] = box
        for part, box in self.parts.items():
            apart = _APART + _ABOVE_BARS * (part == "barcode" and self.vertical)
            self.recipient = self.recipient.without(box.grown(_APART, apart))

    def _clear_the_codes(self) -> None:
        """A code's quiet zone hides what lies under it, so the sender gives up an edge of the paper's own box."""
        if "sender" not in self.parts or "sender" in self._design.boxes:
            return
        box = whole = self.parts["sender"]
        for element in self._design.element:
            if (
                element.side == "front"
                and element.kind not in ("text", "image")
                and box.overlaps(element.box)
            ):
                box = box.without(element.box.grown(_APART))
        if min(box.width / whole.width, box.height / whole.height) >= _LEAST_KEPT:
            self.parts["sender"] = box

    def _allowed(self, room: Box) -> Box:
        """The part of `room` where Japan Post lets a barcode lie."""
        room = room.within(self._face.grown(-CLEAR_SPACE if self.is_compact else -EDGE_DISTANCE))
        return room.without(self.postmark) if self.postmark and not self._design.postage else room

    def _gauged(self, length: float, depth: float) -> Gauge:
        self.gauge = gauge(min(self._design.barcode_size, depth / 0.36), length, self._design.paper)
        if depth < self.gauge.height - 0.01:
            raise UsageError("barcode_box_thin", paper=self._design.paper, least=f"{self.gauge.height:.1f}")
        return self.gauge

    def _fix_barcode(self) -> None:
        """In the middle of its box; a tall box turns it."""
        room = self._allowed(self._box("barcode"))
        bars = self._gauged(max(room.width, room.height), min(room.width, room.height))
        width, height = (bars.height, bars.length) if room.height > room.width else (bars.length, bars.height)
        self.barcode = Box(room.centre[0] - width / 2, room.centre[1] - height / 2, width, height)
        self.parts["barcode"] = self.barcode.grown(CLEAR_SPACE)

    def _float_barcode(self) -> None:
        """Under horizontal text the barcode follows the name, within the recipient's box."""
        room = self._allowed(self.recipient)
        for box in (*self.parts.values(), *self.keep_clear):
            room = room.without(box.grown(CLEAR_SPACE))
        self._gauged(room.width, room.height)
        self.barcode = room
        self.recipient = self.recipient._replace(height=room.bottom - self.recipient.top)

    def _check(self) -> None:
        paper = self._design.paper
        if min(self.recipient.width, self.recipient.height) < _LEAST_ROOM:
            raise UsageError("recipient_no_room", paper=paper)
        boxes: dict[str, Box] = {"recipient": self.recipient} | {
            str(part): box for part, box in self.parts.items()
        }
        for part, box in boxes.items():
            if not (box.width > 0 and box.height > 0):
                raise UsageError("part_no_place", part=part, paper=paper)
            if not self.printable.holds(self.barcode if part == "barcode" and self.barcode else box):
                raise UsageError("part_outside", part=part, paper=paper)
        # The frames are where the stock has them: an offset only makes up for the printer.
        taken = [("keep_clear", box) for box in self.keep_clear]
        if self.code_in_boxes or self.vertical:
            taken += [("code", box) for box in self._frame(self.orientation.code, 0, 0)]
        if self.sender_code_in_boxes:
            taken += [("sender_code", box) for box in self._frame(self.orientation.sender_code, 0, 0)]
        pairs = [*combinations(boxes.items(), 2), *((one, other) for one in boxes.items() for other in taken)]
        for (part, box), (other, other_box) in pairs:
            if box.overlaps(other_box):
                raise UsageError("parts_overlap", part=part, other=other, paper=paper)


def _used(design: Design, words: mark_places.MarkWords) -> Iterator[BoxName]:
    wanted: dict[BoxName, object] = {
        "sender": design.has_sender and design.sender_side == "front",
        "postage": design.postage,
        "heading": words.heading,
        "service": words.service,
        "marks": words.boxed,
        "logo": design.logo,
        "text": design.text,
        "number": design.numbered,
    }
    return (part for part, used in wanted.items() if used)


def _moved(design: Design) -> dict[BoxName, Box]:
    boxes: dict[BoxName, Box] = {}
    for part, text in design.boxes.items():
        try:
            box = Box(*map(float, text.split(",")))
        except (TypeError, ValueError):
            box = None
        if part not in get_args(BoxName) or not box or not all(map(isfinite, box)) or min(box[2:]) <= 0:
            raise UsageError("box_invalid", part=part, text=text, parts=", ".join(get_args(BoxName)))
        boxes[cast(BoxName, part)] = box
    return boxes
