"""Sums and means of sparse rows, at a cost that does not grow with their width."""

from typing import NamedTuple

import numpy as np

from .dots import prefetch_ahead
from .intrinsics import span
from .jit import F32, ScratchF32, ScratchU32, entry, inline, loop
from .select import keep_largest
from .sparse import Csr, empty_csr, entries, finished, with_room

# Keeps a sum that cancels or underflows distinct from one never touched.
_TRACE = np.float32(1e-30)


class Tally(NamedTuple):
    sums: ScratchF32  # all zero between uses
    touched: ScratchU32
    keys: ScratchF32


def new_tally(width: int) -> Tally:
    return Tally(np.zeros(width, np.float32), np.empty(width + 1, np.uint32), np.empty(width + 1, np.float32))


@inline
def add_row(tally: Tally, n_touched: int, matrix: Csr, row: int, scale: np.float32) -> int:
    """Add a multiple of a matrix row, and return the new number of touched columns."""
    for k in entries(matrix, row):
        column = matrix.indices[k]
        before = tally.sums[column]
        tally.touched[np.uint64(n_touched)] = column
        n_touched += before == 0
        after = before + scale * matrix.data[k]
        tally.sums[column] = after if after != 0 else _TRACE
    return n_touched


def pruned_means(groups: Csr, rows: Csr, limit: int, priority: F32 | None = None) -> Csr:
    """The mean of the rows that each group lists, cut to the `limit` largest by |mean| · priority. Ids are unsorted.

    Members beyond the last of `rows` are passed over.
    """
    priority = np.empty(0, np.float32) if priority is None else priority
    return _pruned_means(groups, rows, limit, priority, new_tally(rows.n_columns), np.empty(rows.n_columns, np.uint32))


@entry
def _pruned_means(groups: Csr, rows: Csr, limit: int, priority: F32, tally: Tally, kept: ScratchU32) -> Csr:
    n_groups = len(groups.indptr) - 1
    means = empty_csr(n_groups, 16 * n_groups, rows.n_columns)
    for group in range(n_groups):
        n_members, n_touched = _add_members(tally, groups, group, rows)
        for k in span(0, n_touched):
            kept[k] = column = tally.touched[k]
            tally.keys[k] = abs(tally.sums[column]) * (priority[column] if len(priority) else np.float32(1))
        n_kept = keep_largest(kept, tally.keys, n_touched, limit)
        means = with_room(means, group, n_kept)
        start = np.uint64(means.indptr[group])
        for k in span(0, n_kept):
            means.indices[start + k], means.data[start + k] = kept[k], tally.sums[kept[k]] / np.float32(n_members)
        means.indptr[group + 1] = means.indptr[group] + n_kept
        for k in span(0, n_touched):
            tally.sums[tally.touched[k]] = 0
    return finished(means, n_groups)


@loop
def _add_members(tally: Tally, groups: Csr, group: int, rows: Csr) -> tuple[int, int]:
    start, stop = groups.indptr[group], groups.indptr[group + 1]
    while stop > start and groups.indices[stop - 1] >= len(rows.indptr) - 1:
        stop -= 1
    n_touched = np.int64(0)
    for k in range(start, stop):
        prefetch_ahead(rows, groups.indices, k, stop)
        n_touched = add_row(tally, n_touched, rows, groups.indices[k], np.float32(1))
    return stop - start, n_touched
