"""The last step of prediction: filter each row's candidates and put the best first."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..kernels.intrinsics import signed, unsigned
from ..kernels.jit import F32, I64, U8, OutF32Table, OutI32Table, frozen, hot_entry, inline
from ..kernels.select import keep_largest, sort_falling
from ..params import checked_number
from ..sparse import NO_ROWS, Csr, entries, longest_row
from .rarity import Tail, tail_factor


class Filters(NamedTuple):
    excluded: Csr  # labels by row; no rows if there are none
    denied: U8  # by label; empty if there are none
    min_probability: float

    def of_rows(self, rows: I64) -> Filters:
        return self._replace(excluded=self.excluded.take(rows)) if len(self.excluded.indices) else self


_NO_FILTERS = frozen(Filters(NO_ROWS, np.empty(0, np.uint8), 0.0))


def checked_filters(
    shape: tuple[int, int], exclude: Csr | None, denied: NDArray[np.bool_] | None, min_probability: float
) -> Filters:
    """Filters for `shape` rows and labels."""
    if exclude is None and denied is None and min_probability == 0:
        return _NO_FILTERS
    if exclude is not None and (found := (exclude.n_rows, exclude.n_columns)) != shape:
        raise InputError(f"exclude must have the shape {shape}, rows by labels, not {found}")
    if denied is not None and (denied.shape != shape[1:] or denied.dtype != bool):
        raise InputError(f"denied must hold True or False for each of {shape[1]:,} labels")
    return Filters(
        _NO_FILTERS.excluded if exclude is None else exclude,
        _NO_FILTERS.denied if denied is None else frozen(np.ascontiguousarray(denied).view(np.uint8)),
        checked_number("min_probability", min_probability),
    )


class Ranking(NamedTuple):
    """Three (rows, k) arrays, best label first. Short answers are padded with -1, 0 and 0."""

    labels: OutI32Table
    scores: OutF32Table
    probabilities: OutF32Table

    @classmethod
    def empty(cls, n_rows: int, k: int) -> Ranking:
        shape = n_rows, k
        return cls(np.empty(shape, np.int32), np.empty(shape, np.float32), np.empty(shape, np.float32))


@hot_entry
def write_best(
    candidates: Csr, scores: F32, tail: Tail, probabilities: F32, rows: I64, filters: Filters, out: Ranking
) -> int:
    """Write the answer of each row of `candidates` at its place in `rows`, and count those with fewer than k labels."""
    k, width, n_short = out.labels.shape[1], longest_row(candidates), 0
    places, keys = np.empty(width + 1, np.uint32), np.empty(width + 1, np.float32)
    for position, row in enumerate(rows):
        start, n = candidates.indptr[position], unsigned(0)
        for pair in entries(candidates, position):
            label = candidates.indices[pair]
            allowed = _is_allowed(filters, row, label)
            places[n], keys[n] = signed(pair) - start, scores[pair] * tail_factor(tail, label)
            n += unsigned(allowed & (probabilities[pair] >= filters.min_probability))
        n_best = keep_largest(places, keys, signed(n), k)
        sort_falling(places, keys, n_best)
        for rank in range(k):
            found = rank < n_best
            pair = start + places[rank] if found else 0
            out.labels[row, rank] = np.int32(candidates.indices[pair]) if found else -1
            out.scores[row, rank] = keys[rank] if found else 0
            out.probabilities[row, rank] = probabilities[pair] if found else 0
        n_short += n_best < k
    return n_short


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
