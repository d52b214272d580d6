"""FastXML, PfastXML and PfastreXML as published (Prabhu and Varma, KDD 2014; Jain, Prabhu and Varma, KDD 2016)."""

from typing import NamedTuple, Self

import numpy as np

from ..dots import padded
from ..forest import Forest, check_forest, fill_leaves, grow, join_forests
from ..forest.trees import find_leaves
from ..jit import F32, frozen
from ..params import Params
from ..sparse import Csr, check_csr, stack_rows
from ..tail.centroids import squared_lengths
from ..tail.shortlist import Scratch, make_shortlists, shortlist_products
from ..tally import pruned_means
from ..workers import Workers
from ..errors import InputError
from .base import Scored, TrainingRows, even_blocks

_LABELS_PER_LEAF = 200
_FEATURES_PER_CENTROID = 512


class Published(NamedTuple):
    forest: Forest
    centroids: Csr  # no rows unless the method re-ranks
    squared_lengths: F32

    @staticmethod
    def idf_power() -> float:
        return 0

    @staticmethod
    def n_held_out(n_rows: int) -> int:
        return 0

    @classmethod
    def train(cls, rows: TrainingRows, params: Params, workers: Workers) -> Self:
        X, Y, _, weights = rows
        gains = _label_gains(Y, weights, params.method).transposed()
        shared = X.transposed(), gains, Y, np.sqrt(weights), params
        forest = join_forests(workers.map("Growing trees", _grow_tree, shared, range(params.n_trees)))
        centroids = X.slice(0, 0)
        if params.method == "pfastrexml":
            centroids = stack_rows(workers.map("Averaging labels", _centroids, (gains, X), even_blocks(gains.indptr)))
        return cls(forest, centroids, squared_lengths(centroids))

    def check(self, params: Params, n_features: int, n_labels: int) -> None:
        check_forest(self.forest, n_features, n_labels)
        check_csr(self.centroids, "centroids", (n_labels if params.method == "pfastrexml" else 0, n_features))
        if len(self.squared_lengths) != self.centroids.n_rows:
            raise InputError("the centroids' lengths are incomplete")

    def score(self, X: Csr, size: int, factors: F32, params: Params, scratch: Scratch) -> Scored:
        reached = find_leaves(self.forest.trees, X, scratch.by_feature)
        leaves = self.forest.leaves
        labels = make_shortlists(X, reached, leaves, leaves, 0, factors, size, scratch).labels
        if params.method != "pfastrexml":
            return Scored(labels, labels.data, factors, labels.data)
        distances = 1 + self.squared_lengths[labels.indices] - 2 * shortlist_products(X, labels, self.centroids, scratch)
        logits = np.float32(params.gamma / 2) * distances
        log_tail = -np.maximum(logits, 0) - np.log1p(np.exp(-np.abs(logits)))
        log_forest = np.log(labels.data * factors[labels.indices])
        scores = np.exp(params.alpha * log_forest + (1 - params.alpha) * log_tail)
        return Scored(labels, frozen(scores), factors[:0], labels.data)


def _label_gains(Y: Csr, weights: F32, method: str) -> Csr:
    if method != "fastxml":
        return Y.with_data(weights[Y.indices])
    lengths = np.diff(Y.indptr)
    ideal_dcg = np.cumsum(1 / np.log2(np.arange(lengths.max()) + 2))
    return Y.with_data(np.repeat(1 / ideal_dcg[lengths - 1], lengths))


def _grow_tree(features: Csr, gains: Csr, Y: Csr, priority: F32, params: Params, number: int) -> Forest:
    tree, leaf_of_row = grow(features, gains, params, number)
    return Forest(tree, fill_leaves(tree, leaf_of_row, Y, priority, _LABELS_PER_LEAF))


def _centroids(label_rows: Csr, X: Csr, labels: tuple[int, int]) -> Csr:
    return padded(pruned_means(label_rows.slice(*labels), X, _FEATURES_PER_CENTROID).with_sorted_ids())
