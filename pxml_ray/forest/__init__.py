"""The forest: trees that sort rows by their labels, and leaves that hold those labels' frequencies."""

from typing import NamedTuple

import numpy as np

from ..dots import padded
from ..jit import F32, U32, frozen
from ..params import Params
from ..sparse import Csr, check_csr, stack_rows
from ..tally import pruned_means
from .grow import Growth, grow_tree
from .trees import Trees, check_trees, join_trees

KNOBS = [4, 1, 2, 2]


class Forest(NamedTuple):
    trees: Trees
    leaves: Csr


def grow(features: Csr, gains: Csr, params: Params, number: int) -> tuple[Trees, U32]:
    """The forest's tree of this number, and the leaf of each row. Both matrices are transposed."""
    growth = Growth(params.max_leaf_size, params.c_delta, params.c_rank, *KNOBS)
    tree, leaf_of_row = grow_tree(features, gains, params.random_state << 24 | number, growth)
    return tree._replace(separators=padded(tree.separators)), leaf_of_row


def fill_leaves(tree: Trees, leaf_of_row: U32, Y: Csr, priority: F32, limit: int) -> Csr:
    """Each leaf's label frequencies over the rows of Y, cut to the `limit` largest by frequency · priority."""
    rows = frozen(Csr(np.arange(len(leaf_of_row) + 1), leaf_of_row, np.empty(0, np.float32), tree.n_leaves))
    return pruned_means(rows.transposed(), Y, limit, priority)


def join_forests(forests: list[Forest]) -> Forest:
    return Forest(join_trees([one.trees for one in forests]), stack_rows([one.leaves for one in forests]))


def check_forest(forest: Forest, n_features: int, n_labels: int) -> None:
    check_trees(forest.trees, n_features)
    check_csr(forest.leaves, "leaves", (forest.trees.n_leaves, n_labels))
