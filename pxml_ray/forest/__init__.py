"""The forest: trees that sort rows by their labels, and leaves that hold those labels' frequencies."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..dots import padded
from ..jit import F32, U32, frozen
from ..params import Params
from ..sparse import NO_VALUES, Csr, check_csr, stack_rows
from ..tally import pruned_means
from .growth import Growth, grow_tree
from .trees import Trees, check_trees, join_trees


class Forest(NamedTuple):
    trees: Trees
    leaves: Csr


def grow(X: Csr, gains: Csr, params: Params, number: int) -> tuple[Trees, U32]:
    """The forest's tree of this number, and the leaf of each row. `gains` holds each label's worth to its row."""
    growth = Growth(params.max_leaf_size, params.c_delta, params.c_rank)
    tree, leaf_of_row = grow_tree(X, gains, params.random_state << 24 | number, growth)
    return tree._replace(separators=padded(tree.separators)), leaf_of_row


def fill_leaves(tree: Trees, leaf_of_row: U32, Y: Csr, limit: int, priority: F32 | None) -> Csr:
    """Each leaf's label frequencies over the rows of Y, cut to the `limit` largest by frequency · priority."""
    rows = frozen(Csr(np.arange(Y.n_rows + 1), leaf_of_row[: Y.n_rows], NO_VALUES, tree.n_leaves))
    return pruned_means(rows.transposed(), Y, limit, priority)


def join_forests(forests: Sequence[Forest]) -> Forest:
    return Forest(join_trees([one.trees for one in forests]), stack_rows([one.leaves for one in forests]))


def check_forest(forest: Forest, n_features: int, n_labels: int) -> None:
    check_trees(forest.trees, n_features)
    check_csr(forest.leaves, "leaves", (forest.trees.n_leaves, n_labels))
