"""Rows as the sources see them: a matrix for each view."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..data.packed_list import picked
from ..kernels.intrinsics import ONE, sealed, unsigned
from ..kernels.jit import I64, ScratchF32, hot_entry
from ..sparse import Csr, empty_csr, entries, finished


class Rows:
    """`views` has a matrix for each view's name, all with the same rows. `inputs` has their texts or items, if kept.

    `encode` made these rows from their inputs, and makes others like them.
    """

    __slots__ = ("_joined", "_powered", "encode", "inputs", "views")

    def __init__(
        self, views: dict[str, Csr], inputs: Sequence[Any] | None = None, encode: Callable[[Any], Rows] | None = None
    ) -> None:
        self.views, self.inputs, self.encode = views, inputs, encode
        self._joined: dict[tuple[str, ...], Csr] = {}
        self._powered: dict[float, Rows] = {}

    @property
    def first(self) -> Csr:
        """The matrix of the first view, which covers the whole input."""
        return next(iter(self.views.values()))

    @property
    def n_rows(self) -> int:
        return len(self.first.indptr) - 1

    @property
    def texts(self) -> Sequence[str]:
        """The inputs. Rows that were given as a matrix count as blank."""
        return [""] * self.n_rows if self.inputs is None else self.inputs

    def like(self, inputs: list[Any]) -> Rows:
        """Other inputs in the same views, scaled if these are."""
        assert self.encode is not None
        return self.encode(inputs)

    def lengths(self) -> I64:
        """Each row's number of features, in all views."""
        return np.asarray(sum(np.diff(X.indptr) for X in self.views.values()))

    def joined(self, names: tuple[str, ...]) -> Csr:
        """These views side by side. Rows of unit length in each view have unit length in the result."""
        if len(names) == 1:
            return self.views[names[0]]
        if names not in self._joined:
            self._joined[names] = _joined([self.views[name] for name in names])
        return self._joined[names]

    def powered(self, power: float) -> Rows:
        """With each value raised to `power`. Values keep their signs, and rows their lengths in each view."""
        if power == 1:
            return self
        if power not in self._powered:
            self._powered[power] = self.with_each(lambda X: powered_rows(X, power))
        return self._powered[power]

    def with_each(self, change: Callable[[Csr], Csr]) -> Rows:
        """The same rows, with each view's matrix changed."""
        return self._each(change, self.inputs)

    def features(self, names: tuple[str, ...]) -> Iterator[tuple[str, int]]:
        """The view and column of each entry of `joined(names)`, if there is one row."""
        return ((name, column) for name in names for column in self.views[name].indices.tolist())

    def slice(self, start: int, stop: int) -> Rows:
        return self._each(lambda X: X.slice(start, stop), self.inputs and self.inputs[start:stop])

    def take(self, rows: NDArray[Any]) -> Rows:
        """A copy of the rows with these numbers, or of those that a mask marks."""
        return self._each(lambda X: X.take(rows), self.inputs_at(rows))

    def inputs_at(self, rows: NDArray[Any]) -> Sequence[Any] | None:
        if self.inputs is None:
            return None
        return picked(self.inputs, np.flatnonzero(rows) if rows.dtype == bool else rows)

    def _each(self, change: Callable[[Csr], Csr], inputs: Sequence[Any] | None) -> Rows:
        return Rows({name: change(X) for name, X in self.views.items()}, inputs, self.encode)

    def __reduce__(self) -> tuple[Any, ...]:
        return Rows, (self.views, self.inputs, self.encode)


def _joined(blocks: list[Csr]) -> Csr:
    joined, n_filled = blocks[0], np.minimum(np.diff(blocks[0].indptr), 1).astype(np.float32)
    for block in blocks[1:]:
        joined = _append_block(joined, block, n_filled)
    return joined


@hot_entry
def powered_rows(X: Csr, power: float) -> Csr:
    values = np.empty(len(X.data), np.float32)
    for row in range(len(X.indptr) - 1):
        squares, new_squares = 0.0, 1e-300
        for k in entries(X, row):
            values[k] = np.copysign(np.abs(X.data[k]) ** np.float32(power), X.data[k])
            squares, new_squares = squares + np.float64(X.data[k]) ** 2, new_squares + np.float64(values[k]) ** 2
        scale = np.sqrt(squares / new_squares)
        for k in entries(X, row):
            values[k] *= scale
    return Csr(X.indptr, X.indices, sealed(values), X.n_columns)


@hot_entry
def _append_block(left: Csr, right: Csr, n_filled: ScratchF32) -> Csr:
    """`n_filled` counts each row's non-empty views so far, and is updated. All of them get an equal share."""
    n_rows, end = len(n_filled), unsigned(0)
    out = empty_csr(n_rows, len(left.indices) + len(right.indices), left.n_columns + right.n_columns)
    for row in range(n_rows):
        before = n_filled[row]
        n_filled[row] += right.indptr[row + 1] > right.indptr[row]
        share = np.float32(1) / np.sqrt(max(n_filled[row], np.float32(1)))
        for k in entries(left, row):
            out.indices[end], out.data[end] = left.indices[k], left.data[k] * share * np.sqrt(before)
            end += ONE
        for k in entries(right, row):
            out.indices[end], out.data[end] = left.n_columns + right.indices[k], right.data[k] * share
            end += ONE
        out.indptr[row + 1] = end
    return finished(out, n_rows)
