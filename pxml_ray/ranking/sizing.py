"""Estimates of the memory that training needs, in bytes. docs/measurements/sizing.md checks them."""

from collections.abc import Callable
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..kernels.jit import I64
from ..params import Params
from ..sparse import Csr
from ..sparse.compact import id_size
from ..workers import Memory

ENTRY = 8  # an id and a value
_CANDIDATE = 4.3  # a key, and its share of the offsets
_EVENT = 100  # what the driver makes of a log's event, for the windows and the sources
_BLOCK_ARRAYS = 150_000_000  # what a job on a block of rows or labels reads in and makes
_LEAST_TREE_JOB_ENTRIES, _MOST_TREE_JOB_ENTRIES = 2**21, 2**23
_LEAST_TREE_JOB_ROWS = 50_000  # However long the rows are, a smaller sample would cost accuracy.
_WHOLE_TREE_ENTRIES_PER_COLUMN = 8  # Each job pays for every column, so a tree with fewer entries stays one job.


class Made(NamedTuple):
    """The bytes that a method's stages make."""

    shared: int  # the most that the stages read and pass on at one time
    kept: int  # the driver's parts of the model besides, with their second copy while they are joined


class Size(NamedTuple):
    n_rows: int
    n_features: int
    n_labels: int
    features_a_row: float
    labels_a_row: float

    @classmethod
    def of(cls, X: Csr, Y: Csr) -> Self:
        return cls.of_views([X], Y)

    @classmethod
    def of_views(cls, views: list[Csr], Y: Csr) -> Self:
        n_features, n_entries = sum(X.n_columns for X in views), sum(len(X.indices) for X in views)
        return cls(n_rows := views[0].n_rows, n_features, Y.n_columns, n_entries / n_rows, len(Y.indices) / Y.n_rows)

    @classmethod
    def of_labels(cls, Y: Csr) -> Self:
        return cls(Y.n_rows, 0, Y.n_columns, 0, len(Y.indices) / Y.n_rows)

    @property
    def n_entries(self) -> int:
        return int(self.n_rows * (self.features_a_row + self.labels_a_row))

    def separator_bytes(self, params: Params, share: float = 1.0) -> int:
        """Of a forest that is grown from this share of the rows."""
        return int(self._n_leaves(params, share) * max(self.features_a_row, 30) * _compact_entry(self.n_features))

    def leaf_bytes(self, params: Params, labels_per_leaf: int, share: float = 1.0) -> int:
        most = self._n_leaves(params, share) * min(labels_per_leaf, self.n_labels)
        return int(min(0.6 * params.n_trees * self.n_rows * self.labels_a_row, most) * _compact_entry(self.n_labels))

    def member_bytes(self, params: Params) -> int:
        """Of each leaf's rows, and each row's leaves."""
        return 8 * params.n_trees * self.n_rows

    def centroid_entries(self, label_counts: I64, limit: float) -> int:
        """Each of a label's rows brings fewer new features than the one before."""
        return self._n_entries(label_counts, lambda counts: np.minimum(self.features_a_row * counts**0.8, limit))

    def index_bytes(self, n_entries: int, labels_per_feature: int) -> int:
        return min(n_entries, self.n_features * labels_per_feature) * _compact_entry(self.n_labels)

    def scorer_bytes(self, label_counts: I64) -> int:
        """A rare label's scorer has most features of its rows. A common one's drops many small weights."""
        per_row = 0.65 * self.features_a_row
        n_entries = self._n_entries(label_counts, lambda counts: np.minimum(per_row * counts**0.9, 80 * counts**0.5))
        return self.vector_bytes(n_entries)

    def vector_bytes(self, n_entries: int) -> int:
        return n_entries * _compact_entry(self.n_features)

    def candidate_bytes(self, per_row: int) -> int:
        return int(_CANDIDATE * self.n_rows * min(per_row, self.n_labels))

    @property
    def most_tree_rows(self) -> int:
        """The most rows from which one job grows a tree, a subtree or a tree's top."""
        n_columns = self.n_features + self.n_labels
        if self.n_entries <= max(_MOST_TREE_JOB_ENTRIES, _WHOLE_TREE_ENTRIES_PER_COLUMN * n_columns):
            return self.n_rows
        n_entries = min(max(n_columns, _LEAST_TREE_JOB_ENTRIES), _MOST_TREE_JOB_ENTRIES)
        return min(max(self.n_rows * n_entries // self.n_entries, _LEAST_TREE_JOB_ROWS), self.n_rows)

    def tree_workspace(self) -> int:
        """Of the largest job that grows trees."""
        n_rows = self.most_tree_rows
        n_entries = self.n_entries * n_rows // self.n_rows
        n_labels_present = min(self.n_labels, int(n_rows * self.labels_a_row))
        return 22 * n_entries + 60 * n_rows + 24 * self.n_features + 8 * self.n_labels + 40 * n_labels_present

    def block_workspace(self) -> int:
        return min(_BLOCK_ARRAYS, 64 * self.n_entries) + 5 * self.n_rows + 32 * (self.n_features + self.n_labels)

    def memory(self, made: Made, n_events: int = 0) -> Memory:
        rows = ENTRY * self.n_entries + int((16 + 4 * self.labels_a_row) * self.n_rows)  # with each label's rows
        job = max(self.tree_workspace(), self.block_workspace())
        # It has a few numbers for each row and label. The calibrator's examples take an idle job's room.
        driver = 32 * (self.n_rows + self.n_labels) + _EVENT * n_events
        return Memory(rows + made.shared, job, driver, made.kept)

    def _n_leaves(self, params: Params, share: float) -> float:
        return params.n_trees * share * self.n_rows * min(1.5 / params.max_leaf_size, 1)

    def _n_entries(self, label_counts: I64, length: Callable[[I64], NDArray[Any]]) -> int:
        """Of a vector for each label, whose `length` follows from its number of rows."""
        n_labels_with = np.bincount(label_counts)
        counts = np.flatnonzero(n_labels_with)
        return int((np.minimum(length(counts), self.n_features) * n_labels_with[counts]).sum())


def _compact_entry(n_columns: int) -> int:
    return id_size(n_columns) + 2
