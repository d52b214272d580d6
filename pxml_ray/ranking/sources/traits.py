"""What a label's own training rows are like. It says how far that label's scores can be trusted."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from ...features.rows import Rows
from ...kernels.intrinsics import fast_log, span
from ...kernels.jit import F32, U32, F32Table, OutF32Table, entry, hot_loop, loop
from ...sparse import Csr, entries, row_length
from ...sparse.dots import add_multiple, dot, prefetch_ahead
from ...storage.schema import Stored
from ...workers.blocks import Block, even_blocks
from ..label_rows import LabelRows
from ..plan import SourceSpec
from ..training_rows import Training
from .base import Evidence, Proposal, Reasons, Shape, SimpleSource
from .shortlist import Scratch

SIGNALS = (
    "log_length",  # of the mean number of features in the label's rows
    "likeness",  # the mean cosine of two of them
)
_LOG_LENGTH, _LIKENESS = range(2)
_MOST_COMPARED, _MOST_MEASURED = 16, 256  # Of a label's rows.


@dataclass(frozen=True, eq=False)
class TraitSource(SimpleSource):
    traits: F32Table  # A row for each label.
    signals = SIGNALS

    @classmethod
    def fit(cls, spec: SourceSpec, training: Training) -> Self:
        X, label_rows, workers = training.matrix(spec.views), training.label_rows, training.workers
        blocks, workspace = (
            even_blocks(label_rows.work * 3, least_work=X.n_columns // 2),
            training.workspace(spec.views),
        )
        parts = workers.map("Describing labels", _describe_block, (X, label_rows), blocks, workspace)
        return cls(workers.spool.joined(parts).reshape(-1, len(SIGNALS)))

    def measure(
        self, rows: Rows, proposal: Proposal | None, evidence: Evidence, out: OutF32Table, scratch: Scratch
    ) -> None:
        write_traits(evidence.labels.indices, self.traits, out)

    def explain(self, name: str, row: Rows, label: int, signals: Mapping[str, float], reasons: Reasons) -> None:
        """Its signals are no stage of their own."""

    def stored(self) -> Stored:
        return Stored.of(traits=self.traits)

    @classmethod
    def restore(cls, stored: Stored, shape: Shape) -> Self:
        return cls(stored.array("traits", "float32", shape.n_labels, len(SIGNALS)))


@hot_loop
def write_traits(labels: U32, traits: F32Table, out: OutF32Table) -> None:
    for k in span(0, len(labels)):
        out[_LOG_LENGTH, k], out[_LIKENESS, k] = traits[labels[k], _LOG_LENGTH], traits[labels[k], _LIKENESS]


def _describe_block(X: Csr, label_rows: LabelRows, labels: Block) -> F32:
    return _describe(X, label_rows.of(labels)).ravel()


@entry
def _describe(X: Csr, label_rows: Csr) -> F32Table:
    traits, sums = np.empty((len(label_rows.indptr) - 1, len(SIGNALS)), np.float32), np.zeros(X.n_columns, np.float32)
    for label in range(len(traits)):
        traits[label, _LOG_LENGTH] = _log_mean_length(X, label_rows, label)
        traits[label, _LIKENESS] = _mean_cosine(X, label_rows, label, sums)
    return traits


@loop
def _log_mean_length(X: Csr, label_rows: Csr, label: int) -> np.float32:
    chosen, n_entries = _evenly_spaced(label_rows, label, _MOST_MEASURED), 1
    for k in chosen:
        n_entries += row_length(X, label_rows.indices[k])
    return fast_log(np.float32(n_entries / (len(chosen) + 0.3)))


@loop
def _mean_cosine(X: Csr, label_rows: Csr, label: int, sums: F32) -> float:
    """Drawn a little towards 0.05, which a label with one row gets."""
    chosen, cosines = _evenly_spaced(label_rows, label, _MOST_COMPARED), 0.0
    if len(chosen) > 1:
        for k in chosen:
            prefetch_ahead(X, label_rows.indices, k, len(label_rows.indices))
            cosines += 2 * float(dot(X, label_rows.indices[k], sums))
            add_multiple(X, label_rows.indices[k], np.float32(1), sums)
        for k in chosen:
            for place in entries(X, label_rows.indices[k]):
                sums[X.indices[place]] = 0
    return (cosines + 0.05) / (len(chosen) * (len(chosen) - 1) + 1)


@loop
def _evenly_spaced(matrix: Csr, row: int, most: int) -> range:
    return range(matrix.indptr[row], matrix.indptr[row + 1], (row_length(matrix, row) + most) // most)
