"""A small forest and an index of centroids, which propose the labels with the largest sum of their two scores."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from ...features.rows import Rows
from ...kernels.intrinsics import fast_log, span
from ...kernels.jit import F32, I32Table, OutF32Table, hot_loop
from ...sparse import Compact, Csr, entries
from ...sparse.pieces import Piece, piece_of
from ...storage.schema import Stored
from ...workers.blocks import Block, even_blocks
from ..data_sizes import Caps, tree_share
from ..forest import Forest, fill_leaves
from ..forest.members import leaves_of_rows
from ..forest.subtrees import grow_trees
from ..forest.trees import Trees, find_leaves
from ..plan import SourceSpec
from ..rarity import NO_TAIL
from ..training_rows import Training
from . import neighbours
from .base import Evidence, Proposal, Reasons, Shape, Source, Trainer
from .centroids import build_indexes
from .neighbours import Neighbours, write_votes
from .shortlist import Index, Scratch, fill_with_best, make_shortlists, new_scratch, values_at

SIGNALS = "logit", "match", "best_match"  # Of the frequency in the row's leaves; from the index; the row's highest.
_LOGIT, _MATCH, _BEST_MATCH = range(3)
_SMOOTHING = np.float32(0.003)


@dataclass(frozen=True, eq=False)
class ForestSource(Source):
    """With the setting "neighbours", it keeps the training rows, and those in a row's leaves also vote.

    The setting "share" is the part of the shortlist's size that it proposes, for a plan with several forests.
    """

    views: tuple[str, ...]
    forest: Forest
    index: Index
    neighbours: Neighbours | None = None
    share: float = 1.0

    @property
    def signals(self) -> tuple[str, ...]:
        return _signals(self.neighbours is not None)

    @classmethod
    def trainer(cls, spec: SourceSpec, training: Training, earlier: Mapping[str, Trainer]) -> Trainer:
        return ForestTrainer(
            spec.views, training, spec.settings.get("neighbours", False), spec.settings.get("share", 1.0)
        )

    def propose(self, rows: Rows, size: int, scratch: Scratch) -> Proposal:
        X, size = rows.joined(self.views), math.ceil(size * self.share)
        reached = find_leaves(self.forest.trees, X, scratch.probe)
        labels, matches = make_shortlists(X, reached, self.forest.leaves, self.index, NO_TAIL, size, scratch)
        return Proposal(labels, (matches, reached))

    def measure(
        self, rows: Rows, proposal: Proposal | None, evidence: Evidence, out: OutF32Table, scratch: Scratch
    ) -> None:
        _measure(rows.joined(self.views), proposal, evidence.labels, self.neighbours, out, scratch)

    def explain(self, name: str, row: Rows, label: int, signals: Mapping[str, float], reasons: Reasons) -> None:
        if signals:
            reasons.stages[name] = self.forest.frequency(row.joined(self.views), label)
            reasons.stages["index" if name == "forest" else f"{name}_index"] = signals["match"]

    def regrown(self, training: Training) -> Self:
        trees, members = _grow(self.views, training)
        voters = self.neighbours and Neighbours.of(members, training.matrix(self.views), training.Y)
        return replace(self, forest=Forest(trees, _fill(members, training)), neighbours=voters)

    def stored(self) -> Stored:
        index = Stored.of(index=self.index.lists, index_depth=self.index.depth)
        voters = self.neighbours and self.neighbours.stored()
        return Stored.of(views=list(self.views), neighbours=voters, share=self.share) | self.forest.stored() | index

    @classmethod
    def restore(cls, stored: Stored, shape: Shape) -> Self:
        width = shape.width(views := stored.strings("views"))
        index = Index(stored.compact("index", width, shape.n_labels), stored.whole("index_depth"))
        forest, voters = Forest.restore(stored, width, shape.n_labels), None
        if stored.has("neighbours"):
            voters = Neighbours.restore(stored.part("neighbours"), forest.trees.n_leaves, width, shape.n_labels)
        return cls(views, forest, index, voters, stored.number("share", 0.01, 1) if stored.has("share") else 1.0)


class ForestTrainer(Trainer):
    """The trees never see the held-out rows. The leaves and the index are cheap, so they are also made with them."""

    def __init__(self, views: tuple[str, ...], training: Training, has_neighbours: bool, share: float) -> None:
        self.views, self.training, self.X, workers = views, training, training.matrix(views), training.workers
        self.trees, members = _grow(views, training)
        self.members = workers.share(members)
        self.reached = workers.share(leaves_of_rows(members))
        indexes = build_indexes(views, training)
        self._final_index = indexes[-1]
        self.described: tuple[Compact, Index] | None = workers.share(
            (_fill(self.members, training.fitting), indexes[0])
        )
        self._candidates: list[Piece] | None = None
        self._has_neighbours, self._share = has_neighbours, share

    @property
    def signals(self) -> tuple[str, ...]:
        return _signals(self._has_neighbours)

    def candidates(self) -> list[Piece]:
        """For each label, the fitting rows that shortlist it. They only supply negatives, so the search is shallow."""
        if self._candidates is None:
            assert self.described is not None
            (leaves, index), training = self.described, self.training
            size = Caps.of(training.params).candidates_per_row
            shared = self.X, self.reached, leaves, index._replace(depth=index.depth // 2), size
            blocks = even_blocks(np.arange(training.n_fitting + 1) * size, least_work=leaves.n_columns // 2)
            workspace = training.workspace(self.views)
            self._candidates = training.workers.map("Shortlisting", _find_candidates, shared, blocks, workspace)
        return self._candidates

    def propose(self, rows: Rows, size: int, scratch: Scratch) -> Proposal:
        assert self.described is not None
        reached, size = self.reached[self.training.n_fitting :], math.ceil(size * self._share)
        found = make_shortlists(rows.joined(self.views), reached, *self.described, NO_TAIL, size, scratch)
        self._candidates = None
        if rows.n_rows:
            self.described = None  # The model has others, and the scorers need the memory now.
        return Proposal(found.labels, (found.matches, reached))

    def measure(
        self, rows: Rows, proposal: Proposal | None, evidence: Evidence, out: OutF32Table, scratch: Scratch
    ) -> None:
        voters = self._neighbours(self.training.n_fitting)
        _measure(rows.joined(self.views), proposal, evidence.labels, voters, out, scratch)

    def finish(self) -> ForestSource:
        leaves = self.described[0] if self.described else _fill(self.members, self.training)
        voters = self._neighbours(self.training.n_rows)
        return ForestSource(self.views, Forest(self.trees, leaves), self._final_index, voters, self._share)

    def _neighbours(self, n_seen: int) -> Neighbours | None:
        if not self._has_neighbours:
            return None
        return Neighbours.of(self.members.before_column(n_seen), self.X, self.training.Y)


def _signals(has_neighbours: bool) -> tuple[str, ...]:
    return SIGNALS + neighbours.SIGNALS * has_neighbours


def _grow(views: tuple[str, ...], training: Training) -> tuple[Trees, Csr]:
    X, Y = training.matrix(views), training.Y.slice(0, training.n_fitting)
    share = tree_share(training.n_fitting, X.n_columns)
    return grow_trees(X, Y.with_data(_worth(training)[Y.indices]), training.params, training.workers, share)


def _fill(members: Csr, training: Training) -> Compact:
    return fill_leaves(
        members, training.Y, Caps.of(training.params).labels_per_leaf, _worth(training), training.workers
    )


def _worth(training: Training) -> F32:
    """The index finds the rarest labels, so the trees need lean only half as far towards them."""
    return np.sqrt(training.weights)


def _find_candidates(X: Csr, reached: I32Table, leaves: Compact, index: Index, size: int, block: Block) -> Piece:
    scratch, rows = new_scratch(X.n_columns, leaves.n_columns), X.slice(*block)
    found = make_shortlists(rows, reached[slice(*block)], leaves, index, NO_TAIL, size, scratch)
    return piece_of(found.labels.pattern(), block[0], X.n_rows)


def _measure(
    X: Csr, proposal: Proposal | None, labels: Csr, voters: Neighbours | None, out: OutF32Table, scratch: Scratch
) -> None:
    """A label that only other sources proposed scored under all of these, and counts as 0."""
    assert proposal is not None
    own, (matches, reached) = proposal
    if own is not labels:
        matches = values_at(labels, own.with_data(matches), scratch)
        own = labels.with_data(values_at(labels, own, scratch))
    write_forest_signals(own, matches, out)
    if voters is not None:
        write_votes(X, reached, labels, voters, scratch, out[len(SIGNALS) :])


@hot_loop
def write_forest_signals(frequencies: Csr, matches: F32, out: OutF32Table) -> None:
    for k in span(0, len(matches)):
        frequency = frequencies.data[k]
        out[_LOGIT, k] = fast_log((frequency + _SMOOTHING) / (np.float32(1) + _SMOOTHING - frequency))
    for k in span(0, len(matches)):
        out[_MATCH, k] = matches[k]
    for row in range(len(frequencies.indptr) - 1):
        fill_with_best(out[_BEST_MATCH], out[_MATCH], entries(frequencies, row))
