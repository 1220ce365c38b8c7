"""Puts pieces into bundles by delivery district, the way a post office takes bulk mail."""

from array import array
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from pluto.mail.postage.districts import Counts, Districts
from pluto.mail.postage.options import PostageOptions

CODE_DIGITS = 7
WIDE_DIGITS = 2  # a group under `bundle_min` falls back to these
NO_CODE = 10**CODE_DIGITS
PLAIN_LOT = 2 * NO_CODE


class Bundle(Struct, array_like=True):
    """Pieces that are strapped together. It is number `share` of the `shares` that have its lot and prefix."""

    barcoded: bool
    prefix: str  # the district; empty for the mixed bundle
    first: int  # its first running number
    count: int
    share: int = 1
    shares: int = 1

    @property
    def last(self) -> int:
        return self.first + self.count - 1


def sort_key(postal_code: str, barcoded: bool) -> int:
    """Orders by lot (pieces with a barcode first), then by code; pieces without a code come last in a lot."""
    code = int(postal_code.replace("-", "")) if postal_code else NO_CODE
    return code if barcoded else code + PLAIN_LOT


def count_keys(keys: Iterable[int], districts: Districts) -> Counts:
    """The pieces that have these sort keys, by district and lot."""
    counts = Counter[tuple[str, bool]]()
    for key, count in Counter(keys).items():
        counts[districts.of(_digits(key)), key < PLAIN_LOT] += count
    return counts


def presort(
    positions: Iterable[int], keys: Sequence[int], options: PostageOptions, districts: Districts
) -> tuple["array[int]", list[Bundle]]:
    """The positions in mailing order, and the bundles that they make."""
    order, bundles = array("I"), list[Bundle]()
    groups = _groups(positions, keys, options.bundle_depth, districts)
    for barcoded, of_lot in zip((True, False), groups, strict=True):
        for prefix, group in _joined(of_lot, options.least_bundle):
            shares = _even_shares(len(group), options.bundle_max)
            for share, count in enumerate(shares, 1):
                first = bundles[-1].last + 1 if bundles else 1
                bundles.append(Bundle(barcoded, prefix, first, count, share, len(shares)))
            order += group
    return order, bundles


def _digits(key: int) -> str:
    code = key % PLAIN_LOT
    return f"{code:0{CODE_DIGITS}}" if code < NO_CODE else ""


def _groups(
    positions: Iterable[int], keys: Sequence[int], depth: int | None, districts: Districts
) -> list[dict[str, "array[int]"]]:
    """Each lot's positions by district, in the order of their codes.

    A district of three digits lies around those of five that were cut out of it, so it is gathered from several runs.
    """
    # One int a piece takes half the memory of sorting by a key function.
    ranked = array("I", (pair & 0xFFFFFFFF for pair in sorted(keys[at] << 32 | at for at in positions)))
    lots: list[dict[str, array[int]]] = [{}, {}]
    unit, start = 10 ** (CODE_DIGITS - (depth or 5)), 0
    while start < len(ranked):
        key = keys[ranked[start]]
        end = bisect_left(ranked, (key // unit + 1) * unit, start, key=keys.__getitem__)
        prefix = _digits(key)[:depth] if depth else districts.of(_digits(key))
        lots[key // PLAIN_LOT].setdefault(prefix, array("I")).extend(ranked[start:end])
        start = end
    return lots


def _joined(groups: dict[str, "array[int]"], least: int) -> Iterator[tuple[str, "array[int]"]]:
    """Groups under `least` are joined by their first digits, and what is still too few goes into the mixed bundle."""
    mixed = array("I")
    for area, prefixes in groupby(sorted(filter(None, groups)), lambda prefix: prefix[:WIDE_DIGITS]):
        rest = array("I")
        for prefix in prefixes:
            if len(groups[prefix]) >= least:
                yield prefix, groups[prefix]
            else:
                rest += groups[prefix]
        if len(rest) >= least:
            yield area, rest
        else:
            mixed += rest
    if mixed := mixed + groups.get("", array("I")):
        yield "", mixed


def _even_shares(count: int, most: int) -> list[int]:
    """201 pieces make bundles of 101 and 100, so that no remainder is left under the minimum."""
    bundles = -(-count // most)
    share, larger = divmod(count, bundles)
    return [share + 1] * larger + [share] * (bundles - larger)
