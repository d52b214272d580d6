"""Estimates of the memory that training needs, in bytes. docs/sizing.md compares them with measurements."""

from typing import NamedTuple, Self

from .sparse import Csr
from .workers import Memory

_ENTRY = 8  # an id and a value
_BLOCK_ARRAYS = 150_000_000  # what a job on a block of rows or labels reads in and makes


class Size(NamedTuple):
    n_rows: int
    n_features: int
    n_labels: int
    n_entries: int  # of features and labels together

    @classmethod
    def of(cls, X: Csr, Y: Csr) -> Self:
        return cls(X.n_rows, X.n_columns, Y.n_columns, len(X.indices) + len(Y.indices))

    def tree_workspace(self, n_rows: int) -> int:
        """Of a job that grows a tree from so many of the rows."""
        n_entries = self.n_entries * n_rows // self.n_rows
        return 22 * n_entries + 60 * n_rows + 24 * self.n_features + 48 * self.n_labels

    def block_workspace(self) -> int:
        return min(_BLOCK_ARRAYS, 64 * self.n_entries) + 8 * self.n_rows + 32 * (self.n_features + self.n_labels)

    def memory(self, made_entries: int) -> Memory:
        """For a training whose stages hold at most `made_entries` entries of their own making at once."""
        shared = _ENTRY * (self.n_entries + made_entries) + 32 * self.n_rows
        job = max(self.tree_workspace(self.n_rows), self.block_workspace())
        # The driver joins the blocks of one part at a time.
        return Memory(shared, job, driver=_ENTRY * max(self.n_entries, made_entries // 2))
