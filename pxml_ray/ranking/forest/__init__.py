"""The forest: trees that sort rows by their labels, and leaves that hold those labels' frequencies."""

import math
from typing import NamedTuple, Self

from ...kernels.jit import F32
from ...sparse import Compact, Csr, GrowingCompact, stack_rows
from ...sparse.dots import new_probe
from ...sparse.tally import pruned_means
from ...storage.schema import Stored
from ...workers import Workers
from ...workers.blocks import Block, even_blocks
from ..sizing import Size
from .trees import Trees, check_links, find_leaves


class Forest(NamedTuple):
    trees: Trees
    leaves: Compact

    def frequency(self, row: Csr, label: int) -> float:
        """A label's mean frequency in one row's leaves."""
        reached = find_leaves(self.trees, row, new_probe(row.n_columns))[0]
        leaves = stack_rows([self.leaves.expanded(leaf, leaf + 1) for leaf in reached])
        return math.fsum(leaves.data[leaves.indices == label].tolist()) / len(reached)

    def stored(self) -> Stored:
        separators, biases, children, roots = self.trees
        return Stored.of(separators=separators, biases=biases, children=children, roots=roots, leaves=self.leaves)

    @classmethod
    def restore(cls, stored: Stored, n_features: int, n_labels: int) -> Self:
        biases = stored.array("biases", "float32")
        links = stored.array("children", "int32", 2 * len(biases)), stored.array("roots", "int32")
        check_links(trees := Trees(stored.compact("separators", len(biases), n_features), biases, *links))
        return cls(trees, stored.compact("leaves", trees.n_leaves, n_labels))


def fill_leaves(members: Csr, Y: Csr, limit: int, priority: F32, workers: Workers) -> Compact:
    """Each leaf's label frequencies over its members in `Y`, cut to the `limit` largest by frequency · priority."""
    leaves, workspace = GrowingCompact(workers.spool), Size.of_labels(Y).block_workspace()
    blocks = even_blocks(members.indptr)
    workers.feed(leaves.append, "Filling leaves", _fill_block, (members, Y, limit, priority), blocks, workspace)
    return leaves.finished()


def _fill_block(members: Csr, Y: Csr, limit: int, priority: F32, leaves: Block) -> Compact:
    return Compact.of(pruned_means(members.slice(*leaves).before_column(Y.n_rows), Y, limit, priority))
