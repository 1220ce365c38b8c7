"""Puts pieces into bundles by postal code, the way a post office takes bulk mail."""

from array import array
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from pluto.mail.records import Bundle
from pluto.mail.ticket import Ticket

CODE_DIGITS = 7
WIDE_DIGITS = 2  # a group too small for a bundle falls back to these
NO_CODE = 10**CODE_DIGITS
PLAIN_LOT = 2 * NO_CODE


def sort_key(postal_code: str, barcoded: bool) -> int:
    """Orders by lot (pieces with a barcode first), then by code; pieces without a code come last in a lot."""
    code = int(postal_code.replace("-", "")) if postal_code else NO_CODE
    return code if barcoded else code + PLAIN_LOT


def presort(
    positions: Iterable[int], keys: Sequence[int], ticket: Ticket
) -> tuple["array[int]", list[Bundle]]:
    """The positions in mailing order, and the bundles that they make."""
    order, bundles = array("I"), list[Bundle]()
    # One int a piece takes half the memory of sorting by a key function.
    ranked = array("I", (pair & 0xFFFFFFFF for pair in sorted(keys[at] << 32 | at for at in positions)))
    for lot, members in groupby(ranked, lambda at: keys[at] // PLAIN_LOT):
        for prefix, group in _groups(members, keys, ticket):
            for count in _even_shares(len(group), ticket.bundle_max):
                first = bundles[-1].last + 1 if bundles else 1
                bundles.append(Bundle(lot == 0, prefix, first, count))
            order.extend(group)
    return order, bundles


def _groups(ranked: Iterable[int], keys: Sequence[int], ticket: Ticket) -> Iterator[tuple[str, list[int]]]:
    least = min(ticket.bundle_min, ticket.bundle_max)

    def by_digits(members: Iterable[int], digits: int) -> Iterator[tuple[str, list[int]]]:
        unit = 10 ** (CODE_DIGITS - digits)
        for value, group in groupby(members, lambda at: keys[at] % PLAIN_LOT // unit):
            yield f"{value:0{digits}}" if value * unit < NO_CODE else "", list(group)

    mixed: list[int] = []
    for area, members in by_digits(ranked, WIDE_DIGITS):
        rest: list[int] = []
        for prefix, group in by_digits(members, ticket.bundle_depth):
            if prefix and len(group) >= least:
                yield prefix, group
            else:
                rest += group
        if area and len(rest) >= least:
            yield area, rest
        else:
            mixed += rest
    if mixed:
        yield "", mixed


def _even_shares(count: int, most: int) -> list[int]:
    """201 pieces make bundles of 101 and 100, so that no remainder is left under the minimum."""
    bundles = -(-count // most)
    share, larger = divmod(count, bundles)
    return [share + 1] * larger + [share] * (bundles - larger)
