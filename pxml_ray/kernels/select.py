"""Keeping the largest values without sorting. Keys are never negative, so their bit patterns order them."""

from typing import Any

import numpy as np

from .intrinsics import ONE, count_bits, float_bits, lowest_bit, span, unsigned
from .jit import F32, U32, inline, loop
from .lanes import at_least, lane, load

_STEP = 64  # Keys that are compared at once.


@loop
def keep_largest(ids: U32, keys: F32, n: int, limit: int) -> int:
    """Move the `limit` largest of `n` keys to the front with their ids, in order; return how many.

    Of equal keys at the cut, the first are kept.
    """
    if n <= limit:
        return n
    cut, n_above = _find_cut(keys, n, limit)
    kept, ties = unsigned(0), limit - n_above
    for start in range(0, n, _STEP):
        marks = _reaching(load(keys, start, n, _STEP), n - start, cut)
        while marks:
            k, marks = unsigned(start + lowest_bit(marks)), marks & (marks - ONE)
            bits = float_bits(keys[k])
            tied = (bits == cut) & (ties > 0)
            ids[kept], keys[kept] = ids[k], keys[k]
            kept += unsigned((bits > cut) | tied)
            ties -= tied
    return limit


@inline
def _reaching(keys: Any, n: int, bits: Any) -> int:
    """A bit for each of the first `n` lanes of keys, which is set if the key reaches this bit pattern."""
    # No branch: LLVM would carry the marks across it lane by lane, which makes shortlisting 1.6 times as slow.
    first_lanes = (unsigned(n < _STEP) << unsigned(n % _STEP)) - ONE
    return unsigned(at_least(keys, bits) & first_lanes)


@inline
def _find_cut(keys: F32, n: int, limit: int) -> tuple[np.int32, int]:
    """By bisection, a bit pattern that at most `limit` keys exceed and at least as many reach; and the former count."""
    low, high = np.int32(2**31 - 1), np.int32(0)
    for k in span(0, n):
        low, high = min(low, float_bits(keys[k])), max(high, float_bits(keys[k]))
    n_above = 0
    while low < high and n_above < limit:
        middle, count = np.int32(low + (high - low) // 2), 0
        for start in range(0, n, _STEP):
            count += count_bits(_reaching(load(keys, start, n, _STEP), n - start, middle + 1))
        if count > limit:
            low = np.int32(middle + 1)
        else:
            high, n_above = middle, count
    return high, n_above


@loop
def sort_falling(ids: U32, keys: F32, n: int) -> None:
    """A stable sort of the first `n` keys, with their ids."""
    if n:
        _place_by_rank(ids, keys, min(n, _STEP))
    for i in range(_STEP, n):
        moved, key = ids[i], keys[i]
        while i > 0 and keys[i - 1] < key:
            ids[i], keys[i] = ids[i - 1], keys[i - 1]
            i -= 1
        ids[i], keys[i] = moved, key


@inline
def _place_by_rank(ids: U32, keys: F32, n: int) -> None:
    """A key comes after those that are greater, and those before it that are equal."""
    old_ids, old_keys = load(ids, 0, n, _STEP), load(keys, 0, n, _STEP)
    for i in range(n):
        bits = float_bits(lane(old_keys, i))
        rank = unsigned(count_bits(_reaching(old_keys, n, bits + 1) | _reaching(old_keys, i, bits)))
        ids[rank], keys[rank] = lane(old_ids, i), lane(old_keys, i)
