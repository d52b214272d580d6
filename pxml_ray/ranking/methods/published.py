"""FastXML, PfastXML and PfastreXML as published (Prabhu and Varma, KDD 2014; Jain, Prabhu and Varma, KDD 2016)."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...features.rows import Rows
from ...kernels.jit import F32, I64, frozen
from ...params import Params
from ...sparse import NO_VALUES, Compact, Csr, GrowingCompact
from ...sparse.dots import stored_vectors
from ...sparse.tally import pruned_means
from ...storage.schema import Stored
from ...workers.blocks import Block, even_blocks
from ..forest import Forest, fill_leaves
from ..forest.subtrees import grow_trees
from ..forest.trees import find_leaves
from ..label_rows import LabelRows
from ..rarity import NO_TAIL, Tail
from ..sizing import Made, Size
from ..sources.base import Reasons, Shape, add_parts
from ..sources.centroids import squared_lengths
from ..sources.products import shortlist_products
from ..sources.shortlist import Index, Scratch, make_shortlists
from ..training_rows import Training
from .base import Method, Scored, Shortlist

_LABELS_PER_LEAF = 200
_FEATURES_PER_CENTROID = 4096
_STEEPEST_TAIL = 30  # Beyond this (1 − α) γ, scores would underflow and tie, so a root of them is given.


@dataclass(frozen=True, eq=False)
class Published(Method):
    views: tuple[str, ...]
    forest: Forest
    centroids: Compact  # No rows unless the method re-ranks.
    squared_lengths: F32
    idf_power = 0.0
    is_calibrated = False
    shortlists_by_tail = True

    @staticmethod
    def n_held_out(n_rows: int, params: Params) -> int:
        return 0

    @staticmethod
    def made_bytes(size: Size, label_counts: I64, params: Params) -> Made:
        centroids = size.vector_bytes(size.centroid_entries(label_counts, _FEATURES_PER_CENTROID)) * _reranks(params)
        separators, leaves = size.separator_bytes(params), size.leaf_bytes(params, _LABELS_PER_LEAF)
        return Made(separators + size.member_bytes(params), leaves + centroids + max(separators, leaves, centroids))

    @classmethod
    def train(cls, training: Training) -> Self:
        views = training.data.plan.sources[0].views
        forest, X = _grow_forest(views, training), training.matrix(views)
        centroids, lengths = GrowingCompact(training.workers.spool), []

        def take(part: tuple[Compact, F32]) -> None:
            centroids.append(part[0])
            lengths.append(part[1].copy())  # A view would keep the whole part.

        if _reranks(training.params):
            shared, blocks = (training.label_rows, X), even_blocks(training.label_rows.work * 4)
            training.workers.feed(take, "Finding centroids", _centroids, shared, blocks, training.workspace(views))
        else:
            take(_centroids(training.label_rows, X, (0, 0)))
        return cls(views, forest, centroids.finished(), frozen(np.concatenate(lengths)))

    def regrown(self, training: Training) -> Self:
        return replace(self, forest=_grow_forest(self.views, training))

    def shortlist(self, rows: Rows, size: int, tail: Tail, scratch: Scratch) -> Shortlist:
        X, leaves = rows.joined(self.views), self.forest.leaves
        no_index = Index(leaves, depth=0)  # At depth 0 its lists are never read.
        reached = find_leaves(self.forest.trees, X, scratch.probe)
        labels = make_shortlists(X, reached, leaves, no_index, tail, size, scratch).labels
        frequencies = frozen(np.minimum(labels.data, 1))  # A sum of shares can round to just over 1.
        if not self.centroids.n_rows:
            return Shortlist(labels, frequencies)
        products = shortlist_products(X, labels, self.centroids, scratch)
        return Shortlist(labels, frequencies, np.maximum(1 + self.squared_lengths[labels.indices] - 2 * products, 0))

    def score(self, shortlist: Shortlist, tail: Tail, params: Params) -> Scored:
        labels, frequencies, distances = shortlist
        if not _reranks(params):
            return Scored(labels, frequencies, tail, frequencies)
        log_forest = np.log(frequencies * tail.factors(labels.indices))
        log_score = params.alpha * log_forest + (1 - params.alpha) * _log_tail_classifier(distances, params)
        root = max((1 - params.alpha) * params.gamma / _STEEPEST_TAIL, 1)
        return Scored(labels, np.exp(log_score / root), NO_TAIL, frequencies)

    def explain(self, row: Rows, label: int, size: int, tail: Tail, params: Params, scratch: Scratch) -> Reasons:
        (labels, frequencies, distances), reasons = self.shortlist(row, size, tail, scratch), Reasons()
        for at in np.flatnonzero(labels.indices == label):
            reasons.stages["forest"] = float(frequencies[at])
            if _reranks(params):
                reasons.stages["tail"] = float(np.exp(_log_tail_classifier(distances[at], params)))
        if _reranks(params):
            add_parts(reasons, row, self.views, self.centroids.expanded(label, label + 1))
        return reasons

    def stored(self) -> Stored:
        centroids = Stored.of(centroids=self.centroids, squared_lengths=self.squared_lengths)
        return Stored.of(views=list(self.views)) | self.forest.stored() | centroids

    @classmethod
    def restore(cls, stored: Stored, params: Params, shape: Shape) -> Self:
        width = shape.width(views := stored.strings("views"))
        centroids = stored.compact("centroids", shape.n_labels if _reranks(params) else 0, width)
        lengths = stored.array("squared_lengths", "float32", centroids.n_rows)
        return cls(views, Forest.restore(stored, width, shape.n_labels), centroids, lengths)


def _reranks(params: Params) -> bool:
    return params.method == "pfastrexml"


def _log_tail_classifier(distances: F32, params: Params) -> F32:
    """log P_tail."""
    logits = params.gamma / 2 * distances
    return np.asarray(-logits - np.log1p(np.exp(-logits)), np.float32)


def _grow_forest(views: tuple[str, ...], training: Training) -> Forest:
    Y, weights, workers = training.Y, training.weights, training.workers
    plain = training.params.method == "fastxml"
    gains = Y.with_data(_shares_of_ideal_dcg(Y) if plain else weights[Y.indices])
    trees, members = grow_trees(training.matrix(views), gains, training.params, workers)
    return Forest(trees, fill_leaves(members, Y, _LABELS_PER_LEAF, NO_VALUES if plain else np.sqrt(weights), workers))


def _shares_of_ideal_dcg(Y: Csr) -> F32:
    lengths = np.diff(Y.indptr)
    ideal_dcg = np.cumsum(1 / np.log2(np.arange(lengths.max()) + 2))
    return np.repeat((1 / ideal_dcg[lengths - 1]).astype(np.float32), lengths)


def _centroids(label_rows: LabelRows, X: Csr, labels: Block) -> tuple[Compact, F32]:
    """Some labels' centroids, and their squared lengths."""
    centroids = stored_vectors(pruned_means(label_rows.of(labels), X, _FEATURES_PER_CENTROID).with_sorted_ids())
    return centroids, squared_lengths(centroids.expanded())
