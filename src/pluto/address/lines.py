"""Writes line 1 and line 2, in the customer's own characters."""

from pluto.address.split import AddressParts, one_line
from pluto.text import compile_late

# A space between two numbers, or between Latin words, is never stray.
_STRAY = r"(?<![\dA-Za-z,\s]){0}++|{0}++(?![\dA-Za-z])"
_STRAY_SPACE, _STRAY_BREAK = compile_late(_STRAY.format(r"\s")), compile_late(_STRAY.format(r"[\r\n]"))


def write_lines(repaired: str, parts: AddressParts, cut: int | None, apply: bool) -> tuple[str, str, int]:
    """The two lines, and where the lot begins in the first.

    `repaired` stands for the known place name; `cut` is where the customer's own line 2 begins.
    """
    text, place_end, lot_end = parts.text, parts.place_end, parts.lot_end
    place = repaired if apply else text[:place_end]
    through_lot, lot = place + text[place_end:lot_end], parts.lot
    if " " in through_lot or not through_lot.isprintable():
        through_lot, lot = _close_up(through_lot, apply), _close_up(lot, apply)
    start = len(through_lot) - len(lot)
    if cut is None:
        return (through_lot, parts.building, start) if through_lot else (parts.building, "", 0)

    if cut >= place_end:
        first = _close_up(place + text[place_end : min(cut, lot_end)], apply) + text[lot_end:cut]
        second = text[cut:]
    else:  # The customer's line 2 begins inside the place name, unless a repair has rewritten that.
        head, _, tail = place.rpartition("\n")
        first, second = _close_up(head or tail, apply), (tail if head else "") + text[place_end:]
    return one_line(first), one_line(second), min(start, len(one_line(first)))


def _close_up(text: str, apply: bool) -> str:
    if text.isprintable() and " " not in text:
        return text
    return one_line((_STRAY_SPACE if apply else _STRAY_BREAK).sub("", text))
