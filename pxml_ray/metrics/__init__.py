"""Ranking metrics, plain and propensity-scored. docs/reference/metrics.md defines them."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..data.labels import names_of_columns
from ..data.names import Names
from ..errors import InputError
from ..params import DEFAULT_A, DEFAULT_B
from ..sparse import Csr, as_csr
from .matching import match
from .propensities import inverse_propensity_from_counts

F64 = NDArray[np.float64]
I64 = NDArray[np.int64]

_PLAIN = "P", "nDCG", "recall", "hit_rate", "F1"
_BY_LABEL = "macro_F1", "coverage"
_PROPENSITY_SCORED = "PSP", "PSnDCG", "PSnDCG_per_row", "PSP_raw", "PSnDCG_raw"
NAMES = (*_PLAIN, *_BY_LABEL, *_PROPENSITY_SCORED)
DEFAULT_OBJECTIVE = "PSnDCG@5"

_READ_LIKE = "read the test rows with like=train"


class Terms(NamedTuple):
    """Every metric is a ratio of two sums: over the rows, or for coverage and macro-F1 over the labels."""

    parts: F64
    wholes: F64

    @property
    def value(self) -> float:
        whole = self.wholes.sum()
        return float(self.parts.sum() / whole) if whole else 0.0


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

    def by_name(self, names: Names) -> Weights:
        """The weights of these labels. One that is not among this array's weighs as an unseen label does."""
        assert self.label_names is not None
        return Weights.of(np.append(self, self.unseen or np.nan)[self.label_names.ids_of(names)], self.unseen, names)

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False, /) -> Any:
        return np.asarray(array)[()]

    def __reduce__(self) -> tuple[Any, ...]:
        return Weights.of, (np.asarray(self), self.unseen, self.label_names)


def inverse_propensity(Y: Any, a: float = DEFAULT_A, b: float = DEFAULT_B) -> Weights:
    """Each label's 1/p, from its count in the training labels `Y`."""
    truth = as_csr(Y, "Y")
    counts = np.bincount(truth.indices, minlength=truth.n_columns)
    return Weights.from_counts(counts, truth.n_rows, a, b, names_of_columns(Y))


def evaluate(
    Y: Any, labels: ArrayLike, weights: ArrayLike | None = None, ks: Iterable[int] | None = None
) -> dict[str, float]:
    """Score the rankings `labels` (label ids, best first, padded with -1) against the true labels `Y`.

    The propensity-scored metrics need `weights`, each label's 1/p. The cut-offs `ks` default to the
    rankings' length and those of 1, 3 and 5 below it. Keys are "P@1", "PSnDCG@5" and so on.
    """
    matches = _Matches.of(Y, labels, weights, ks)
    families = [_plain_metrics, _label_metrics] + [_propensity_metrics] * (weights is not None)
    scores = {
        (name, k): each.value for family in families for k, found in family(matches) for name, each in found.items()
    }
    return {f"{name}@{k}": scores[name, k] for name in NAMES for k in matches.cutoffs if (name, k) in scores}


def terms(metric: str, Y: Any, labels: ArrayLike, weights: ArrayLike) -> Terms:
    """What each row adds to one of `evaluate`'s metrics."""
    matches, name = _Matches.of(Y, labels, weights, [cutoff(metric)]), metric.partition("@")[0]
    family = _plain_metrics if name in _PLAIN else _label_metrics if name in _BY_LABEL else _propensity_metrics
    _, found = next(family(matches))
    return found[name]


def cutoff(metric: str) -> int:
    """The k of a metric's name, such as "P@5"."""
    if not (parts := re.fullmatch(r"(\w+)@([1-9][0-9]{0,2})", metric)) or parts[1] not in NAMES:
        raise InputError(
            f"unknown metric {metric!r:.60}; write NAME@K, with K below 1000 and one of {', '.join(NAMES)}"
        )
    return int(parts[2])


class _Matches(NamedTuple):
    """Rankings beside the truth. The tables have a column for each rank up to the last cut-off."""

    truth: Csr
    ranked: NDArray[np.int32]
    gains: F64  # The weight of a correct label, else 0.
    best: F64  # The gains of the best possible ranking.
    cutoffs: list[int]

    @classmethod
    def of(cls, Y: Any, labels: ArrayLike, weights: ArrayLike | None, ks: Iterable[int] | None) -> Self:
        truth = as_csr(Y, "Y")
        label_weights = np.ones(truth.n_columns) if weights is None else _checked_weights(weights, Y, truth.n_columns)
        ranked = _checked_rankings(labels, truth)
        cutoffs = checked_cutoffs(ks, ranked.shape[1])
        depth = cutoffs[-1]
        ranked = np.pad(ranked[:, :depth], [(0, 0), (0, max(depth - ranked.shape[1], 0))], constant_values=-1)
        return cls(truth, ranked, *match(truth, ranked, label_weights), cutoffs)


_ByCutoff = Iterator[tuple[int, dict[str, Terms]]]


def _plain_metrics(matches: _Matches) -> _ByCutoff:
    n_true, all_hits = np.diff(matches.truth.indptr), (matches.gains > 0).astype(np.float64)
    for k in matches.cutoffs:
        hits = all_hits[:, :k]
        row_hits = hits @ np.ones(k)
        found = {
            "P": _mean(row_hits, k),
            "nDCG": _mean(hits @ _discounts(k) / _ideal_dcg(n_true, k)),
            "recall": _mean(row_hits / np.maximum(n_true, 1)),
            "hit_rate": _mean(np.minimum(row_hits, 1)),
            "F1": _mean(2 * row_hits / (k + n_true)),
        }
        yield k, found


def _label_metrics(matches: _Matches) -> _ByCutoff:
    """Means over the labels that occur in the truth, which are the same for every system."""
    n_true = matches.truth.column_counts()
    occurring = np.flatnonzero(n_true > 0)
    # Only those are counted, however many labels there are. The others and the padding share slot 0.
    slots = np.zeros(len(n_true) + 1, np.int32)
    slots[occurring] = np.arange(1, len(occurring) + 1)
    cells, n_true = 2 * slots[matches.ranked] + (matches.gains > 0), n_true[occurring]
    counts = np.zeros((len(occurring) + 1, 2), np.int64)
    for start, k in pairwise([0, *matches.cutoffs]):
        counts += np.bincount(cells[:, start:k].ravel(), minlength=counts.size).reshape(-1, 2)
        wrong, right = counts[1:].T
        yield k, {"macro_F1": _mean(2 * right / (wrong + right + n_true)), "coverage": _mean(1.0 * (right > 0))}


def _propensity_metrics(matches: _Matches) -> _ByCutoff:
    n_true = np.diff(matches.truth.indptr)
    for k in matches.cutoffs:
        gains, best = matches.gains[:, :k], matches.best[:, :k]
        flat, discounts, ideal = np.ones(k), _discounts(k), _ideal_dcg(n_true, k)
        total, dcg, best_dcg = gains @ flat, gains @ discounts, best @ discounts
        found = {
            "PSP": Terms(total, best @ flat),
            "PSnDCG": Terms(dcg, best_dcg),
            "PSnDCG_per_row": Terms(dcg / ideal, best_dcg / ideal),
            "PSP_raw": _mean(total, k),
            "PSnDCG_raw": _mean(dcg, discounts.sum()),
        }
        yield k, found


def _mean(values: F64, divisor: float = 1) -> Terms:
    return Terms(values, np.broadcast_to(np.float64(divisor), len(values)))


def _discounts(k: int) -> F64:
    return np.asarray(1 / np.log2(np.arange(2, k + 2)))


def _ideal_dcg(n_true: I64, k: int) -> F64:
    """Each row's best plain DCG@k; 1 for a row with no labels, whose gains are 0 anyway."""
    return np.cumsum(_discounts(k))[np.clip(n_true, 1, k) - 1]


def _checked_weights(weights: ArrayLike, Y: Any, n_labels: int) -> F64:
    """One positive weight for each column of Y."""
    values = np.asarray(weights, np.float64, order="C")
    if values.ndim != 1 or not 0 < values.min(initial=1) <= values.max(initial=1) < np.inf:
        raise InputError("weights must be one positive, finite number for each label")
    names, known = names_of_columns(Y), getattr(weights, "label_names", None)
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


def checked_cutoffs(ks: Iterable[int] | None, length: int) -> list[int]:
    cutoffs = [min(k, length) for k in (1, 3, 5, length)] if ks is None else list(ks)
    if not cutoffs or not all(isinstance(k, Integral) and k >= 1 for k in cutoffs):
        raise InputError(f"ks must be whole numbers from 1 up, not {cutoffs}")
    return sorted(set(map(int, cutoffs)))
