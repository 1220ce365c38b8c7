"""Writes line 1 and line 2, in the customer's own characters."""

import re
from typing import NamedTuple

from pluto.address.split import Parts, one_line

_STRAY_SPACE = re.compile(
    r"(?<![\dA-Za-z,\s])\s++|\s++(?![\dA-Za-z])"
)  # Not one between numbers or Latin words.


class Lines(NamedTuple):
    first: str
    second: str
    lot_start: int


def write_lines(repaired: str, parts: Parts, cut: int | None, *, apply: bool) -> Lines:
    """`repaired` stands for the known place name. `cut` is where the customer's own line 2 begins."""
    text, place_end, lot_start, lot_end = parts[:4]
    place = repaired if apply else text[:place_end]
    name = _close_up(place + text[place_end:lot_start], apply)
    if cut is None:
        lot = _close_up(text[lot_start:lot_end], apply)
        name += " " * (name[-1:].isdecimal() and lot[:1].isdecimal())  # A few towns end in a digit: 浦臼第１.
        first = name + lot
        return Lines(first or parts.building, parts.building if first else "", len(name))

    if cut >= place_end:
        first = _close_up(place + text[place_end : min(cut, lot_end)], apply) + text[lot_end:cut]
        second = text[cut:]
    else:  # The customer's line 2 begins inside the place name, unless a repair has rewritten that.
        head, _, tail = place.rpartition("\n")
        first, second = _close_up(head or tail, apply), (tail if head else "") + text[place_end:]
    return Lines(one_line(first), one_line(second), min(len(name), len(first)))


def _close_up(text: str, apply: bool) -> str:
    if text.isprintable() and " " not in text:
        return text
    return one_line(_STRAY_SPACE.sub("", text) if apply else text.replace("\n", ""))
