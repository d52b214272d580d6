"""Each label's training rows. They are listed once, and serve with and without the held-out rows."""

from typing import NamedTuple

from ..kernels.jit import I64
from ..sparse import Csr
from ..workers.blocks import Block


class LabelRows(NamedTuple):
    lists: Csr  # for each label, the rising numbers of all its rows
    n_seen: int  # Only the rows before this one count.

    @property
    def n_labels(self) -> int:
        return self.lists.n_rows

    @property
    def work(self) -> I64:
        """About how many rows the labels before each one have, for `even_blocks`."""
        return self.lists.indptr

    def of(self, labels: Block) -> Csr:
        return self.lists.slice(*labels).before_column(self.n_seen)
