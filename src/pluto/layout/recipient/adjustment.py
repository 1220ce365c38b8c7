"""Adjusts one person's piece alone: the size and place of the address, company and name, and where lines break."""

from functools import reduce
from typing import Annotated

import msgspec
from msgspec import Meta, Struct
from msgspec.structs import replace

from pluto.findings import Finding
from pluto.layout.barcode import CLEAR_SPACE
from pluto.layout.geometry import Box
from pluto.layout.piece import Addressee, Piece, Run
from pluto.layout.recipient.face import AddressFace

# The lines that move together, by their roles.
GROUPS = {"line1": "address", "line2": "address", "care_of": "address", "name": "name"}
GROUPS |= dict.fromkeys(("company", "department", "title"), "company")

LEAST_SCALE, MOST_SCALE, MOST_BREAKS = 0.5, 2.0, 6

Shift = Annotated[float, Meta(ge=-300, le=300)]


class Nudge(Struct, frozen=True, forbid_unknown_fields=True):
    """`x` is to the right and `y` down, in millimetres."""

    scale: Annotated[float, Meta(ge=LEAST_SCALE, le=MOST_SCALE)] = 1
    x: Shift = 0
    y: Shift = 0


class Adjustment(Struct, frozen=True, forbid_unknown_fields=True):
    """A new line starts at each of the `breaks`, which are text as the line has it."""

    address: Nudge = Nudge()
    company: Nudge = Nudge()
    name: Nudge = Nudge()
    breaks: Annotated[tuple[str, ...], Meta(max_length=MOST_BREAKS)] = ()


def read_adjustment(cell: str) -> Adjustment | Finding:
    try:
        return msgspec.json.decode(cell, type=Adjustment)
    except (msgspec.DecodeError, UnicodeError):
        return Finding("adjustment_invalid", cell[:200])


def adjusted(face: AddressFace, to: Addressee, adjustment: Adjustment | Finding) -> Piece:
    if isinstance(adjustment, Finding):
        piece = face.set(to)
        return replace(piece, findings=(*piece.findings, adjustment))
    piece = face.set(replace(to, breaks=adjustment.breaks))
    groups: dict[str, list[Run]] = {}
    for run in piece.runs:
        groups.setdefault(GROUPS.get(run[0].role, ""), []).append(run)
    for group in groups.keys() - {""}:
        around = reduce(Box.joined, map(piece.extent, groups[group]))
        groups[group] = _nudged(groups[group], around, getattr(adjustment, group), face.places.vertical)
    piece.runs = [run for runs in groups.values() for run in runs]
    piece.findings += tuple(_faults(face, piece, groups))
    return piece


def _nudged(runs: list[Run], around: Box, nudge: Nudge, vertical: bool) -> list[Run]:
    """The lines grow from the middle of where they start."""
    x, y = (around.centre[0], around.top) if vertical else (around.left, around.centre[1])
    scale = nudge.scale
    return [
        (
            replace(
                pen,
                x=x + (pen.x - x) * scale + nudge.x,
                y=y + (pen.y - y) * scale + nudge.y,
                size=pen.size * scale,
            ),
            glyphs,
        )
        for pen, glyphs in runs
    ]


def _faults(face: AddressFace, piece: Piece, groups: dict[str, list[Run]]) -> list[Finding]:
    places, bars = face.places, piece.bars_box()
    boxes = [(group, piece.extent(run)) for group, runs in groups.items() for run in runs]
    if not all((places.window or places.printable).holds(box) for group, box in boxes if group):
        return [Finding("adjustment_outside")]
    taken = [*places.keep_clear, *places.parts.values(), *([bars.grown(CLEAR_SPACE - 0.1)] if bars else ())]
    for group, box in boxes:
        others = [other.grown(-0.2) for name, other in boxes if name != group]
        if group and any(map(box.overlaps, taken + others)):
            return [Finding("adjustment_overlaps")]
    return []
