"""Sets the sender's block."""

import re
from typing import NamedTuple

from pluto.findings import UsageError
from pluto.layout.block import Entry, set_block
from pluto.layout.design import Design
from pluto.layout.fit import Track
from pluto.layout.geometry import PT, Box
from pluto.layout.lettering import Lettering
from pluto.layout.piece import Run
from pluto.layout.places import Places
from pluto.layout.postal_code import CodeBoxes, digits_of
from pluto.layout.spelling import DASHES, Kind

_FLOOR = 5.0
_BUILDING = re.compile(r"\n|(?<=[0-9０-９号地])[ 　]+(?![0-9０-９])")  # 銀座1-2-3 架空ビル
_LOT_BEFORE_BUILDING = re.compile(
    rf"\A[^\n]*?\d(?:(?:[{DASHES}]\d++)++号?+|番\d+号)"  # 銀座1-2-3, 1番2号
    r"(?=[ァ-ヶｦ-ﾝ一-鿿])(?![番号階棟室])"  # 架空ビル, with no space before it
)
_STRIP = 7.0  # a box no deeper than this, as on a label, takes the sender as one or two lines


class _Text(NamedTuple):
    text: str
    kind: Kind = "name"
    scale: float = 1


def set_sender(design: Design, places: Places, lettering: Lettering) -> list[Run]:
    """Vertical lines end level, centred over the code. Others sit at the foot, or beside the code's frame."""
    box, size = places.parts["sender"], places.side.type.sender
    vertical = places.vertical and box.height > box.width
    beside_frame = places.sender_code_in_boxes and box.bottom > places.sender_code[0].bottom
    anchor = 0.5 if vertical else 0 if beside_frame else 1
    digits = digits_of(design.sender_postal_code)
    if design.sender_postal_code and not digits:
        raise UsageError("sender_code_invalid", code=design.sender_postal_code)

    def fitted(box: Box, vertical: bool, texts: list[_Text], align: float) -> list[Run]:
        entries: list[Entry] = []
        track = Track(box, vertical, _FLOOR, design.min_condense)
        shrunk = size
        for text, kind, scale in texts:
            line = lettering.fixed_line(text, vertical, kind)
            # A building is never larger than an address that had to shrink.
            entries.append(
                Entry(line, min(size * scale, shrunk) if kind == "building" else size * scale, align)
            )
            if kind == "lot" and (fit := track.scale(line.advance, track.length, size)):
                shrunk = fit[0]
        runs = set_block(track, entries, anchor)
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
        runs = fitted(box._replace(top=box.bottom - foot, height=foot), False, [_Text(f"〒{code}")], 0.5)
        box = box._replace(height=box.height - foot - 1)
    elif digits:
        texts.insert(0, _Text(f"〒{code}", "lot"))
    if box.height <= _STRIP:
        address = " ".join(text.text for text in texts if text.kind != "name")
        name = " ".join(text.text for text in texts if text.kind == "name")
        lines = [address, name] if box.height > _STRIP * 0.7 else [f"{address} {name}"]
        texts = [_Text(line) for line in lines if line]
    return runs + fitted(box, vertical, texts, 1 if vertical else 0)


def _texts(design: Design) -> list[_Text]:
    address, *buildings = _BUILDING.split(_LOT_BEFORE_BUILDING.sub("\\g<0>\n", design.sender_address.strip()))
    texts = [
        _Text(address, "lot"),
        *(_Text(building, "building", 0.92) for building in buildings),
        _Text(design.sender_company, "name", 1.05 if design.sender_name else 1.25),
        *(_Text(name, "name", 1.35) for name in design.sender_name.splitlines()),
        _Text(design.sender_contact, "name" if re.search("[@/]", design.sender_contact) else "lot", 0.85),
    ]
    return [text for text in texts if text.text.strip()]
