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

_ENTRY = 8  # an id and a value
_BLOCK_ARRAYS = 150_000_000  # what a job on a block of rows or labels reads in and makes
_MANY_LABELS = 600_000  # With so many, the list of a block's labels is as large as its candidates.
_LEAST_TREE_JOB_ENTRIES, _MOST_TREE_JOB_ENTRIES = 2**21, 2**23
_LEAST_TREE_JOB_ROWS = 50_000  # However long the rows are, a smaller sample would cost accuracy.
_WHOLE_TREE_ENTRIES_PER_COLUMN = 8  # Each job pays for every column, so a tree with fewer entries stays one job.


class Made(NamedTuple):
    """The bytes that a method's stages make."""

    held: int  # the most at one time
    joined: int  # how many more there are while a stage's parts are copied into one matrix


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

    def forest_bytes(self, params: Params, labels_per_leaf: int) -> int:
        """Of the separators, the leaves, and each row's place in each tree."""
        n_leaves = min(1.5 * self.n_rows / params.max_leaf_size, self.n_rows)
        separators = n_leaves * max(self.features_a_row, 30) * _compact_entry(self.n_features)
        leaves = min(0.8 * self.n_rows * self.labels_a_row, n_leaves * min(labels_per_leaf, self.n_labels))
        return int(params.n_trees * (separators + leaves * _compact_entry(self.n_labels) + 8 * self.n_rows))

    def centroid_bytes(self, label_counts: I64, limit: float) -> int:
        """Each of a label's rows brings fewer new features than the one before."""
        return self._vector_bytes(label_counts, lambda counts: np.minimum(self.features_a_row * counts**0.8, limit))

    def scorer_bytes(self, label_counts: I64) -> int:
        """A rare label's scorer has most features of its rows. A common one's drops many small weights."""
        per_row = 0.65 * self.features_a_row
        return self._vector_bytes(label_counts, lambda counts: np.minimum(per_row * counts**0.9, 80 * np.sqrt(counts)))

    def candidate_bytes(self, per_row: int) -> int:
        """They have no values, but each block of rows also lists the labels that it has."""
        return int(4 * self.n_rows * min(per_row, self.n_labels) * (1 + min(self.n_labels / _MANY_LABELS, 1)))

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
        return min(_BLOCK_ARRAYS, 64 * self.n_entries) + 8 * self.n_rows + 32 * (self.n_features + self.n_labels)

    def memory(self, made: Made) -> Memory:
        shared = _ENTRY * self.n_entries + made.held + 32 * self.n_rows
        job = max(self.tree_workspace(), self.block_workspace())
        # It has a few numbers for each row and label. The calibrator's examples take an idle job's room.
        driver = 32 * (self.n_rows + self.n_labels)
        return Memory(shared, job, driver, made.joined)

    def _vector_bytes(self, label_counts: I64, length: Callable[[I64], NDArray[Any]]) -> int:
        """Of a vector for each label, whose `length` follows from its number of rows."""
        n_labels_with = np.bincount(label_counts)
        counts = np.flatnonzero(n_labels_with)
        n_entries = (np.minimum(length(counts), self.n_features) * n_labels_with[counts]).sum()
        return int(n_entries) * _compact_entry(self.n_features)


def _compact_entry(n_columns: int) -> int:
    return id_size(n_columns) + 2
