"""Ranking metrics, plain and propensity-scored. docs/metrics.md defines them."""

from collections.abc import Iterable
from numbers import Integral
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .data.names import Names
from .errors import InputError
from .jit import F64, I32, I64, entry
from .params import DEFAULT_A, DEFAULT_B
from .propensity import inverse_propensity_from_counts
from .sparse import Csr, as_csr

_READ_LIKE = "read the test rows with like=train"


class Weights(np.ndarray[Any, np.dtype[np.float64]]):
    """A read-only array of the training labels' 1/p that also knows the weight of a label unseen in training.

    Arrays computed from it know no such weight, so `evaluate` can never use a stale one.
    """

    unseen: float | None = None
    label_names: Names | None = None

    @classmethod
    def of(cls, values: ArrayLike, unseen: float | None, label_names: Names | None = None) -> Self:
        weights = np.array(values, np.float64).view(cls)
        weights.unseen, weights.label_names = unseen, label_names
        weights.flags.writeable = False
        return weights

    @classmethod
    def from_counts(cls, counts: ArrayLike, n_rows: int, a: float, b: float, label_names: Names | None = None) -> Self:
        unseen = float(inverse_propensity_from_counts(0, n_rows, a, b))
        return cls.of(inverse_propensity_from_counts(counts, n_rows, a, b), unseen, label_names)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return np.asarray(array)[()]

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights.of, (np.asarray(self), self.unseen, self.label_names)


def inverse_propensity(Y: Any, a: float = DEFAULT_A, b: float = DEFAULT_B) -> Weights:
    """Each label's 1/p, from its count in the training labels `Y`."""
    truth = as_csr(Y, "Y")
    counts = np.bincount(truth.indices, minlength=truth.n_columns)
    return Weights.from_counts(counts, truth.n_rows, a, b, getattr(Y, "label_names", None))


def evaluate(
    Y: Any, labels: ArrayLike, weights: ArrayLike | None = None, ks: Iterable[int] | None = None
) -> dict[str, float]:
    """Score the rankings `labels` (label ids, best first, padded with -1) against the true labels `Y`.

    The propensity-scored metrics need `weights`, each label's 1/p. The cut-offs `ks` default to the
    rankings' length and those of 1, 3 and 5 below it. Keys are "P@1", "PSnDCG@5" and so on.
    """
    truth = as_csr(Y, "Y")
    label_weights = np.ones(truth.n_columns) if weights is None else _checked_weights(weights, Y, truth.n_columns)
    ranked = _checked_rankings(labels, truth)
    cutoffs = _checked_cutoffs(ks, ranked.shape[1])
    depth = cutoffs[-1]
    ranked = np.pad(ranked[:, :depth], [(0, 0), (0, max(depth - ranked.shape[1], 0))], constant_values=-1)
    gains, best, first_hit = _match(truth, ranked.ravel(), depth, label_weights)
    gains, best = gains.reshape(-1, depth), best.reshape(-1, depth)
    n_true = np.diff(truth.indptr)
    occurs = np.zeros(truth.n_columns, bool)
    occurs[truth.indices] = True

    hits = (gains > 0).astype(np.float64)
    scores: dict[str, dict[int, float]] = {}
    for k in cutoffs:
        at_k = _plain_metrics(hits[:, :k], n_true)
        at_k["coverage"] = _ratio(np.count_nonzero(first_hit < k), np.count_nonzero(occurs))
        if weights is not None:
            at_k |= _propensity_metrics(gains[:, :k], best[:, :k], n_true)
        for name, value in at_k.items():
            scores.setdefault(name, {})[k] = float(value)
    return {f"{name}@{k}": value for name, values in scores.items() for k, value in values.items()}


def _plain_metrics(hits: F64, n_true: I64) -> dict[str, float]:
    n_rows, k = hits.shape
    row_hits = hits @ np.ones(k)
    return {
        "P": row_hits.mean() / k,
        "nDCG": np.mean(hits @ _discounts(k) / _ideal_dcg(n_true, k)),
        "recall": row_hits @ (1 / np.maximum(n_true, 1)) / n_rows,
    }


def _propensity_metrics(gains: F64, best: F64, n_true: I64) -> dict[str, float]:
    k = gains.shape[1]
    flat, discounts, ideal = np.ones(k), _discounts(k), _ideal_dcg(n_true, k)
    total, dcg, best_dcg = gains @ flat, gains @ discounts, best @ discounts
    return {
        "PSP": _ratio(total.sum(), np.sum(best @ flat)),
        "PSnDCG": _ratio(dcg.sum(), best_dcg.sum()),
        "PSnDCG_per_row": _ratio(np.sum(dcg / ideal), np.sum(best_dcg / ideal)),
        "PSP_raw": total.mean() / k,
        "PSnDCG_raw": dcg.mean() / discounts.sum(),
    }


def _discounts(k: int) -> F64:
    return np.asarray(1 / np.log2(np.arange(2, k + 2)))


def _ideal_dcg(n_true: I64, k: int) -> F64:
    """Each row's best plain DCG@k; 1 for a row with no labels, whose gains are 0 anyway."""
    return np.cumsum(_discounts(k))[np.clip(n_true, 1, k) - 1]


def _ratio(part: Any, whole: Any) -> float:
    return float(part / whole) if whole else 0.0


@entry
def _match(truth: Csr, ranked: I32, depth: int, weights: F64) -> tuple[F64, F64, I32]:
    """By row and rank, the weight gained and the best possible; and by label, the best rank at which it was a hit."""
    gains, best = np.zeros(len(ranked)), np.zeros(len(ranked))
    first_hit = np.empty(len(weights), np.int32)
    first_hit.fill(depth)
    for row in range(len(truth.indptr) - 1):
        start = row * depth
        for position in range(truth.indptr[row], truth.indptr[row + 1]):
            label = truth.indices[position]
            weight = weights[label]
            for rank in range(depth):
                if ranked[start + rank] == label:
                    gains[start + rank] = weight
                    first_hit[label] = min(first_hit[label], rank)
                    break  # A repeated prediction counts once.
            for slot in range(start, start + depth):
                best[slot], weight = max(best[slot], weight), min(best[slot], weight)
    return gains, best, first_hit


def _checked_weights(weights: ArrayLike, Y: Any, n_labels: int) -> F64:
    """One positive weight for each column of Y."""
    values = np.array(weights, np.float64)
    if values.ndim != 1 or not (np.isfinite(values) & (values > 0)).all():
        raise InputError("weights must be one positive, finite number for each label")
    names, known = getattr(Y, "label_names", None), getattr(weights, "label_names", None)
    if names is not None and known is not None and not names.starts_with(known):
        raise InputError(f"Y and the weights give labels different ids; {_READ_LIKE}")
    unseen = getattr(weights, "unseen", None)
    if len(values) < n_labels and unseen is not None:
        values = np.pad(values, (0, n_labels - len(values)), constant_values=unseen)
    if len(values) != n_labels:
        raise InputError(f"Y has {n_labels} labels, but there are {len(values)} weights")
    return values


def _checked_rankings(labels: ArrayLike, truth: Csr) -> NDArray[np.int32]:
    ranked = np.asarray(labels)
    if ranked.ndim != 2 or ranked.dtype.kind not in "iu" or not ranked.size:
        raise InputError(f"labels must be a (rows, k) array of label ids, not {ranked.dtype} of shape {ranked.shape}")
    if len(ranked) != truth.n_rows:
        raise InputError(f"Y has {truth.n_rows} rows and labels has {len(ranked)}")
    if ranked.min() < -1 or ranked.max() >= truth.n_columns:
        raise InputError(f"labels must be -1 or ids below Y's {truth.n_columns} columns; {_READ_LIKE}")
    return ranked.astype(np.int32, order="C", copy=False)


def _checked_cutoffs(ks: Iterable[int] | None, length: int) -> list[int]:
    cutoffs = [min(k, length) for k in (1, 3, 5, length)] if ks is None else list(ks)
    if not cutoffs or not all(isinstance(k, Integral) and k >= 1 for k in cutoffs):
        raise InputError(f"ks must be whole numbers from 1 up, not {cutoffs}")
    return sorted(set(map(int, cutoffs)))
