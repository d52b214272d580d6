"""The forest: trees that sort rows by their labels, and leaves that hold those labels' frequencies."""

from typing import NamedTuple

import numpy as np

from ..jit import F32, U32, frozen
from ..params import Params
from ..products import new_tally, pruned_means
from ..sparse import Csr, stack_rows
from ..workers import Workers
from .grow import Growth, grow_tree
from .trees import Trees, join_trees

_LABELS_PER_LEAF = 200
KNOBS = [6, 1, 2, 2]


class Forest(NamedTuple):
    trees: Trees
    leaves: Csr


def train_forest(X: Csr, Y: Csr, weights: F32, params: Params, workers: Workers) -> Forest:
    gains = _label_gains(Y, weights, params.method)
    shared = X, Y, gains.data, np.sqrt(weights), params
    grown = workers.map("Growing trees", _grow, shared, range(params.n_trees))
    return Forest(join_trees([one.trees for one in grown]), stack_rows([one.leaves for one in grown]))


def _label_gains(Y: Csr, weights: F32, method: str) -> Csr:
    if method != "fastxml":
        return Y.with_data(weights[Y.indices])
    lengths = np.diff(Y.indptr)
    ideal_dcg = np.cumsum(1 / np.log2(np.arange(lengths.max()) + 2))
    return Y.with_data(np.repeat(1 / ideal_dcg[lengths - 1], lengths))


def _grow(X: Csr, Y: Csr, gains: F32, priority: F32, params: Params, tree: int) -> Forest:
    rows: U32 = np.arange(X.n_rows, dtype=np.uint32)
    growth = Growth(params.max_leaf_size, params.c_delta, params.c_rank, *KNOBS)
    trees, members = grow_tree(X, Y.with_data(gains), rows, params.random_state << 24 | tree, growth)
    return Forest(trees, pruned_means(frozen(members), Y, priority, _LABELS_PER_LEAF, new_tally(Y.n_columns)))
