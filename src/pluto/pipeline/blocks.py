"""Cuts a stream of unknown length into blocks."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

T = TypeVar("T")


def in_blocks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Blocks of at least `size` items and under twice that; only a short stream gives a smaller one.

    With 10,000: 19,999 items stay whole, and 25,000 become two blocks of 12,500.
    """
    stream = iter(items)
    waiting = list(islice(stream, 3 * size))
    while len(waiting) == 3 * size:
        yield waiting[:size]
        del waiting[:size]
        waiting.extend(islice(stream, size))
    if len(waiting) >= 2 * size:
        half = len(waiting) // 2
        yield waiting[:half]
        del waiting[:half]
    if waiting:
        yield waiting
