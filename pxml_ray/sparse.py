"""The one sparse matrix type that kernels take, and the checks that keep bad arrays away from them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from .errors import InputError
from .intrinsics import ONE, sealed, signed, span, unsigned
from .jit import F32, I64, U32, entry, frozen, inline, kernel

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

    def column_counts(self) -> I64:
        return _count_columns(self)

    def row_of_each_entry(self) -> I64:
        return np.repeat(np.arange(self.n_rows), np.diff(self.indptr))

    def positions_by_column(self) -> U32:
        """The positions of the entries, in the order that `transposed` gives them."""
        return (
            self.with_data(np.arange(len(self.indices), dtype=np.uint32).view(np.float32))
            .transposed()
            .data.view(np.uint32)
        )

    def contains(self, other: "Csr") -> NDArray[np.bool_]:
        """Whether each entry of `other` is one of this matrix's, whose ids must be sorted."""
        own, wanted = (matrix.row_of_each_entry() * self.n_columns + matrix.indices for matrix in (self, other))
        return np.asarray(np.append(own, -1)[np.searchsorted(own, wanted)] == wanted)

    def where(self, kept: NDArray[np.bool_]) -> "Csr":
        """Only the entries that a mask marks."""
        indptr = np.concatenate([[0], np.cumsum(kept)])[self.indptr]
        return frozen(Csr(indptr, self.indices[kept], self.data[kept[: len(self.data)]], self.n_columns))

    def slice(self, start: int, stop: int) -> "Csr":
        """Consecutive rows, as a view."""
        indptr = self.indptr[start : stop + 1]
        first, last = indptr[0], indptr[-1]
        return Csr(frozen(indptr - first), self.indices[first:last], self.data[first:last], self.n_columns)

    def take(self, rows: NDArray[Any]) -> "Csr":
        """A copy of the rows with these numbers, or of those that a mask marks."""
        return _take(self, np.arange(self.n_rows)[rows])

    def with_data(self, data: NDArray[Any]) -> "Csr":
        return self._replace(data=frozen(data.astype(np.float32, copy=False)))

    def transposed(self) -> "Csr":
        return _transposed(self)

    def with_sorted_ids(self) -> "Csr":
        return self.transposed().transposed()

    def pattern(self) -> "Csr":
        return self._replace(data=NO_VALUES)

    def to_scipy(self) -> sp.csr_array:
        return sp.csr_array((self.data, self.indices, self.indptr), shape=(self.n_rows, self.n_columns), copy=True)


def stack_rows(blocks: Sequence[Csr]) -> Csr:
    indptr = np.concatenate([[0], *(np.diff(block.indptr) for block in blocks)]).cumsum()
    indices = np.concatenate([block.indices for block in blocks])
    return frozen(Csr(indptr, indices, np.concatenate([block.data for block in blocks]), blocks[0].n_columns))


def join_columns(blocks: Sequence[Csr]) -> Csr:
    """Matrices with the same rows, side by side."""
    starts = np.cumsum([0, *(block.n_columns for block in blocks)]).tolist()
    moved = [block._replace(indices=block.indices + start) for block, start in zip(blocks, starts, strict=False)]
    pieces = stack_rows(moved).take(np.arange(len(blocks) * blocks[0].n_rows).reshape(len(blocks), -1).T.ravel())
    return pieces._replace(indptr=frozen(pieces.indptr[:: len(blocks)].copy()), n_columns=starts[-1])


def as_csr(matrix: Any, name: str = "X") -> Csr:
    """A checked copy of any SciPy sparse matrix or dense table of numbers."""
    if isinstance(matrix, Csr):
        return matrix
    if not (isinstance(matrix, sp.csr_array | sp.csr_matrix) and matrix.ndim == 2):
        matrix = _as_scipy_csr(matrix, name)
    n_rows, n_columns = matrix.shape
    if matrix.dtype.kind not in "buif":
        raise InputError(f"{name} must hold real numbers, not {matrix.dtype}")
    if n_rows > MAX_IDS or n_columns > MAX_IDS:
        raise InputError(f"{name} is {n_rows:,} by {n_columns:,}; the limit is {MAX_IDS:,} each way")
    ids = matrix.indices
    if ids.dtype != np.int32 and ids.size and not 0 <= ids.min() <= ids.max() < n_columns:
        raise InputError(f"{name} {_FAULTS[_OUT_OF_RANGE]}")
    arrays = matrix.indptr.astype(np.int64), ids.astype(np.uint32), matrix.data.astype(np.float32)
    for array in arrays:
        array.setflags(write=False)
    fault = _find_fault(*arrays, n_columns)
    if fault == _UNTIDY:
        tidy = sp.csr_array((arrays[2], ids, matrix.indptr), shape=matrix.shape, copy=True)
        tidy.sum_duplicates()
        tidy.eliminate_zeros()
        return as_csr(tidy, name)
    if fault:
        raise InputError(f"{name} {_FAULTS[fault]}")
    return Csr(*arrays, int(n_columns))


def check_csr(matrix: Csr, name: str, shape: tuple[int, int]) -> None:
    """Refuse a stored matrix that a kernel could not read safely."""
    if (matrix.n_rows, matrix.n_columns) != shape:
        raise InputError(f"{name} is {matrix.n_rows} by {matrix.n_columns}, not {shape[0]} by {shape[1]}")
    if fault := _FAULTS.get(_find_fault(*matrix)):
        raise InputError(f"{name} {fault}")


def _as_scipy_csr(matrix: Any, name: str) -> sp.csr_array:
    try:
        table = matrix if sp.issparse(matrix) else np.asarray(matrix, dtype=np.float32)
        rows = sp.csr_array(table) if table.ndim == 2 else None
    except (TypeError, ValueError) as error:
        raise InputError(f"{name} must be a matrix of numbers: {error}") from None
    if rows is None:
        raise InputError(f"{name} must have two dimensions, rows and columns, not the shape {table.shape}")
    return rows


_UNTIDY, _NOT_FINITE, _OUT_OF_RANGE, _BAD_OFFSETS = range(1, 5)
_FAULTS = {
    _NOT_FINITE: "holds NaN, infinity or a value too large for float32",
    _OUT_OF_RANGE: "has a column index outside its width",
    _BAD_OFFSETS: "has row offsets that do not fit its entries",
}


@entry
def _find_fault(indptr: I64, indices: U32, data: F32, n_columns: int) -> int:
    if len(indptr) == 0 or indptr[0] != 0 or len(indices) != len(data):
        return _BAD_OFFSETS
    for row in range(len(indptr) - 1):
        if not indptr[row] <= indptr[row + 1] <= len(data):
            return _BAD_OFFSETS
    outside = infinite = zeros = falls = 0
    for k in span(0, indptr[-1]):
        outside += indices[k] >= n_columns
        infinite += not np.isfinite(data[k])
        zeros += data[k] == 0
    for k in span(1, max(indptr[-1], 1)):
        falls += indices[k] <= indices[k - ONE]
    # Ids may fall only where a new row starts.
    for row in range(1, len(indptr) - 1):
        if indptr[row - 1] < indptr[row] < indptr[-1]:
            falls -= indices[indptr[row]] <= indices[indptr[row] - 1]
    if outside or infinite:
        return _OUT_OF_RANGE if outside else _NOT_FINITE
    return _UNTIDY if zeros or falls or indptr[-1] != len(data) else 0


@inline
def entries(matrix: Csr, row: Any) -> range:
    """The positions of a row's entries in `indices` and `data`."""
    return span(matrix.indptr[row], matrix.indptr[row + 1])


@inline
def row_length(matrix: Csr, row: Any) -> int:
    return signed(matrix.indptr[row + 1] - matrix.indptr[row])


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
def _take(matrix: Csr, rows: I64) -> Csr:
    size = 0
    for row in rows:
        size += row_length(matrix, row)
    taken, end = _empty_like(matrix, len(rows), size, matrix.n_columns), unsigned(0)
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
def transpose(matrix: Csr) -> Csr:
    """A writable copy with a row for each column."""
    n_rows = len(matrix.indptr) - 1
    columns = _empty_like(matrix, matrix.n_columns, len(matrix.indices), n_rows)
    slots = columns.indptr[1:]
    for column in matrix.indices:
        slots[column] += 1
    start = 0
    for column in range(matrix.n_columns):
        start, slots[column] = start + slots[column], start
    for row in range(n_rows):
        for k in entries(matrix, row):
            slot = slots[matrix.indices[k]]
            slots[matrix.indices[k]], columns.indices[slot] = slot + 1, row
            if len(matrix.data):
                columns.data[slot] = matrix.data[k]
    return columns


@entry
def _transposed(matrix: Csr) -> Csr:
    return finished(transpose(matrix), matrix.n_columns)


@entry
def _count_columns(matrix: Csr) -> I64:
    counts = np.zeros(matrix.n_columns, np.int64)
    for column in matrix.indices:
        counts[column] += 1
    return counts
