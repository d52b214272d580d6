"""Answers that need more labels than the first shortlist gives: for a large k, or after filters.

A longer shortlist is then made, and its new labels form a tier that is ranked behind all earlier ones. So an answer is
always the start of the answer for a larger k, and no label's probability depends on k.
"""

from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..kernels.jit import F32, I64, frozen
from ..sparse import Csr
from .methods.base import Scored
from .rarity import NO_TAIL
from .sources.shortlist import Scratch, union, values_at
from .top_k import Ranking

GROWTH = 4  # Each shortlist is this many times as long as the one before.


class Listed(NamedTuple):
    """What the tiers so far hold, by row."""

    labels: Csr  # All values are 1.
    least_score: F32
    least_probability: F32

    @classmethod
    def of(cls, tier: Scored) -> Self:
        labels = tier.labels.with_data(np.ones(len(tier.labels.indices)))
        return cls(labels, _by_row(np.minimum, labels, _keys(tier)), _by_row(np.minimum, labels, tier.probabilities))

    def take(self, rows: NDArray[np.int64]) -> Listed:
        return Listed(self.labels.take(rows), self.least_score[rows], self.least_probability[rows])

    def followed_by(self, tier: Scored, scratch: Scratch) -> Listed:
        later = Listed.of(tier)
        return later._replace(labels=union(self.labels, later.labels, scratch))


def next_tier(longer: Scored, earlier: Listed, lowers_probabilities: bool, scratch: Scratch) -> Scored:
    """The new labels of a longer shortlist. Where they would outscore an earlier one, all are scaled down alike."""
    is_new = values_at(longer.labels, earlier.labels, scratch) == 0
    labels, probabilities = longer.labels.where(is_new), longer.probabilities[is_new]
    if lowers_probabilities:
        probabilities = _at_most(earlier.least_probability, labels, probabilities)
    return Scored(labels, _at_most(earlier.least_score, labels, _keys(longer)[is_new]), NO_TAIL, frozen(probabilities))


def append_tier(out: Ranking, rows: I64, best: Ranking) -> None:
    """Fill the rest of these rows' answers from the start of `best`, which has a row for each of them."""
    n_given, k = (out.labels[rows] >= 0).sum(axis=1), out.labels.shape[1]
    places, ranks = np.nonzero(np.arange(k) >= n_given[:, None])
    for target, source in zip(out, best, strict=True):
        target[rows[places], ranks] = source[places, ranks - n_given[places]]


def _keys(tier: Scored) -> F32:
    return tier.scores * tier.tail.factors(tier.labels.indices) if tier.tail.power else tier.scores


def _at_most(limits: F32, labels: Csr, values: F32) -> F32:
    rows, largest = labels.row_of_each_entry(), _by_row(np.maximum, labels, values)
    ratios = np.divide(limits, largest, out=np.ones_like(limits), where=largest > limits)
    return frozen(np.minimum(values * ratios[rows], limits[rows]))


def _by_row(extreme: np.ufunc, labels: Csr, values: F32) -> F32:
    """The least or greatest value in each row; 0 in an empty one."""
    found, filled = np.zeros(labels.n_rows, np.float32), np.diff(labels.indptr) > 0
    found[filled] = extreme.reduceat(values, labels.indptr[:-1][filled])
    return found
