"""A sparse linear scorer for each label. It proposes nothing, and scores what other sources propose."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from ...features.rows import Rows
from ...kernels.intrinsics import fast_log, span
from ...kernels.jit import F32, F32Table, OutF32Table, frozen, hot_entry, hot_loop
from ...sparse import Compact, Csr, GrowingCompact, entries, row_length
from ...sparse.dots import stored_vectors
from ...sparse.pieces import Piece, estimated_offsets, gather_columns, piece_of
from ...storage.schema import Stored
from ...workers.blocks import Block, even_blocks
from ..label_rows import LabelRows
from ..plan import SourceSpec
from ..training_rows import Training
from .base import Evidence, Proposal, Reasons, Shape, Source, Trainer, add_parts
from .forest import ForestTrainer
from .products import by_feature, shortlist_products, table_products
from .shortlist import Scratch, fill_with_best
from .solver import LabelBlock, fit_scorers

SIGNALS = "score", "best_score", "log_length"  # The last two are the row's.
_SCORE, _BEST_SCORE, _LOG_LENGTH = range(3)


@dataclass(frozen=True, eq=False)
class LinearSource(Source):
    """Its setting "candidates" names the forest whose wrong proposals are each label's negative rows."""

    views: tuple[str, ...]
    scorers: Compact
    signals = SIGNALS

    @classmethod
    def trainer(cls, spec: SourceSpec, training: Training, earlier: Mapping[str, Trainer]) -> Trainer:
        forest = earlier[spec.settings["candidates"]]
        assert isinstance(forest, ForestTrainer)
        return _LinearTrainer(spec.views, training, forest.candidates())

    def measure(
        self, rows: Rows, proposal: Proposal | None, evidence: Evidence, out: OutF32Table, scratch: Scratch
    ) -> None:
        X = rows.joined(self.views)
        write_linear_signals(
            X, evidence.labels, linear_scores(X, evidence.labels, self.scorers, self.table, scratch), out
        )

    @cached_property
    def table(self) -> F32Table:
        return by_feature(self.scorers)

    def explain(self, name: str, row: Rows, label: int, signals: Mapping[str, float], reasons: Reasons) -> None:
        super().explain(name, row, label, signals, reasons)
        add_parts(reasons, row, self.views, self.scorers.expanded(label, label + 1))

    def stored(self) -> Stored:
        return Stored.of(views=list(self.views), scorers=self.scorers)

    @classmethod
    def restore(cls, stored: Stored, shape: Shape) -> Self:
        views = stored.strings("views")
        return cls(views, stored.compact("scorers", shape.n_labels, shape.width(views)))


class _LinearTrainer(Trainer):
    """Each scorer scores the held-out rows part-way through its training, so it is trained when they are measured."""

    signals = SIGNALS
    scorers: Compact

    def __init__(self, views: tuple[str, ...], training: Training, candidates: list[Piece]) -> None:
        self.views, self.training, self.candidates = views, training, candidates

    def measure(
        self, rows: Rows, proposal: Proposal | None, evidence: Evidence, out: OutF32Table, scratch: Scratch
    ) -> None:
        training, label_rows, held = self.training, self.training.label_rows, evidence.labels
        candidates = [*self.candidates, piece_of(held.pattern(), training.n_fitting, training.n_rows)]
        del self.candidates
        blocks = even_blocks(estimated_offsets(candidates, label_rows.n_labels) + 2 * label_rows.work)
        X, workspace = training.matrix(self.views), training.workspace(self.views)
        c_label, seed = training.params.c_label, training.params.random_state
        shared = X, training.n_fitting, label_rows, candidates, training.weights, c_label, seed
        scorers, by_label = GrowingCompact(training.workers.spool), []

        def take(fitted: tuple[Compact, F32]) -> None:
            scorers.append(fitted[0])
            by_label.append(fitted[1].copy())  # A view would keep the whole result.

        training.workers.feed(take, "Training scorers", _fit_block, shared, blocks, workspace)
        del candidates, shared
        self.scorers, scores = scorers.finished(), np.empty(len(held.indices), np.float32)
        scores[held.positions_by_column()] = np.concatenate(by_label)
        # A new row's length counts only the features that training has seen.
        is_known, own = X.slice(0, training.n_fitting).column_counts() > 0, rows.joined(self.views)
        write_linear_signals(own.where(is_known[own.indices]), held, frozen(scores), out)

    def finish(self) -> LinearSource:
        return LinearSource(self.views, self.scorers)


def _fit_block(
    X: Csr,
    n_fitting: int,
    label_rows: LabelRows,
    candidates: list[Piece],
    weights: F32,
    c_label: float,
    seed: int,
    labels: Block,
) -> tuple[Compact, F32]:
    costs = frozen(np.float32(c_label) * weights[slice(*labels)])
    block = LabelBlock(labels[0], label_rows.of(labels), gather_columns(candidates, *labels), costs, c_label)
    scorers, scores = fit_scorers(X, n_fitting, block, seed)
    return stored_vectors(scorers.with_sorted_ids()), scores


@hot_entry
def linear_scores(X: Csr, labels: Csr, scorers: Compact, table: F32Table, scratch: Scratch) -> F32:
    return table_products(X, labels, table) if len(table) else shortlist_products(X, labels, scorers, scratch)


@hot_loop
def write_linear_signals(X: Csr, labels: Csr, scores: F32, out: OutF32Table) -> None:
    for k in span(0, len(scores)):
        out[_SCORE, k] = scores[k]
    for row in range(len(labels.indptr) - 1):
        fill_with_best(out[_BEST_SCORE], out[_SCORE], entries(labels, row))
        log_length = fast_log(np.float32(row_length(X, row) + 1))
        for k in entries(labels, row):
            out[_LOG_LENGTH, k] = log_length
