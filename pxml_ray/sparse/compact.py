"""The form in which a model keeps its large matrices: each id beside its value, in as few bytes as they need."""

from typing import Any, NamedTuple

import numpy as np

from ..kernels.intrinsics import bits_float, float_bits, prefetch, signed, span, unsigned, word_at, write_word
from ..kernels.jit import F32, I64, U8, entry, frozen, inline
from .matrix import Csr


class Compact(NamedTuple):
    """Compressed sparse rows. An entry is an id of 2 to 4 bytes, then the upper `value_size` bytes of a float32.

    Training keeps 2 of them, which are a bfloat16. Values from elsewhere may need all 4.
    """

    indptr: I64
    content: U8
    n_columns: int
    entry_size: int
    value_size: int

    @classmethod
    def of(cls, matrix: Csr, value_size: int = 2) -> Compact:
        """`matrix` with its values rounded to that size."""
        size = id_size(matrix.n_columns) + value_size
        return cls(matrix.indptr, frozen(_content(matrix, size, value_size)), matrix.n_columns, size, value_size)

    @property
    def n_rows(self) -> int:
        return len(self.indptr) - 1

    @property
    def n_entries(self) -> int:
        return int(self.indptr[-1] - self.indptr[0])

    def expanded(self, start: int = 0, stop: int | None = None) -> Csr:
        """Consecutive rows, by default all, as a plain matrix."""
        indptr = self.indptr[start : None if stop is None else stop + 1]
        return frozen(Csr(indptr - indptr[0], *_ids_and_values(self, indptr[0], indptr[-1]), self.n_columns))


def id_size(n_columns: int) -> int:
    return max(-(-(n_columns - 1).bit_length() // 8), 2)


@inline
def id_at(matrix: Compact, k: Any) -> np.uint32:
    mask = np.uint32((1 << 8 * (matrix.entry_size - matrix.value_size)) - 1)
    return np.uint32(word_at(matrix.content, signed(k) * matrix.entry_size) & mask)


@inline
def value_at(matrix: Compact, k: Any) -> np.float32:
    return value_before(matrix, (signed(k) + 1) * matrix.entry_size)


@inline
def value_before(matrix: Compact, end: int) -> np.float32:
    """The value of the entry that ends at this byte."""
    return bits_float(word_at(matrix.content, end - 4) & _value_mask(matrix.value_size))


@inline
def rounded(value: np.float32, value_size: int) -> np.float32:
    """The nearest value that so many bytes can hold."""
    mask = _value_mask(value_size)
    return bits_float((np.uint32(float_bits(value)) + (np.uint32(~mask) >> np.uint32(1))) & mask)


@inline
def _value_mask(value_size: int) -> np.uint32:
    return np.uint32(-1 << 8 * (4 - value_size))


@inline
def prefetch_entries(matrix: Compact, row: Any) -> None:
    """Fetch the start of a row."""
    start = matrix.indptr[row] * matrix.entry_size
    prefetch(matrix.content, start)
    prefetch(matrix.content, start + 63)


@inline
def prefetch_in_turn(matrix: Compact, rows: Any, position: int, n_rows: int) -> None:
    """While the first `n_rows` of `rows` are visited in turn, fetch those a few steps after `position`."""
    prefetch(matrix.indptr, signed(rows[unsigned(min(position + 16, n_rows - 1))]))
    prefetch_entries(matrix, rows[unsigned(min(position + 8, n_rows - 1))])


@entry
def _content(matrix: Csr, entry_size: int, value_size: int) -> U8:
    content = np.zeros(len(matrix.indices) * entry_size, np.uint8)
    for k in range(len(matrix.indices)):
        start, last = k * entry_size, (k + 1) * entry_size - 4
        write_word(content, start, matrix.indices[k])
        write_word(content, last, word_at(content, last) | np.uint32(float_bits(rounded(matrix.data[k], value_size))))
    return content


@entry
def _ids_and_values(matrix: Compact, start: int, stop: int) -> tuple[Any, F32]:
    ids, values = np.empty(stop - start, np.uint32), np.empty(stop - start, np.float32)
    for k in span(0, stop - start):
        ids[k], values[k] = id_at(matrix, start + signed(k)), value_at(matrix, start + signed(k))
    return ids, values
