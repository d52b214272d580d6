"""Keeping the largest values without sorting."""

import numpy as np

from .intrinsics import float_bits, signed, span, unsigned
from .jit import F32, U32, inline, loop


@inline
def _count_above(keys: F32, n: int, bits: np.int32) -> int:
    count = np.int32(0)
    for k in span(0, n):
        count = np.int32(count + np.int32(float_bits(keys[k]) > bits))
    return signed(count)


@loop
def keep_largest(ids: U32, keys: F32, n: int, limit: int) -> int:
    """Move the `limit` largest of `n` non-negative keys to the front with their ids, in order; return how many.

    The cut is found by bisection on the keys' bit patterns: each step is one vectorised count.
    Of equal keys at the cut, the first are kept.
    """
    if n <= limit:
        return n
    low, high = np.int32(2**31 - 1), np.int32(0)
    for k in span(0, n):
        low, high = min(low, float_bits(keys[k])), max(high, float_bits(keys[k]))
    above = 0
    while low < high and above < limit:
        middle = np.int32(low + (high - low) // 2)
        count = _count_above(keys, n, middle)
        if count > limit:
            low = np.int32(middle + 1)
        else:
            high, above = middle, count
    kept, ties = unsigned(0), limit - above
    for k in span(0, n):
        bits = float_bits(keys[k])
        tied = (bits == high) & (ties > 0)
        ids[kept], keys[kept] = ids[k], keys[k]
        kept += unsigned((bits > high) | tied)
        ties -= tied
    return limit


@loop
def sort_falling(ids: U32, keys: F32, n: int) -> None:
    """A stable insertion sort of the first `n` keys, with their ids."""
    for i in range(1, n):
        moved, key = ids[i], keys[i]
        while i > 0 and keys[i - 1] < key:
            ids[i], keys[i] = ids[i - 1], keys[i - 1]
            i -= 1
        ids[i], keys[i] = moved, key
