"""Which parts of a design can be dragged, where they lie, and what a move changes in the design's keys."""

from functools import reduce
from itertools import product
from typing import Any, Literal, NamedTuple

from pluto.book.keys import Keys
from pluto.findings import Problem
from pluto.layout import Piece
from pluto.layout.geometry import Box
from pluto.layout.paper.places import Places
from pluto.layout.piece import Side
from pluto.studio.design.editor import DesignEditor, element_index

# box: moves and resizes; move: only moves; x, y: only along that axis; scale: keeps its proportions
Freedom = Literal["box", "move", "x", "y", "scale"]

_OFFSETS = {"code": "code_offset", "sender_code": "sender_code_offset"}
_MOST_OFFSET = 30
_FAULTY_PARTS = {
    "barcode_no_room": "barcode",
    "barcode_box_thin": "barcode",
    "recipient_no_room": "recipient",
}
_STEP = 2  # mm, in the search for a free place


class Handle(NamedTuple):
    role: str
    side: Side
    box: Box
    freedom: Freedom = "box"


def design_handles(editor: DesignEditor, piece: Piece) -> list[Handle]:
    """The boxes that the user has set come from the keys, so that a part that cannot work can be dragged back."""
    places, placed = editor.engine.composer.places, piece.placements()
    boxes = {"window": places.window} if places.window else {"recipient": places.recipient}
    boxes |= {str(part): box for part, box in places.parts.items()}
    if "barcode" in placed:
        boxes["barcode"] = placed["barcode"].box
    if places.sender:
        boxes["sender"] = places.sender
    if editor.fault:
        boxes |= {role: box for role, text in editor.value("boxes").items() if (box := _read_box(text))}
    handles = [
        Handle(role, editor.value("sender_side") if role == "sender" else "front", box)
        for role, box in boxes.items()
    ]
    if "name" in placed:
        handles.append(Handle("name", "front", placed["name"].box, "x" if places.vertical else "y"))
    if places.code_in_boxes:
        handles.append(Handle("code", "front", reduce(Box.joined, places.code), "move"))
    if places.sender_code_in_boxes and editor.value("sender_postal_code"):
        handles.append(Handle("sender_code", "front", reduce(Box.joined, places.sender_code), "move"))
    for number, element in enumerate(editor.elements, 1):
        if box := _read_box(element.get("box")):
            handles.append(Handle(f"element {number}", element.get("side", "front"), box))
    return handles


def moved(editor: DesignEditor, handle: Handle, box: Box) -> Keys:
    """The change of the design that puts a part into this box."""
    role, places = handle.role, editor.engine.composer.places
    right, down = box.left - handle.box.left, box.top - handle.box.top
    if (index := element_index(role)) is not None:
        return editor.with_element(index, {"box": [round(length, 2) for length in box]})
    if role in _OFFSETS:
        shifts = {f"{_OFFSETS[role]}_x": right, f"{_OFFSETS[role]}_y": down}
        return {
            key: round(max(-_MOST_OFFSET, min(editor.value(key) + by, _MOST_OFFSET)), 2) or None
            for key, by in shifts.items()
        }
    axis = 0 if places.vertical else 1
    if role == "name":
        return {"name_at": round(max(box.centre[axis], 0.1), 2)}
    changes = editor.with_box(role, box_text(box))
    if role == "recipient" and (at := editor.value("name_at") or places.name_at):
        # The name keeps its place within the box.
        share = (at - handle.box[axis]) / handle.box[axis + 2]
        changes["name_at"] = round(max(box[axis] + share * box[axis + 2], 0.1), 2)
    return changes


def put_back(editor: DesignEditor, role: str) -> Keys:
    """The change that gives a part the paper's own place again; empty if it has that."""
    keys = {"name": ["name_at"], "recipient": ["name_at"]}.get(role, [])
    keys += [f"{_OFFSETS[role]}_{axis}" for axis in "xy"] if role in _OFFSETS else []
    changes: Keys = dict.fromkeys(key for key in keys if key in editor.keys)
    return changes | (editor.with_box(role, None) if role in editor.value("boxes") else {})


def faulty_parts(fault: Problem | None) -> list[str]:
    """The roles that a fault is about, the likeliest culprit first."""
    if fault is None:
        return []
    named = [fault.values.get("part"), fault.values.get("other"), _FAULTY_PARTS.get(fault.code)]
    return [role for role in named if role]


def free_box(places: Places, taken: list[Box], side: Side, width: float, height: float) -> Box:
    """A place for a new part: the free one nearest the middle, smaller if need be, or else the middle itself."""
    room = places.printable.grown(-1)
    if side == "front":
        taken = [*taken, *places.keep_clear, *places.code, *([places.postmark] if places.postmark else ())]
    width, height, (x, y) = min(width, room.width), min(height, room.height), room.centre
    for scale in (1, 0.7, 0.5):
        size = round(width * scale), round(height * scale)
        step = max(_STEP, int(room.height) // 70)
        lefts = range(int(room.left) + 1, int(room.right - size[0]) + 1, step)
        tops = range(int(room.top) + 1, int(room.bottom - size[1]) + 1, step)
        boxes = [
            Box(round(x - size[0] / 2), round(y - size[1] / 2), *size),
            *(Box(*at, *size) for at in product(lefts, tops)),
        ]
        for box in sorted(boxes, key=lambda box: abs(box.centre[0] - x) + abs(box.centre[1] - y)):
            if not any(map(box.grown(1).overlaps, taken)):
                return box
    return Box(round(x - width / 2), round(y - height / 2), int(width), int(height))


def box_text(box: Box) -> str:
    return ",".join(f"{round(length, 2):g}" for length in box)


def _read_box(value: Any) -> Box | None:
    try:
        return Box(*map(float, value.split(",") if isinstance(value, str) else value))
    except (TypeError, ValueError):
        return None
