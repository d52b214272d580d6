"""What a label's own rarity, and the other labels on the same shortlist, say about it."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...errors import InputError
from ...features.rows import Rows
from ...kernels.intrinsics import dense_dot, fast_exp, fast_log, sigmoid, signed, span, unsigned
from ...kernels.jit import F32, OutF32Table, ScratchF32, hot_loop, inline
from ...sparse import Compact, Csr, entries, row_length, stack_compact
from ...sparse.compact import id_at, prefetch_in_turn, value_at
from ...sparse.tally import ENOUGH_MEMBERS, pruned_means
from ...storage.schema import Stored
from ...workers.blocks import Block, even_blocks
from ..label_rows import LabelRows
from ..plan import SourceSpec
from ..sizing import Size
from ..training_rows import Training
from .base import Evidence, Proposal, Reasons, Shape, SimpleSource
from .shortlist import Scratch

SIGNALS = (
    "log_count",  # of the label's training rows
    "rarity",  # one over the root of that count
    "company",  # how likely the labels that usually come with this one are here
    "absence",  # the worst shortfall among them
    "log_support",  # how often this label comes with those that are likely here
    "log_rivals",  # how many other rare labels are likely here
)
_LOG_COUNT, _RARITY, _COMPANY, _ABSENCE, _LOG_SUPPORT, _LOG_RIVALS = range(len(SIGNALS))
_COMPANIONS_PER_LABEL = 8


@dataclass(frozen=True, eq=False)
class ContextSource(SimpleSource):
    """Its setting "scores" names an earlier source's signal, on the linear scorers' scale, that says what is likely."""

    scores: str
    log_counts: F32
    companions: Compact  # The labels most often on a label's rows, with their shares of those rows.
    signals = SIGNALS

    @classmethod
    def fit(cls, spec: SourceSpec, training: Training) -> Self:
        label_rows, workspace = training.label_rows, Size.of_labels(training.Y).block_workspace()
        blocks = even_blocks(label_rows.work * 2, least_work=label_rows.n_labels // 4)
        parts = training.workers.map("Pairing labels", _pair_block, (label_rows, training.Y), blocks, workspace)
        (log_counts, companions), spool = zip(*parts, strict=True), training.workers.spool
        return cls(spec.settings["scores"], spool.joined(log_counts), stack_compact(companions, spool))

    def measure(
        self, rows: Rows, proposal: Proposal | None, evidence: Evidence, out: OutF32Table, scratch: Scratch
    ) -> None:
        scores = evidence.table[evidence.places[self.scores]]
        write_context_signals(evidence.labels, scores, self.log_counts, self.companions, scratch, out)

    def explain(self, name: str, row: Rows, label: int, signals: Mapping[str, float], reasons: Reasons) -> None:
        """Its signals are no stage of their own."""

    def stored(self) -> Stored:
        return Stored.of(scores=self.scores, log_counts=self.log_counts, companions=self.companions)

    @classmethod
    def restore(cls, stored: Stored, shape: Shape) -> Self:
        if (scores := stored.setting("scores", str)) not in shape.earlier_signals:
            raise InputError(f"{stored.path}scores names no earlier signal")
        log_counts = stored.array("log_counts", "float32", shape.n_labels)
        return cls(scores, log_counts, stored.compact("companions", shape.n_labels, shape.n_labels))


def _pair_block(label_rows: LabelRows, Y: Csr, labels: Block) -> tuple[F32, Compact]:
    """Each label's log count and companions."""
    shares = pruned_means(rows := label_rows.of(labels), Y, _COMPANIONS_PER_LABEL + 1, most_members=ENOUGH_MEMBERS)
    companions = Compact.of(shares.where(shares.indices != labels[0] + shares.row_of_each_entry()))
    return np.log(np.diff(rows.indptr).astype(np.float32) + np.float32(0.5)), companions


@hot_loop
def write_context_signals(
    labels: Csr, scores: ScratchF32, log_counts: F32, companions: Compact, scratch: Scratch, out: OutF32Table
) -> None:
    """Each loop is kept apart so as to vectorise."""
    rough = scratch.tally.keys  # Each label's chance by its score alone.
    for row in range(len(labels.indptr) - 1):
        start, size = unsigned(labels.indptr[row]), row_length(labels, row)
        for k in entries(labels, row):
            out[_LOG_COUNT, k] = log_counts[labels.indices[k]]
        for i in span(0, size):
            rough[i] = sigmoid(np.float32(8) * scores[start + i] - np.float32(5))
        _weigh_rivals(rough, start, size, out)
        _weigh_companions(labels, row, rough, companions, scratch, out)


@inline
def _weigh_rivals(rough: F32, start: int, size: int, out: OutF32Table) -> None:
    for i in span(0, size):
        out[_RARITY, start + i] = fast_exp(np.float32(-0.5) * out[_LOG_COUNT, start + i])
    rivals = np.float32(0.02) + dense_dot(rough[:size], out[_RARITY][signed(start) :])
    for i in span(0, size):
        out[_LOG_RIVALS, start + i] = fast_log(rivals - out[_RARITY, start + i] * rough[i])


@inline
def _weigh_companions(
    labels: Csr, row: int, rough: F32, companions: Compact, scratch: Scratch, out: OutF32Table
) -> None:
    start, size = unsigned(labels.indptr[row]), row_length(labels, row)
    chances, support = scratch.by_label, scratch.uncleared
    for i in span(0, size):
        chances[labels.indices[start + i]], support[labels.indices[start + i]] = rough[i], 0
    for i in span(0, size):
        prefetch_in_turn(companions, labels.indices, signed(start + i), len(labels.indices))
        own, company, shares, absence = rough[i], np.float32(0), np.float32(1e-6), np.float32(0)
        for k in entries(companions, labels.indices[start + i]):
            other, share = id_at(companions, k), value_at(companions, k)
            chance = chances[other]
            company, shares, absence = company + share * chance, shares + share, max(absence, share - chance)
            support[other] += share * own
        out[_COMPANY, start + i], out[_ABSENCE, start + i] = company / shares, absence
    for k in entries(labels, row):
        out[_LOG_SUPPORT, k], chances[labels.indices[k]] = support[labels.indices[k]], 0
    for k in entries(labels, row):
        out[_LOG_SUPPORT, k] = fast_log(out[_LOG_SUPPORT, k] + np.float32(0.02))
