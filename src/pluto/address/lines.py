"""Writes line 1 and line 2, in the customer's own characters."""

import re
from typing import NamedTuple

from pluto.address.split import AddressParts, one_line

# A space between two numbers, or between Latin words, is never stray.
_STRAY = r"(?<![\dA-Za-z,\s]){0}++|{0}++(?![\dA-Za-z])"
_STRAY_SPACE, _STRAY_BREAK = re.compile(_STRAY.format(r"\s")), re.compile(_STRAY.format(r"[\r\n]"))


class AddressLines(NamedTuple):
    """What is printed, and where the lot begins in the first line."""

    first: str
    second: str
    lot_start: int


def write_lines(repaired: str, parts: AddressParts, cut: int | None, *, apply: bool) -> AddressLines:
    """The two lines. `repaired` stands for the known place name; `cut` is where the customer's own line 2 begins."""
    text, place_end, lot_start, lot_end = parts[:4]
    place = repaired if apply else text[:place_end]
    through_lot = _close_up(place + text[place_end:lot_end], apply)
    start = len(through_lot) - len(_close_up(text[lot_start:lot_end], apply))
    if cut is None:
        return (
            AddressLines(through_lot, parts.building, start)
            if through_lot
            else AddressLines(parts.building, "", 0)
        )

    if cut >= place_end:
        first = _close_up(place + text[place_end : min(cut, lot_end)], apply) + text[lot_end:cut]
        second = text[cut:]
    else:  # The customer's line 2 begins inside the place name, unless a repair has rewritten that.
        head, _, tail = place.rpartition("\n")
        first, second = _close_up(head or tail, apply), (tail if head else "") + text[place_end:]
    return AddressLines(one_line(first), one_line(second), min(start, len(one_line(first))))


def _close_up(text: str, apply: bool) -> str:
    if text.isprintable() and " " not in text:
        return text
    return one_line((_STRAY_SPACE if apply else _STRAY_BREAK).sub("", text))
