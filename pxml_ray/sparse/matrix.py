"""The matrix type, and how kernels read and fill it."""

from functools import reduce
from operator import iadd
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from ..kernels.intrinsics import ONE, sealed, signed, span, unsigned
from ..kernels.jit import F32, I64, U32, entry, frozen, inline, kernel
from ..runtime.cores import on_cores, ranges_for_cores, usable_cores

MAX_IDS = 2**31 - 1
NO_VALUES: F32 = frozen(np.empty(0, np.float32))


class Csr(NamedTuple):
    """Compressed sparse rows, read-only. Those from `as_csr` have rising ids in each row and no stored zeros.

    A pattern, which only lists ids, has empty `data`.
    """

    indptr: I64
    indices: U32
    data: F32
    n_columns: int

    @property
    def n_rows(self) -> int:
        return len(self.indptr) - 1

    @property
    def is_full(self) -> bool:
        return len(self.indices) == self.n_rows * self.n_columns

    def column_counts(self, rows: I64 | None = None) -> I64:
        """The number of entries in each column, of all rows or of some."""
        n_rows = self.n_rows if rows is None else len(rows)
        size = len(self.indices) * n_rows // max(self.n_rows, 1)

        def count(some: tuple[int, int]) -> I64:
            return _count_columns(self, np.arange(*some) if rows is None else rows[slice(*some)])

        # Each range has counts of its own, so there are no more than cores.
        ranges = ranges_for_cores(n_rows, size, most=max(min(size // (8 * self.n_columns + 1), usable_cores()), 1))
        return reduce(iadd, on_cores(count, ranges, size))

    def row_of_each_entry(self) -> I64:
        return np.repeat(np.arange(self.n_rows), np.diff(self.indptr))

    def positions_by_column(self) -> U32:
        """The positions of the entries, in the order that `transposed` gives them."""
        return self.with_data(row_numbers(len(self.indices)).view(np.float32)).transposed().data.view(np.uint32)

    def contains(self, other: Csr) -> NDArray[np.bool_]:
        """Whether each entry of `other` is one of this matrix's, whose ids must be sorted."""
        own, wanted = (matrix.row_of_each_entry() * self.n_columns + matrix.indices for matrix in (self, other))
        return np.asarray(np.append(own, -1)[np.searchsorted(own, wanted)] == wanted)

    def where(self, kept: NDArray[np.bool_]) -> Csr:
        """Only the entries that a mask marks."""
        indptr = np.concatenate([[0], np.cumsum(kept)])[self.indptr]
        return frozen(Csr(indptr, self.indices[kept], self.data[kept[: len(self.data)]], self.n_columns))

    def row(self, number: int) -> U32:
        """The ids in one row."""
        return self.indices[self.indptr[number] : self.indptr[number + 1]]

    def slice(self, start: int, stop: int) -> Csr:
        """Consecutive rows, as a view."""
        indptr = self.indptr[start : stop + 1]
        first, last = indptr[0], indptr[-1]
        return Csr(
            frozen(indptr - first if first else indptr), self.indices[first:last], self.data[first:last], self.n_columns
        )

    def take(self, rows: NDArray[Any]) -> Csr:
        """A copy of the rows with these numbers, or of those that a mask marks."""
        # Checking the numbers spares a pass over all rows.
        are_plain = rows.dtype.kind in "iu" and rows.min(initial=0) >= 0 and rows.max(initial=0) < self.n_rows
        return _take(self, np.ascontiguousarray(rows, np.uint32) if are_plain else row_numbers(self.n_rows)[rows])

    def before_column(self, stop: int) -> Csr:
        return self if stop >= self.n_columns else self.where(self.indices < stop)

    def with_data(self, data: NDArray[Any]) -> Csr:
        return self._replace(data=frozen(data.astype(np.float32, copy=False)))

    def transposed(self) -> Csr:
        return _transposed(self, row_numbers(self.n_rows))

    def with_sorted_ids(self) -> Csr:
        return self.transposed().transposed()

    def pattern(self) -> Csr:
        return self._replace(data=NO_VALUES)

    def to_scipy(self) -> sp.csr_array:
        return sp.csr_array((self.data, self.indices, self.indptr), shape=(self.n_rows, self.n_columns), copy=True)


NO_ROWS = frozen(Csr(np.zeros(1, np.int64), np.empty(0, np.uint32), NO_VALUES, 0))


def row_numbers(n_rows: int) -> U32:
    return frozen(np.arange(n_rows, dtype=np.uint32))


@inline
def entries(matrix: Any, row: Any) -> range:
    """The positions of a row's entries, in a Csr or a Compact."""
    return span(matrix.indptr[row], matrix.indptr[row + 1])


@inline
def row_length(matrix: Any, row: Any) -> int:
    return signed(matrix.indptr[row + 1] - matrix.indptr[row])


@inline
def count_entries(matrix: Csr, rows: U32) -> int:
    size = 0
    for row in rows:
        size += row_length(matrix, row)
    return size


@inline
def longest_row(matrix: Csr) -> int:
    longest = 0
    for row in range(len(matrix.indptr) - 1):
        longest = max(longest, row_length(matrix, row))
    return longest


@kernel
def empty_csr(n_rows: int, n_entries: int, n_columns: int) -> Csr:
    """A writable matrix to fill row by row."""
    return Csr(
        np.zeros(n_rows + 1, np.int64), np.empty(n_entries, np.uint32), np.empty(n_entries, np.float32), n_columns
    )


@kernel
def with_room(matrix: Csr, row: int, n_entries: int) -> Csr:
    """A matrix being filled, enlarged if `row` could not take so many entries."""
    used = matrix.indptr[row]
    if used + n_entries <= len(matrix.data):
        return matrix
    indices, data = np.empty(2 * used + n_entries, np.uint32), np.empty(2 * used + n_entries, np.float32)
    for k in span(0, used):
        indices[k], data[k] = matrix.indices[k], matrix.data[k]
    return Csr(matrix.indptr, indices, data, matrix.n_columns)


@kernel
def finished(matrix: Csr, n_rows: int) -> Csr:
    """The first rows of a matrix being filled, read-only."""
    indptr, used = matrix.indptr[: n_rows + 1], matrix.indptr[n_rows]
    return Csr(sealed(indptr), sealed(matrix.indices[:used]), sealed(matrix.data[:used]), matrix.n_columns)


@entry
def _take(matrix: Csr, rows: U32) -> Csr:
    taken, end = _empty_like(matrix, len(rows), count_entries(matrix, rows), matrix.n_columns), unsigned(0)
    for position, row in enumerate(rows):
        for k in entries(matrix, row):
            taken.indices[end] = matrix.indices[k]
            if len(matrix.data):
                taken.data[end] = matrix.data[k]
            end += ONE
        taken.indptr[position + 1] = end
    return finished(taken, len(rows))


@kernel
def _empty_like(matrix: Csr, n_rows: int, n_entries: int, n_columns: int) -> Csr:
    data = np.empty(n_entries if len(matrix.data) else 0, np.float32)
    return Csr(np.zeros(n_rows + 1, np.int64), np.empty(n_entries, np.uint32), data, n_columns)


@kernel
def transpose(matrix: Csr, rows: U32) -> Csr:
    """Some of the rows, renumbered from 0, as a writable matrix with a row for each column."""
    columns = _empty_like(matrix, matrix.n_columns, count_entries(matrix, rows), len(rows))
    slots = columns.indptr[1:]
    for row in rows:
        for k in entries(matrix, row):
            slots[matrix.indices[k]] += 1
    start = 0
    for column in range(matrix.n_columns):
        start, slots[column] = start + slots[column], start
    for position, row in enumerate(rows):
        for k in entries(matrix, row):
            slot = slots[matrix.indices[k]]
            slots[matrix.indices[k]], columns.indices[slot] = slot + 1, position
            if len(matrix.data):
                columns.data[slot] = matrix.data[k]
    return columns


@entry
def _transposed(matrix: Csr, rows: U32) -> Csr:
    return finished(transpose(matrix, rows), matrix.n_columns)


@entry
def _count_columns(matrix: Csr, rows: I64) -> I64:
    counts = np.zeros(matrix.n_columns, np.int64)
    for row in rows:
        for k in entries(matrix, row):
            counts[matrix.indices[k]] += 1
    return counts
