"""Sparse products that the forest and the tail stage share."""

from typing import NamedTuple

import numpy as np

from .intrinsics import prefetch, span
from .jit import F32, U32, ScratchF32, ScratchU32, entry, inline, kernel, loop
from .select import keep_largest
from .sparse import Csr, empty_csr, entries, row_length

# Keeps a sum that cancels or underflows distinct from one never touched.
_TRACE = np.float32(1e-30)


class Tally(NamedTuple):
    """A sparse sum of rows. `sums` is all zero between uses, so no use costs more than what it touches."""

    sums: ScratchF32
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


@entry
def pruned_means(groups: Csr, rows: Csr, priority: F32, limit: int, tally: Tally) -> Csr:
    """The mean of the rows in each group, cut to the `limit` largest by |mean| · priority. Ids are not sorted."""
    n_groups = len(groups.indptr) - 1
    means = empty_csr(n_groups, _most_entries(groups, rows, limit), rows.n_columns)
    sums, touched, keys = tally
    end = 0
    for group in range(n_groups):
        n_touched = 0
        share = np.float32(1 / max(row_length(groups, group), 1))
        for k in entries(groups, group):
            prefetch_ahead(rows, groups.indices, np.int64(k))
            n_touched = add_row(tally, n_touched, rows, groups.indices[k], share)
        for k in span(0, n_touched):
            keys[k] = sums[touched[k]]
            sums[touched[k]] = 0
        end = _append_largest(means, end, tally, n_touched, priority, limit)
        means.indptr[group + 1] = end
    return Csr(means.indptr, means.indices[:end].copy(), means.data[:end].copy(), rows.n_columns)


@loop
def _most_entries(groups: Csr, rows: Csr, limit: int) -> int:
    total = 0
    for group in range(len(groups.indptr) - 1):
        size = 0
        for k in entries(groups, group):
            size += row_length(rows, groups.indices[k])
            if size >= limit:
                break
        total += min(size, limit)
    return total


@kernel
def _append_largest(out: Csr, end: int, tally: Tally, n: int, priority: F32, limit: int) -> int:
    if n <= limit:
        for k in range(n):
            out.indices[end + k], out.data[end + k] = tally.touched[k], tally.keys[k]
        return end + n
    places, keys = np.empty(n, np.uint32), np.empty(n, np.float32)
    for k in range(n):
        places[k], keys[k] = k, abs(tally.keys[k]) * priority[tally.touched[k]]
    for k in range(keep_largest(places, keys, n, limit)):
        out.indices[end + k], out.data[end + k] = tally.touched[places[k]], tally.keys[places[k]]
    return end + limit


@inline
def prefetch_ahead(matrix: Csr, rows: U32, position: int) -> None:
    """While `rows` are visited in turn, fetch those a few steps after `position`."""
    if position + 12 < len(rows):
        prefetch(matrix.indptr, np.int64(rows[position + 12]))
        start = matrix.indptr[rows[position + 6]]
        prefetch(matrix.indices, start)
        prefetch(matrix.data, start)


@inline
def dot(X: Csr, row: int, dense: F32) -> np.float32:
    total = np.float32(0)
    for k in entries(X, row):
        total += X.data[k] * dense[X.indices[k]]
    return total


@inline
def _dot_by_search(X: Csr, row: int, vectors: Csr, vector: int) -> np.float32:
    total = np.float32(0)
    for k in entries(X, row):
        place, size = np.uint64(vectors.indptr[vector]), np.uint64(row_length(vectors, vector))
        while size > 1:
            half = size >> np.uint64(1)
            place += half * np.uint64(vectors.indices[place + half] <= X.indices[k])
            size -= half
        total += X.data[k] * vectors.data[place] * np.float32(vectors.indices[place] == X.indices[k])
    return total


@loop
def dot_rows(X: Csr, rows: U32, vectors: Csr, vector: int, dense: F32, out: F32) -> None:
    """The product of each of the rows with one sparse vector. `dense` is all zero before and after.

    Spreading the vector out pays only if enough rows use it. Both ways add the same terms in the same order.
    """
    if row_length(vectors, vector) > 4 * len(rows) * row_length(X, rows[0]):
        for i in span(0, len(rows)):
            out[i] = _dot_by_search(X, rows[i], vectors, vector)
        return
    for k in entries(vectors, vector):
        dense[vectors.indices[k]] = vectors.data[k]
    for i in span(0, len(rows)):
        out[i] = dot(X, rows[i], dense)
    for k in entries(vectors, vector):
        dense[vectors.indices[k]] = 0
