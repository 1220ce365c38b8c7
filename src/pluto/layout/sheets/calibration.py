"""Draws the alignment sheet: the stock's frames, a scale along each code frame, and rulers."""

from pluto.findings import Lang, phrase
from pluto.layout.design import Design
from pluto.layout.geometry import Box
from pluto.layout.paper.places import Places
from pluto.layout.piece import Drawing, Run, Stroke
from pluto.layout.sheets.impose import Imposition
from pluto.layout.text.block import BlockLine, set_block
from pluto.layout.text.fit import Slot, Track
from pluto.layout.text.lettering import Typeface
from pluto.layout.text.lines import hang
from pluto.layout.text.postal_code import CodeBoxes, outline

_HAIR = 0.1
_RULER_AT = 5  # inside what printers can reach
_SCALE = 3  # millimetres either side of a frame's edge
_NOTES = ("calibrate_print", "calibrate_compare", "calibrate_page", "calibrate_code", "calibrate_sign")


def alignment_sheet(
    design: Design, places: Places, imposition: Imposition, typeface: Typeface, lang: Lang
) -> list[Drawing]:
    """For a whole sheet, with the design's offsets for the code frames already applied."""
    sheet = Box(0, 0, *imposition.size)
    drawings, taken = [], []
    for cell in imposition.cells:
        outlines = [places.window.moved(cell.left, cell.top)] if places.window else []
        if cell != sheet:
            outlines.append(cell)
        drawings.append(Drawing(strokes=[Stroke(box, _HAIR) for box in outlines]))
        for frame, used in (
            (places.code, places.code_in_boxes),
            (places.sender_code, places.sender_code_in_boxes),
        ):
            if used:
                boxes = [box.moved(cell.left, cell.top) for box in frame]
                digits = CodeBoxes(boxes, typeface.scribe(False).setter).runs("123-4567")
                drawings.append(Drawing(digits, outline(boxes, _HAIR, _HAIR) + _scales(boxes)))
                taken += [box.grown(2) for box in boxes]
    drawings += [_ruler(typeface, sheet.width, False, taken), _ruler(typeface, sheet.height, True, taken)]
    middle = imposition.cells[len(imposition.cells) // 2]
    return [*drawings, Drawing(_notes(design, places, typeface, middle, lang), imposition.marks())]


def _ruler(typeface: Typeface, length: float, vertical: bool, taken: list[Box]) -> Drawing:
    """Millimetres from the paper's edge. It stops short of the code frames."""
    runs: list[Run] = []
    strokes = []
    for at in range(_RULER_AT, int(length) - _RULER_AT + 1):
        reach = 2.4 if at % 10 == 0 else 1.7 if at % 5 == 0 else 1
        tick = Box(_RULER_AT, at, reach, 0) if vertical else Box(at, _RULER_AT, 0, reach)
        if any(tick.grown(_HAIR).overlaps(box) for box in taken):
            continue
        strokes.append(Stroke(tick, _HAIR))
        if at % 10 == 0 and at > 10:
            label = Box(_RULER_AT + 2.8, at, 6, 0) if vertical else Box(at - 3, _RULER_AT + 3.4, 6, 0)
            line = typeface.line(str(at))
            pen = Track(label, False, 1, 0).fit(
                Slot(0, 0, label.width, 5, 0 if vertical else 0.5), line.advance
            )
            runs += hang(line, pen) if pen else []
    return Drawing(runs, strokes)


def _scales(boxes: list[Box]) -> list[Stroke]:
    """A tick every millimetre, the long one on the edge: the stock's own line shows how far off it is."""
    steps = range(-_SCALE, _SCALE + 1)
    middle, last = boxes[3], boxes[-1]
    across = [Box(middle.left + step, middle.bottom + 0.6, 0, 1.2 if step else 2.4) for step in steps]
    down = [Box(last.right + 0.6, last.bottom + step, 1.2 if step else 2.4, 0) for step in steps]
    return [Stroke(tick, _HAIR) for tick in across + down]


def _notes(design: Design, places: Places, typeface: Typeface, cell: Box, lang: Lang) -> list[Run]:
    texts = [places.paper.title.get(lang, design.paper), ""]
    notes = [note for note in _NOTES if places.code_in_boxes or note != "calibrate_code"]
    texts += [line for note in notes for line in phrase(f"layout.{note}", lang).splitlines()]
    texts.append("")
    offsets = {
        "offset": True,
        "code_offset": places.code_in_boxes,
        "sender_code_offset": places.sender_code_in_boxes,
    }
    for name in filter(offsets.get, offsets):
        texts.append(", ".join(f"{name}_{axis} = {getattr(design, f'{name}_{axis}'):g}" for axis in "xy"))
    box = Box(cell.left + 15, cell.centre[1] - 30, cell.width - 20, 60).within(cell.grown(-2))
    entries = [BlockLine(typeface.line(text), 7.5) for text in texts]
    return set_block(Track(box, False, 0.5, 0), entries) or []
