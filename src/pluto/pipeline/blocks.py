"""Cuts a stream of unknown length into blocks."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

T = TypeVar("T")
BLOCK_BYTES = 16 << 20  # a stage holds a few copies of its block in memory


def in_blocks(items: Iterable[T], size: int, bytes_of: Callable[[T], int] = lambda _: 0) -> Iterator[list[T]]:
    """Blocks of at least `size` items and under twice that; only a short stream gives a smaller one.

    With 10,000: 19,999 items stay whole, and 25,000 become two blocks of 12,500.
    Large items give smaller blocks too: a block ends with the item that takes it past `BLOCK_BYTES`.
    """
    waiting: list[T] = []
    held, full = 0, 3 * size
    for item in items:
        waiting.append(item)
        held += bytes_of(item)
        while held > BLOCK_BYTES or len(waiting) == full:
            block = waiting[:size]
            del waiting[:size]
            held -= sum(map(bytes_of, block))
            yield block
    if len(waiting) >= 2 * size:
        half = len(waiting) // 2
        yield waiting[:half]
        del waiting[:half]
    if waiting:
        yield waiting
