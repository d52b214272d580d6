"""A trained model at the level of numbers: rows of features in, label ids out."""

from collections.abc import Mapping
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from .best import Filters, Ranking, write_best
from .errors import InputError
from .flat import flatten, unflatten
from .jit import F32, I64, frozen
from .methods.plus import Plus
from .methods.published import Published
from .params import Params, checked_number
from .propensity import inverse_propensity_from_counts
from .scaling import Scaling, rows_by_length, scaled_rows
from .sparse import Csr, as_csr
from .tail.shortlist import Scratch, new_scratch
from .workers.threads import ThreadWorkers

MAX_K = 100_000
# A block is large enough to share the cost of reading each vector, and small enough to stay in the CPU's cache.
K = dict(pairs=2**19, entries=2**19)
_LEAST_ROWS_PER_THREAD = 128
_NO_FILTERS = frozen(Filters(Csr(np.zeros(1, np.int64), np.empty(0, np.uint32), np.empty(0, np.float32), 0), np.empty(0, np.uint8), 0.0))


def parts_type(params: Params) -> type[Plus] | type[Published]:
    return Plus if params.method == "pfastrexml+" else Published


class _Counts(NamedTuple):
    labels: I64
    rows: int


class Ranker:
    """Safe to share between threads. `label_counts` and `n_rows` describe the rows it was trained on."""

    def __init__(self, params: Params, scaling: Scaling, parts: Plus | Published, label_counts: I64, n_rows: int) -> None:
        self.params, self.scaling, self.parts = params, scaling, parts
        self.label_counts, self.n_rows = label_counts, n_rows
        self.n_features, self.n_labels = len(scaling.weights), len(label_counts)
        self._factors: dict[float, F32] = {}
        self._idle_scratch: list[Scratch] = []

    def top_k(self, X: Csr, k: int, tail_weight: float | None = None, n_jobs: int = 1) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        return self.rank(X, k, tail_weight, n_jobs)[:2]

    def rank(
        self,
        X: Csr,
        k: int,
        tail_weight: float | None = None,
        n_jobs: int = 1,
        *,
        exclude: Csr | None = None,
        denied: NDArray[np.bool_] | None = None,
        min_probability: float = 0.0,
    ) -> Ranking:
        """Each row's best k labels, among those that the filters allow. `exclude` lists labels for each row."""
        n_rows = X.n_rows
        if X.n_columns != self.n_features:
            raise InputError(f"X has {X.n_columns:,} features, but the model was trained on {self.n_features:,}")
        if not isinstance(k, (int, Integral)) or isinstance(k, bool) or not 1 <= k <= MAX_K:
            raise InputError(f"k must be a whole number from 1 to {MAX_K:,}, not {k!r}")
        factors = self.tail_factors(tail_weight)
        filters = self._filters(n_rows, exclude, denied, min_probability)
        out = Ranking(np.empty((n_rows, k), np.int32), np.empty((n_rows, k), np.float32), np.empty((n_rows, k), np.float32))
        rows = rows_by_length(X)
        size = max(int(k), self.params.shortlist_size)
        while len(rows):
            rows = self._rank_rows(X, rows, size, factors, filters, out, n_jobs)
            size *= 4  # for rows whose shortlists the filters emptied
        return out

    def tail_factors(self, tail_weight: float | None = None) -> F32:
        """(1/p)^t for each label."""
        t = self.params.tail_weight if tail_weight is None else checked_number("tail_weight", tail_weight)
        if (factors := self._factors.get(t)) is None:
            weights = inverse_propensity_from_counts(self.label_counts, self.n_rows, self.params.propensity_a, self.params.propensity_b)
            factors = np.minimum(weights**t, 1e30).astype(np.float32)
            self._factors = dict(list(self._factors.items())[-3:]) | {t: factors}
        return factors

    def _filters(self, n_rows: int, exclude: Csr | None, denied: NDArray[np.bool_] | None, min_probability: float) -> Filters:
        if exclude is None and denied is None and min_probability == 0:
            return _NO_FILTERS
        if exclude is not None and (exclude.n_rows, exclude.n_columns) != (n_rows, self.n_labels):
            raise InputError(f"exclude must be {n_rows:,} by {self.n_labels:,}, not {exclude.n_rows:,} by {exclude.n_columns:,}")
        if denied is not None and (denied.shape != (self.n_labels,) or denied.dtype != bool):
            raise InputError(f"denied must hold True or False for each of {self.n_labels:,} labels")
        return Filters(
            _NO_FILTERS.excluded if exclude is None else exclude,
            _NO_FILTERS.denied if denied is None else frozen(np.ascontiguousarray(denied).view(np.uint8)),
            checked_number("min_probability", min_probability),
        )

    def _rank_rows(self, X: Csr, rows: I64, size: int, factors: F32, filters: Filters, out: Ranking, n_jobs: int) -> I64:
        if len(rows) == 1:
            return self._rank_block(X, size, factors, filters, out, rows)
        n_threads = max(min(n_jobs, len(rows) // _LEAST_ROWS_PER_THREAD), 1)
        load = max(len(rows) * min(size, self.n_labels) / K["pairs"], len(X.data) * len(rows) / X.n_rows / K["entries"])
        n_blocks = min(n_threads * (int(load / n_threads) + 1), len(rows))
        blocks = np.array_split(rows, n_blocks)
        return np.concatenate(ThreadWorkers(n_threads).map("Ranking", self._rank_block, (X, size, factors, filters, out), blocks))

    def _rank_block(self, X: Csr, size: int, factors: F32, filters: Filters, out: Ranking, rows: I64) -> I64:
        try:
            scratch = self._idle_scratch.pop()
        except IndexError:
            scratch = new_scratch(self.n_features, self.n_labels)
        scored = self.parts.score(scaled_rows(X, rows, self.scaling), size, factors, self.params, scratch)
        self._idle_scratch.append(scratch)
        return write_best(*scored, rows, filters, size, out)

    def arrays(self) -> dict[str, NDArray[Any]]:
        """Everything but the parameters, as flat arrays."""
        counts = _Counts(self.label_counts, self.n_rows)
        return flatten(self.scaling, "scaling") | flatten(counts, "counts") | flatten(self.parts, "parts")

    @classmethod
    def from_arrays(cls, params: Params, arrays: Mapping[str, NDArray[Any]]) -> Self:
        """The inverse of `arrays`. Kernels check no bounds, so anything that could lead one astray is refused."""
        scaling, counts = unflatten(Scaling, "scaling", arrays), unflatten(_Counts, "counts", arrays)
        parts = unflatten(parts_type(params), "parts", arrays)
        if len(scaling.centre) not in (0, len(scaling.weights)) or (counts.labels < 0).any():
            raise InputError("the scaling or the label counts are malformed")
        parts.check(params, len(scaling.weights), len(counts.labels))
        return cls(params, scaling, parts, counts.labels, counts.rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return self.from_arrays, (self.params, self.arrays())
