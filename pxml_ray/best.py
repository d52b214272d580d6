"""The last step of prediction: filter each row's candidates and put the best first."""

from typing import NamedTuple

import numpy as np

from .intrinsics import span
from .jit import F32, I64, U8, U32, OutF32Table, OutI32Table, entry, inline, loop
from .select import keep_largest
from .sparse import Csr, entries, longest_row, row_length


class Filters(NamedTuple):
    excluded: Csr  # labels by row; no rows if there are none
    denied: U8  # by label; empty if there are none
    min_probability: float


class Ranking(NamedTuple):
    """Three (rows, k) arrays, best label first. Short answers are padded with -1, 0 and 0."""

    labels: OutI32Table
    scores: OutF32Table
    probabilities: OutF32Table


@entry
def write_best(
    candidates: Csr, scores: F32, factors: F32, probabilities: F32, rows: I64, filters: Filters, size: int, out: Ranking
) -> I64:
    """Write the answers for `rows`. Return those whose full shortlist of `size` held too few labels that may be shown."""
    k, width = out.labels.shape[1], longest_row(candidates)
    places, keys = np.empty(width + 1, np.uint32), np.empty(width + 1, np.float32)
    starved, n_starved = np.empty(len(rows) + 1, np.int64), 0
    for position, row in enumerate(rows):
        start, n_allowed, n = candidates.indptr[position], 0, np.uint64(0)
        for pair in entries(candidates, position):
            label = candidates.indices[pair]
            allowed = _is_allowed(filters, row, label)
            places[n], keys[n] = np.int64(pair) - start, scores[pair] * (factors[label] if len(factors) else np.float32(1))
            n += np.uint64(allowed & (probabilities[pair] >= filters.min_probability))
            n_allowed += allowed
        n_best = keep_largest(places, keys, np.int64(n), k)
        _sort_falling(places, keys, n_best)
        for rank in range(k):
            found = rank < n_best
            pair = start + places[rank] if found else 0
            out.labels[row, rank] = np.int32(candidates.indices[pair]) if found else -1
            out.scores[row, rank] = keys[rank] if found else 0
            out.probabilities[row, rank] = probabilities[pair] if found else 0
        starved[n_starved] = row
        n_starved += n_allowed < k and row_length(candidates, position) == size < candidates.n_columns
    return starved[:n_starved]


@inline
def _is_allowed(filters: Filters, row: int, label: int) -> bool:
    if len(filters.denied) and filters.denied[label]:
        return False
    if len(filters.excluded.indices) == 0:
        return True
    low, high = filters.excluded.indptr[row], filters.excluded.indptr[row + 1]
    while low < high:
        middle = (low + high) // 2
        if filters.excluded.indices[middle] == label:
            return False
        low, high = (middle + 1, high) if filters.excluded.indices[middle] < label else (low, middle)
    return True


@inline
def _sort_falling(places: U32, keys: F32, n: int) -> None:
    """A stable insertion sort."""
    for i in range(1, n):
        place, key = places[i], keys[i]
        while i > 0 and keys[i - 1] < key:
            places[i], keys[i] = places[i - 1], keys[i - 1]
            i -= 1
        places[i], keys[i] = place, key
