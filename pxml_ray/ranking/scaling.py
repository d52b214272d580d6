"""What is done to every row before the model sees it, in training and in prediction alike."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ..errors import InputError
from ..features.rows import Rows
from ..kernels.intrinsics import span, unsigned
from ..kernels.jit import F32, I64, frozen, hot_entry, inline
from ..runtime.spool import IN_MEMORY, Spool
from ..sparse import NO_VALUES, Csr, empty_csr, entries, finished, made_in_blocks, row_length
from ..storage.schema import Stored
from .training_set import TrainingSet

_SAMPLE_ROWS = 20_000
_MANY_ROWS = 100_000  # From so many on, rows are scaled on several cores.
_LEAST_CENTRED_WIDTH = 8
_LONG_ROW = 255
_LIGHTEST_SHARE = 0.002  # of the training rows, which are kept shorter than 1
_LIGHTNESS_POWER = 2  # It makes "the" alone about as small as it is in a sentence.


class Scaling(NamedTuple):
    weights: F32  # one for each feature; 0 for those that no training row has
    centre: F32  # the mean row of dense data; empty for sparse data
    unknown_weight: float = 0.0  # with which a feature that no training row has counts in a row's length
    least_weight: float = 0.0  # a row whose features weigh less than this on average comes out shorter than 1

    def stored(self) -> Stored:
        return Stored.of(
            weights=self.weights, centre=self.centre, unknown_weight=self.unknown_weight, least_weight=self.least_weight
        )


class Scalings(NamedTuple):
    """By view, its width and its scaling. A view whose values are kept as they are has None."""

    widths: dict[str, int]
    by_view: dict[str, Scaling | None]

    @classmethod
    def fit(cls, data: TrainingSet, order: I64, n_fitting: int, idf_power: float) -> Scalings:
        """From the rows that `order` lists, of which those after the first `n_fitting` are held out."""
        by_view = {
            name: None
            if name in data.plan.unscaled
            else fit_scaling(X, order[:n_fitting], idf_power, order[n_fitting:], data.view_idf.get(name))
            for name, X in data.rows.views.items()
        }
        return cls({name: X.n_columns for name, X in data.rows.views.items()}, by_view)

    def apply(self, rows: Rows, chosen: I64, spool: Spool = IN_MEMORY) -> Rows:
        """The `chosen` rows, each view scaled by itself."""
        views = {name: _scaled(rows.views[name], chosen, scaling, spool) for name, scaling in self.by_view.items()}
        return Rows(views, rows.inputs_at(chosen), rows.encode and partial(self._encode, rows.encode))

    def _encode(self, encode: Callable[[Any], Rows], inputs: Any) -> Rows:
        return self.apply(encode(inputs), np.arange(len(inputs)))

    def stored(self) -> list[Stored]:
        return [Stored() if scaling is None else scaling.stored() for scaling in self.by_view.values()]

    @classmethod
    def restore(cls, parts: list[Stored], widths: dict[str, int]) -> Scalings:
        if len(parts) != len(widths):
            raise InputError("it does not have a scaling for each view")
        return cls(widths, {name: _restored(part, widths[name]) for name, part in zip(widths, parts, strict=True)})


def _scaled(X: Csr, chosen: I64, scaling: Scaling | None, spool: Spool) -> Csr:
    if scaling is None:
        return X.take(chosen)
    if len(chosen) < _MANY_ROWS:
        return scaled_rows(X, chosen, scaling)
    lengths = np.maximum(np.diff(X.indptr)[chosen], len(scaling.centre))
    return made_in_blocks(lambda rows: scaled_rows(X, rows, scaling), chosen, lengths, spool)


def _restored(stored: Stored, width: int) -> Scaling | None:
    if not stored.arrays:
        return None
    if len(centre := stored.array("centre", "float32")) not in (0, width):
        raise InputError(f"{stored.path}centre is incomplete")
    return Scaling(
        stored.array("weights", "float32", width),
        centre,
        stored.number("unknown_weight", 0),
        stored.number("least_weight", 0),
    )


def fit_scaling(
    X: Csr, rows: I64, idf_power: float, held_out: I64 | None = None, view_idf: F32 | None = None
) -> Scaling:
    """Weigh features by a power of their inverse document frequency, and centre dense data, going by `rows`.

    A new row has no part in the frequencies, so a `held_out` row must have none: its rare features would weigh less.
    For that reason the `view_idf` that X already holds is replaced too.
    """
    frequency = X.column_counts(rows)
    is_known = frequency > 0 if held_out is None else frequency + X.column_counts(held_out) > 0
    idf = 1 + np.log((len(rows) + 1) / (np.maximum(frequency, 1) + 1))
    weights = is_known * idf**idf_power
    if view_idf is not None and idf_power:
        weights[: len(view_idf)] *= idf[: len(view_idf)] / view_idf
    scaling = frozen(Scaling(weights.astype(np.float32), NO_VALUES))
    sampled = rows[:: len(rows) // _SAMPLE_ROWS + 1].copy()
    if 2 * frequency.sum() <= len(rows) * X.n_columns or X.n_columns < _LEAST_CENTRED_WIDTH:
        return _doubting(scaling, X.take(sampled), len(rows), idf_power) if idf_power else scaling
    # Embeddings share an offset that makes all rows look alike.
    sample = scaled_rows(X, sampled, scaling)
    # The 1 added leaves something of a row when all rows are the same.
    centre = np.bincount(sample.indices, sample.data, X.n_columns) / (sample.n_rows + 1)
    return scaling._replace(centre=frozen(centre.astype(np.float32)))


def _doubting(scaling: Scaling, sample: Csr, n_rows: int, idf_power: float) -> Scaling:
    """Keep rows of unknown or only very common features short, so that what little they say is not magnified.

    An unknown feature counts as one that a single row has. That is how the held-out rows' own rare features count.
    """
    rows, squares = sample.row_of_each_entry(), sample.data.astype(np.float64) ** 2
    plain, weighted = (np.bincount(rows, each) for each in (squares, squares * scaling.weights[sample.indices] ** 2))
    least = np.quantile(np.sqrt(weighted[plain > 0] / plain[plain > 0]), _LIGHTEST_SHARE) if plain.any() else 0
    return scaling._replace(unknown_weight=(1 + math.log((n_rows + 1) / 2)) ** idf_power, least_weight=float(least))


@hot_entry
def scaled_rows(X: Csr, rows: I64, scaling: Scaling) -> Csr:
    """The given rows weighted, centred and brought to unit length. One with no known feature comes out empty."""
    size = 0
    for row in rows:
        size += max(row_length(X, row), len(scaling.centre))
    out = empty_csr(len(rows), size + 1, X.n_columns)
    for position, row in enumerate(rows):
        _copy_weighted(X, row, scaling, out, position)
        if len(scaling.centre) and row_length(out, position):
            _subtract_centre(out, position, scaling.centre)
    return finished(out, len(rows))


@inline
def _copy_weighted(X: Csr, row: int, scaling: Scaling, out: Csr, position: int) -> None:
    weights, squares, plain_squares = scaling.weights, 1e-300, 0.0
    for k in entries(X, row):
        value, weight = np.float64(X.data[k]), weights[X.indices[k]]
        squares += (value * (weight if weight != 0 else scaling.unknown_weight)) ** 2
        plain_squares += value**2
    heaviness = min(squares / max(plain_squares * scaling.least_weight**2, 1e-300), 1.0)
    scale, end = heaviness**_LIGHTNESS_POWER / np.sqrt(squares), unsigned(out.indptr[position])
    for k in entries(X, row):
        out.indices[end], out.data[end] = X.indices[k], np.float64(X.data[k]) * weights[X.indices[k]] * scale
        end += unsigned(weights[X.indices[k]] != 0)
    out.indptr[position + 1] = end


@inline
def _subtract_centre(out: Csr, position: int, centre: F32) -> None:
    """Write the last row out in full, from its end backwards so that no entry is overwritten before it is read."""
    start, source = out.indptr[position], out.indptr[position + 1] - 1
    squares = 1e-300
    for column in range(len(centre) - 1, -1, -1):
        present = source >= start and out.indices[source] == column
        value = (out.data[source] if present else np.float32(0)) - centre[column]
        out.indices[start + column], out.data[start + column] = column, value
        source -= present
        squares += np.float64(value) ** 2
    out.indptr[position + 1] = start + len(centre)
    scale = 1 / np.sqrt(squares)
    for k in span(start, start + len(centre)):
        out.data[k] *= scale


@hot_entry
def rows_by_length(X: Csr) -> I64:
    """Row numbers, shortest row first. Visiting rows of equal length in a run lets the CPU predict where each ends."""
    n_rows, slots = len(X.indptr) - 1, np.zeros(_LONG_ROW + 3, np.int64)
    for row in range(n_rows):
        slots[_length_class(X, row) + 1] += 1
    for length in range(_LONG_ROW + 1):
        slots[length + 1] += slots[length]
    rows = np.empty(n_rows, np.int64)
    for row in range(n_rows):
        length = _length_class(X, row)
        rows[slots[length]] = row
        slots[length] += 1
    return rows


@inline
def _length_class(X: Csr, row: int) -> int:
    """Long rows share a class, but full ones come last, where `dot_rows` looks."""
    return min(row_length(X, row), _LONG_ROW + (row_length(X, row) == X.n_columns))
