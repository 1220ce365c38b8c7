"""Sets the sender's block."""

import re

from pluto.findings import UsageError
from pluto.layout.block import Entry, set_block
from pluto.layout.design import Design
from pluto.layout.fit import Track
from pluto.layout.geometry import PT
from pluto.layout.lettering import Lettering
from pluto.layout.piece import Run
from pluto.layout.places import Places
from pluto.layout.postal_code import CodeBoxes, digits_of
from pluto.layout.spelling import Kind

_FLOOR = 5.0
_BUILDING = re.compile(r"\n|(?<=[0-9０-９号地])[ 　]+(?![0-9０-９])")  # 銀座1-2-3 架空ビル
_ONE_LINE = 6.0  # a box no deeper than this, as on a label, takes the sender as one line


def set_sender(design: Design, places: Places, lettering: Lettering) -> list[Run]:
    box, size = places.parts["sender"], places.side.type.sender
    vertical = places.vertical and box.height > box.width
    digits = digits_of(design.sender_postal_code)
    if design.sender_postal_code and not digits:
        raise UsageError("sender_code_invalid", code=design.sender_postal_code)
    runs: list[Run] = []
    texts: list[tuple[str, Kind, float, float]] = []
    code = f"{digits[:3]}-{digits[3:]}"
    if digits and places.sender_code_in_boxes:
        runs += CodeBoxes(places.sender_code, lettering.setter(False)).runs(code)
    elif digits and vertical:
        # A postal code stays in Arabic digits, so it lies across the foot of the block.
        foot = size * PT * 1.5
        strip = Track(box._replace(top=box.bottom - foot, height=foot), False, _FLOOR, design.min_condense)
        runs += _fitted(strip, [Entry(lettering.fixed_line(f"〒{code}"), size)], 1, design)
        box = box._replace(height=box.height - foot - 1)
    elif digits:
        texts.append((f"〒{code}", "name", 1, 0))

    end = 1 if vertical else 0
    address, *buildings = _BUILDING.split(design.sender_address.strip())
    texts += [(address, "lot", 1, 0), *((building, "building", 0.92, end) for building in buildings)]
    texts.append((design.sender_company, "name", 1.05 if design.sender_name else 1.25, end * 0.6))
    texts += [(name, "name", 1.35, end) for name in design.sender_name.splitlines()]
    texts.append(
        (design.sender_contact, "lot" if vertical and "@" not in design.sender_contact else "name", 0.85, end)
    )
    texts = [text for text in texts if text[0].strip()]
    if box.height <= _ONE_LINE:
        texts = [(" ".join(text for text, *_ in texts), "name", 1, 0)]
    entries = [
        Entry(lettering.fixed_line(text, vertical, kind), size * scale, align)
        for text, kind, scale, align in texts
    ]
    return runs + _fitted(Track(box, vertical, _FLOOR, design.min_condense), entries, 1, design)


def _fitted(track: Track, entries: list[Entry], anchor: float, design: Design) -> list[Run]:
    runs = set_block(track, entries, anchor)
    if runs is None:
        raise UsageError("part_too_long", part="sender", paper=design.paper)
    return runs
