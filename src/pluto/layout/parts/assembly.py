"""Makes a design's parts, from the lowest to the topmost. A new kind of part is added here."""

from collections.abc import Iterator
from typing import cast

from pluto.findings import Problem, UsageError
from pluto.layout.design import Design
from pluto.layout.elements import LEAST_SIZE, Element, Symbology, read_ink
from pluto.layout.paper.places import Places
from pluto.layout.parts.code import CodePart
from pluto.layout.parts.marks import BoxedWords, CardHeading, CodeFramePart, PostageMark
from pluto.layout.parts.part import Part, PlacedPart
from pluto.layout.parts.picture import Limit, MeasurePicture, PicturePart
from pluto.layout.parts.reply import ReplyPart
from pluto.layout.parts.sender import SenderPart
from pluto.layout.parts.text import CrampedText, TextPart
from pluto.layout.piece import Side
from pluto.layout.text.fit import Track
from pluto.layout.text.lettering import Lettering, Typeface
from pluto.layout.text.paragraphs import TextStyle

_SHARES = {"start": 0, "center": 0.5, "end": 1}
_TEXT_LEADING = 1.35


def assemble(
    design: Design, places: Places, lettering: Lettering, limit: Limit, measure: MeasurePicture
) -> list[PlacedPart]:
    parts = [
        PlacedPart(part, role, design.paper, side, strict=role == "text")
        for role, side, part in _shorthands(design, places, lettering, limit, measure)
    ]
    for number, element in enumerate(design.element, 1):
        role = f"element {number}"
        # A picture may run off the page. Text and codes would be cut.
        if not (places.page.overlaps(element.box) if element.image else places.page.holds(element.box)):
            raise UsageError(
                "element_outside", part=role, width=f"{places.page.width:g}", height=f"{places.page.height:g}"
            )
        try:
            part = _element(element, lettering, limit, measure)
            parts.append(PlacedPart(part, role, design.paper, element.side, element.when, strict=True))
        except Problem as problem:
            problem.values.setdefault("part", role)
            raise
    return parts


def _shorthands(
    design: Design, places: Places, lettering: Lettering, limit: Limit, measure: MeasurePicture
) -> Iterator[tuple[str, Side, Part]]:
    """The parts that have keys of their own in a ticket."""
    boxes, main = places.parts, lettering.main
    if design.background:
        picture = PicturePart(design.background, design.background_page, places.page, "page", limit, measure)
        yield "background", "front", picture
    if design.back:
        yield "back", "back", PicturePart(design.back, design.back_page, places.page, "page", limit, measure)
    if design.logo:
        yield "logo", "front", PicturePart(design.logo, 1, boxes["logo"], "contain", limit, measure)
    if design.code_style == "drawn":
        yield "code_frame", "front", CodeFramePart(places.code)
    if places.sender:
        yield "sender", design.sender_side, SenderPart(design, places, places.sender, main)
    if design.reply:
        yield "reply", "back", ReplyPart(design, places, main)
    if "postage" in boxes:
        yield "postage", "front", PostageMark(design, boxes["postage"], main)
    yield from _words(design, places, main)
    if box := boxes.get("text"):
        track = Track(box, places.vertical and box.height > box.width, design.text_min_size, 1)
        text = TextPart(design.text, track, main, TextStyle(design.text_size, _TEXT_LEADING))
        if design.text_min_size != LEAST_SIZE or text.fits_when_blank():
            yield "text", "front", text
        else:
            yield (
                "text",
                "front",
                CrampedText(design.text, track, main, design.text_size, design.min_condense),
            )


def _words(design: Design, places: Places, main: Typeface) -> Iterator[tuple[str, Side, Part]]:
    """The design's `marks`. A 往復はがき has its heading on both halves, and says which each is."""
    boxes, words, size = places.parts, places.words, places.orientation.type.address
    if words.heading:
        half = "（往信）" if places.paper.folded else ""
        yield "heading", "front", CardHeading(words.heading + half, boxes["heading"], main)
        if design.reply:
            yield "reply_heading", "back", CardHeading(f"{words.heading}（返信）", boxes["heading"], main)
    if words.service:
        yield (
            "service",
            "front",
            BoxedWords(words.service, boxes["service"], main, size, "black", centred=True),
        )
    if words.boxed:
        yield "marks", "front", BoxedWords(words.boxed, boxes["marks"], main, size, design.mark_color)


def _element(element: Element, lettering: Lettering, limit: Limit, measure: MeasurePicture) -> Part:
    box, ink = element.box, read_ink(element.color)
    if element.image is not None:
        return PicturePart(element.image, element.page, box, element.fit, limit, measure)
    if element.text is not None:
        track = Track(box, element.direction == "vertical", element.min_size, 1)
        style = TextStyle(element.size, element.leading, _SHARES[element.align], _SHARES[element.anchor])
        return TextPart(element.text, track, lettering.typeface(element.font), style, ink)
    return CodePart(
        cast(Symbology, element.kind), getattr(element, element.kind), box, ink, element.correction
    )
