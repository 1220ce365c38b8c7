"""Sorts a design's `marks` by where the postal rules put each word, and finds those places on a paper."""

from collections.abc import Mapping
from typing import NamedTuple

from pluto.findings import UsageError
from pluto.layout.design import Design
from pluto.layout.geometry import Box
from pluto.layout.paper.stock import BoxName, Paper
from pluto.text import fold_tight

CARD_SIDES = ((90, 107), (140, 154))  # the least and the most of a postcard's short and long side

_HEADINGS = ("郵便はがき", "郵便ハガキ", "郵便葉書", "郵便往復はがき", "postcard")
_SERVICES = ("郵便区内特別", "ゆうメール")
_RETURN_WORDS = ("還付先", "返還先", "差出人還付先")
_HEADING_LENGTH, _HEADING_DEPTH = 46.0, 4.4
_SERVICE_DEPTH, _GAP = 5.6, 1.0


class MarkWords(NamedTuple):
    """`heading` tops a card, `service` stands under the postage mark, and the rest are `boxed`."""

    heading: str
    service: tuple[str, ...]
    sender_caption: str
    boxed: tuple[str, ...]


def sort_marks(design: Design, paper: Paper, boxes: Mapping[BoxName, Box]) -> MarkWords:
    """A word that has no place of its own on this paper is boxed like any other."""
    heading, return_word, service, boxed = "", "", list[str](), list[str]()
    for word in design.marks:
        key = fold_tight(word).replace("・", "")
        if key in _HEADINGS:
            heading = "郵便往復はがき" if paper.folded else word.replace("往復", "")
        elif key in _SERVICES and boxes.keys() & {"postage", "service"}:
            service.append(word)
        elif key in _RETURN_WORDS and design.has_sender:
            return_word = key[-3:]
        else:
            boxed.append(word)
    if "ゆうメール" in design.marks:  # which must name both
        return_word = return_word or "還付先"
    caption = "差出人" if design.return_to else return_word and f"差出人・{return_word}"
    return MarkWords(heading, tuple(service), caption, tuple(boxed))


def heading_box(design: Design, paper: Paper, face: Box) -> Box:
    """The centre of the top, or of the right side of a card that lies on its long side."""
    sides = sorted((face.width, face.height))
    if paper.labels or not all(
        low <= side <= high for side, (low, high) in zip(sides, CARD_SIDES, strict=True)
    ):
        raise UsageError("heading_not_a_card", paper=design.paper)
    (x, y), (across, down) = face.centre, paper.margin
    length = _HEADING_LENGTH if paper.folded else _HEADING_LENGTH * 0.7
    if face.width > face.height:
        return Box(face.right - across - 0.5 - _HEADING_DEPTH, y - length / 2, _HEADING_DEPTH, length)
    return Box(x - length / 2, down + 0.5 * (not paper.folded), length, _HEADING_DEPTH - 0.6 * paper.folded)


def under_the_postage(design: Design, boxes: Mapping[BoxName, Box]) -> dict[BoxName, Box]:
    """The place of the service's name, and a new one for a logo that stood there."""
    postage, logo = boxes["postage"], boxes.get("logo")
    service = Box(postage.left, postage.bottom + _GAP, postage.width, _SERVICE_DEPTH)
    if logo and logo.overlaps(service) and "logo" not in design.boxes:
        return {"service": service, "logo": logo._replace(top=service.bottom + _GAP)}
    return {"service": service}


def under_the_address(marks: Box, room: Box) -> Box:
    """親展 belongs under a horizontal address: a box above it moves to the foot of the address's room."""
    if marks.centre[1] > room.centre[1]:
        return marks
    width, height = min(marks.width, room.width), min(marks.height, 7.0)
    return Box(room.right - width, room.bottom - height, width, height)
