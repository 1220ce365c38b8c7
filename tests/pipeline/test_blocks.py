import pytest
from hypothesis import given
from hypothesis import strategies as st

from pluto.pipeline import in_blocks
from pluto.pipeline.blocks import BLOCK_BYTES


@pytest.mark.parametrize(
    ("count", "sizes"),
    [(0, []), (7, [7]), (19_999, [19_999]), (25_000, [12_500] * 2), (30_000, [10_000] * 3)],
)
def test_sizes(count, sizes):
    assert [len(block) for block in in_blocks(range(count), 10_000)] == sizes


@given(st.integers(0, 300), st.integers(1, 40))
def test_nothing_is_lost_and_every_block_is_within_bounds(count, size):
    blocks = list(in_blocks(range(count), size))
    assert [item for block in blocks for item in block] == list(range(count))
    assert all(min(size, count) <= len(block) < 2 * size for block in blocks)


@given(st.lists(st.sampled_from([1, BLOCK_BYTES // 7, 2 * BLOCK_BYTES]), max_size=60), st.integers(1, 20))
def test_a_block_ends_with_the_item_that_takes_it_past_its_bytes(weights, size):
    blocks = list(in_blocks(weights, size, int))
    assert [item for block in blocks for item in block] == weights
    assert all(block and sum(block[:-1]) <= BLOCK_BYTES for block in blocks)
