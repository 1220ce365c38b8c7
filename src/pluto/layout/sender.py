"""Sets the sender's block."""

import re
from typing import NamedTuple

from pluto.findings import UsageError
from pluto.fonts import EM
from pluto.layout.block import Entry, set_block
from pluto.layout.design import Design
from pluto.layout.fit import Track
from pluto.layout.geometry import PT, Box
from pluto.layout.lettering import Lettering
from pluto.layout.piece import Run
from pluto.layout.places import Places
from pluto.layout.postal_code import CodeBoxes, digits_of
from pluto.layout.spelling import Kind

_FLOOR = 5.0
_BUILDING = re.compile(r"\n|(?<=[0-9０-９号地])[ 　]+(?![0-9０-９])")  # 銀座1-2-3 架空ビル
_STRIP = 7.0  # a box no deeper than this, as on a label, takes the sender as one or two lines
_STAGGER = 1.12  # a vertical block is this much longer than its longest line


class _Text(NamedTuple):
    text: str
    kind: Kind = "name"
    scale: float = 1
    align: float = 0


def set_sender(design: Design, places: Places, lettering: Lettering) -> list[Run]:
    """The block sits at the foot of its box, or level with the sender's code frame if that is beside it."""
    box, size = places.parts["sender"], places.side.type.sender
    vertical = places.vertical and box.height > box.width
    anchor = 0 if places.sender_code_in_boxes and box.bottom > places.sender_code[0].bottom else 1
    digits = digits_of(design.sender_postal_code)
    if design.sender_postal_code and not digits:
        raise UsageError("sender_code_invalid", code=design.sender_postal_code)

    def fitted(box: Box, vertical: bool, texts: list[_Text]) -> list[Run]:
        entries = [
            Entry(lettering.fixed_line(text, vertical, kind), size * scale, align * vertical)
            for text, kind, scale, align in texts
        ]
        if vertical and entries:
            length = max(entry.line.advance / EM * entry.size * PT for entry in entries) * _STAGGER
            box = box.within(box._replace(top=box.bottom - length))
        runs = set_block(Track(box, vertical, _FLOOR, design.min_condense), entries, anchor)
        if runs is None:
            raise UsageError("part_too_long", part="sender", paper=design.paper)
        return runs

    runs, texts = [], _texts(design)
    code = f"{digits[:3]}-{digits[3:]}"
    if digits and places.sender_code_in_boxes:
        runs = CodeBoxes(places.sender_code, lettering.setter(False)).runs(code)
    elif digits and vertical:
        # A postal code stays in Arabic digits, so it lies across the foot of the block.
        foot = size * PT * 1.5
        runs = fitted(box._replace(top=box.bottom - foot, height=foot), False, [_Text(f"〒{code}")])
        box = box._replace(height=box.height - foot - 1)
    elif digits:
        texts.insert(0, _Text(f"〒{code}", "lot"))
    if box.height <= _STRIP:
        address = " ".join(text.text for text in texts if text.kind != "name")
        name = " ".join(text.text for text in texts if text.kind == "name")
        lines = [address, name] if box.height > _STRIP * 0.7 else [f"{address} {name}"]
        texts = [_Text(line) for line in lines if line]
    return runs + fitted(box, vertical, texts)


def _texts(design: Design) -> list[_Text]:
    """The lines in their order, with the alignment that they have in a vertical block."""
    address, *buildings = _BUILDING.split(design.sender_address.strip())
    texts = [
        _Text(address, "lot"),
        *(_Text(building, "building", 0.92, 1) for building in buildings),
        _Text(design.sender_company, "name", *((1.05, 0.4) if design.sender_name else (1.25, 1))),
        *(_Text(name, "name", 1.35, 1) for name in design.sender_name.splitlines()),
        _Text(design.sender_contact, "name" if re.search("[@/]", design.sender_contact) else "lot", 0.85, 1),
    ]
    return [text for text in texts if text.text.strip()]
