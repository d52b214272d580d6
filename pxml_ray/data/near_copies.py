"""Rows that are almost the same, such as a book's hardback and ebook. Held out apart, one would give the other away."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..kernels.intrinsics import mix, signed, unsigned
from ..kernels.jit import F32, I64, U8, U32, ScratchF32, entry, frozen, inline, loop
from ..runtime.cores import on_cores, ranges_for_cores, usable_cores
from ..sparse import Csr, as_csr, entries, row_length, row_numbers
from ..workers import Workers
from .identity import Hashes, row_hashes
from .kinds import kind_of
from .labels import ones_at
from .measurements import NARROW, is_table
from .names import NameLists
from .packed_list import AnyList, mapped
from .records import telling_fields

_LEAST_COSINE, _LEAST_DENSE_COSINE = 0.8, 0.97
_N_KEYS = 3


class _Space(NamedTuple):
    """Rows are compared by their values, less the centre and times the weight of each column."""

    centre: F32
    weights: F32  # 0 for a feature of one row only, which cannot lead to another.
    least_cosine: float


def copy_groups(
    X: Csr, Y: Csr, hashes: Hashes, inputs: Sequence[Any] | None = None, workers: Workers | None = None
) -> Hashes:
    """`hashes`, but each near copy of an earlier row has that row's.

    Near copies have a high cosine, and share at least half of their labels. A row is compared only with a few others:
    those with its two heaviest features, or with its labels and one of those features. Those of the `inputs` that
    their words do not tell apart are left as they are.
    """
    if inputs and (is_told_by_fields := mapped("Checking fields", telling_fields, bool, inputs, workers)).any():
        X = X.where(~is_told_by_fields[X.row_of_each_entry()])
    if X.n_columns < NARROW or is_table(X):  # There, close rows are neighbours and no copies.
        return hashes
    counts, centre = X.column_counts(), np.zeros(X.n_columns, np.float32)
    weights = np.where(counts > 1, 1 + np.log((X.n_rows + 1) / (counts + 1)), 0).astype(np.float32)
    if X.is_full:  # Embeddings share an offset that makes all rows look alike.
        centre = X.data.reshape(X.n_rows, -1).mean(axis=0)
    space = frozen(_Space(centre, weights, _LEAST_DENSE_COSINE if X.is_full else _LEAST_COSINE))
    originals = _originals(X, Y, space)
    copies = np.flatnonzero(originals != row_numbers(X.n_rows))
    if not len(copies):
        return hashes
    # Looked up by hash, so that exact copies stay together even if their labels differ.
    copies = copies[np.argsort(hashes[copies], kind="stable")]
    old, new, groups = hashes[copies], hashes[originals[copies]], hashes.copy()

    def regroup(rows: tuple[int, int]) -> None:
        own = groups[slice(*rows)]
        found = np.minimum(old.searchsorted(own), len(old) - 1)
        np.copyto(own, new[found], where=old[found] == own)

    on_cores(regroup, ranges_for_cores(X.n_rows, len(X.indices)), len(X.indices))
    return groups


def input_groups(inputs: Any, Y: Csr) -> Hashes:
    """`copy_groups` of a matrix, or of texts or items that no view has encoded."""
    if not isinstance(inputs, AnyList):
        return copy_groups(as_csr(inputs), Y, row_hashes(inputs))
    words = NameLists.of_joined(kind_of(inputs).content(inputs))
    X = ones_at(words.row_of_each_entry(), words.entries.astype(np.int64), len(inputs), len(words.names))
    return copy_groups(X, Y, row_hashes(inputs), inputs)


def _originals(X: Csr, Y: Csr, space: _Space) -> U32:
    earlier = _earlier_rows(X, Y, space)

    def find_near(rows: tuple[int, int]) -> U8:
        return _has_near_row(X, Y, earlier, *rows, space, np.zeros(X.n_columns, np.float32))

    ranges = ranges_for_cores(X.n_rows, len(X.indices), most=usable_cores())
    has_near_row = np.concatenate(on_cores(find_near, ranges, len(X.indices)))
    return _find_originals(X, Y, earlier, has_near_row, space, np.zeros(X.n_columns, np.float32))


def _earlier_rows(X: Csr, Y: Csr, space: _Space) -> U32:
    """For each key of each row, the last row before it that has this key, or else itself."""
    keys = np.empty(_N_KEYS * X.n_rows, np.int64)
    # The low bits of a key give way to its place, so that sorting the keys alone puts each after its predecessor.
    n_bits = len(keys).bit_length()

    def fill(rows: tuple[int, int]) -> None:
        first, last = _N_KEYS * rows[0], _N_KEYS * rows[1]
        keys[first:last] = _keys(X.slice(*rows), Y.slice(*rows), space) << n_bits | np.arange(first, last)

    on_cores(fill, ranges_for_cores(X.n_rows, len(X.indices)), len(X.indices))
    keys.sort()
    return _predecessors(keys, n_bits)


@inline
def _value(X: Csr, k: int, space: _Space) -> np.float32:
    column = X.indices[k]
    return np.float32((X.data[k] - space.centre[column]) * space.weights[column])


@entry
def _keys(X: Csr, Y: Csr, space: _Space) -> I64:
    """_N_KEYS hashes for each row, of which a near copy is likely to share one."""
    keys = np.empty(_N_KEYS * (len(X.indptr) - 1), np.int64)
    for row in range(len(X.indptr) - 1):
        first, second = _two_heaviest(X, row, space)
        labels = unsigned(0)
        for k in entries(Y, row):
            labels += mix(1, Y.indices[k])
        keys[_N_KEYS * row] = mix(min(first, second), max(first, second))
        keys[_N_KEYS * row + 1], keys[_N_KEYS * row + 2] = mix(labels, first), mix(labels, second)
    return keys


@inline
def _two_heaviest(X: Csr, row: int, space: _Space) -> tuple[int, int]:
    first = second = signed(0)
    first_size = second_size = np.float32(0)
    for k in entries(X, row):
        size, column = abs(_value(X, k, space)), signed(X.indices[k])
        if size > first_size:
            first, first_size, second, second_size = column, size, first, first_size
        elif size > second_size:
            second, second_size = column, size
    return first, second


@entry
def _predecessors(keys: I64, n_bits: int) -> U32:
    earlier, places = np.empty(len(keys), np.uint32), (1 << n_bits) - 1
    for place in range(len(keys)):
        earlier[place] = place // _N_KEYS
    for k in range(1, len(keys)):
        if keys[k] >> n_bits == keys[k - 1] >> n_bits:
            earlier[keys[k] & places] = (keys[k - 1] & places) // _N_KEYS
    return earlier


@entry
def _has_near_row(X: Csr, Y: Csr, earlier: U32, start: int, stop: int, space: _Space, dense: ScratchF32) -> U8:
    """Whether each row of a range is near one of its earlier rows. It spares `_find_originals`, which is serial."""
    found = np.zeros(stop - start, np.uint8)
    for row in range(start, stop):
        compared = signed(row)
        for place in range(_N_KEYS * row, _N_KEYS * (row + 1)):
            other = signed(earlier[place])
            if other != compared and _are_near(X, Y, signed(row), other, space, dense):
                found[row - start] = 1
            compared = other
    return found


@entry
def _find_originals(X: Csr, Y: Csr, earlier: U32, has_near_row: U8, space: _Space, dense: ScratchF32) -> U32:
    """For each row, the first row of its group. A row joins only a group whose first row it is near."""
    originals = np.empty(len(has_near_row), np.uint32)
    for row in range(len(originals)):
        originals[row] = row
        for other in earlier[_N_KEYS * row : _N_KEYS * (row + 1)]:
            first = signed(originals[other])
            if (has_near_row[row] or first != other) and _are_near(X, Y, signed(row), first, space, dense):
                originals[row] = first
                break
    return originals


@loop
def _are_near(X: Csr, Y: Csr, row: int, other: int, space: _Space, dense: F32) -> bool:
    return other != row and _share_labels(Y, row, other) and _cosine(X, row, other, space, dense) >= space.least_cosine


@loop
def _share_labels(Y: Csr, row: int, other: int) -> bool:
    n_shared, at, end = 0, Y.indptr[other], Y.indptr[other + 1]
    for k in entries(Y, row):
        while at < end and Y.indices[at] < Y.indices[k]:
            at += 1
        n_shared += at < end and Y.indices[at] == Y.indices[k]
    return 2 * n_shared >= max(row_length(Y, row), row_length(Y, other))


@loop
def _cosine(X: Csr, row: int, other: int, space: _Space, dense: F32) -> float:
    product, squares, other_squares = 0.0, 1e-300, 1e-300
    for k in entries(X, row):
        dense[X.indices[k]] = value = _value(X, k, space)
        squares += np.float64(value) ** 2
    for k in entries(X, other):
        value = _value(X, k, space)
        product, other_squares = (
            product + np.float64(value) * dense[X.indices[k]],
            other_squares + np.float64(value) ** 2,
        )
    for k in entries(X, row):
        dense[X.indices[k]] = 0
    return float(product / np.sqrt(squares) / np.sqrt(other_squares))
