"""Everything that a ranker is trained from, before any parameter acts on it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..data.concepts import Concepts
from ..data.identity import Hashes, row_hashes
from ..data.logs.log import Log
from ..data.names import Names
from ..features.base import ViewSpec
from ..features.rows import Rows
from ..kernels.jit import F32
from ..sparse import Csr
from .plan import Plan

MATRIX_PLAN = Plan.of_view(ViewSpec("matrix", "features", {}))


class Fold(NamedTuple):
    """Labelled rows for the calibrator, from outside the training rows."""

    rows: Rows
    truth: Csr  # With the training labels' ids and width.
    exclude: Csr | None = None  # By row, labels that would never be suggested.
    earlier: TrainingSet | None = None  # What the sources are trained on to score them; None for the final sources.


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """With `folds`, the calibrator learns from those. Without, some of the rows are held out for it."""

    plan: Plan
    rows: Rows
    Y: Csr
    groups: Hashes  # Rows with the same value are copies, and are held out together.
    is_name: NDArray[np.bool_]  # Whether a row is only a label's name. Those are unlike real rows, so never held out.
    label_names: Names
    concepts: Concepts | None = None
    log: Log | None = None
    folds: tuple[Fold, ...] = ()
    examples: Fold | None = None  # For the second stage of a plan that reads passages.
    all_labels: Csr | None = None  # If the rows are a sample, the labels of all rows. They say how rare each is.
    view_idf: Mapping[str, F32] = field(default_factory=dict)  # By view, the idf that its values hold.

    @classmethod
    def of_matrices(cls, X: Csr, Y: Csr) -> Self:
        rows = Rows({MATRIX_PLAN.views[0].name: X})
        return cls(MATRIX_PLAN, rows, Y, row_hashes(X), np.zeros(X.n_rows, bool), Names(Y.n_columns))

    def take(self, rows: NDArray[Any]) -> Self:
        return self.with_rows(rows, self.rows.take(rows), self.Y.take(rows))

    def with_rows(self, chosen: NDArray[Any] | slice, rows: Rows, Y: Csr) -> Self:
        """The `chosen` rows, whose features and labels the caller has taken already."""
        return replace(self, rows=rows, Y=Y, groups=self.groups[chosen], is_name=self.is_name[chosen])

    def content(self) -> list[Any]:
        """Arrays and small values that tell this set from any other."""
        folds = [(*fold.rows.views.values(), fold.truth, fold.exclude) for fold in self.folds]
        concepts = None if self.concepts is None else self.concepts.stored.text
        events = self.log and (self.log.users, self.log.items, self.log.times, self.log.weights)
        return [self.plan, *self.rows.views.values(), self.Y, concepts, events, folds]
