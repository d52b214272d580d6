"""Growing a forest as jobs of bounded size: a small tree whole, and a large one as a top and the subtrees under it."""

import numpy as np

from ...kernels.jit import U32, frozen
from ...params import Params
from ...sparse import NO_VALUES, Csr, stack_rows
from ...sparse.dots import new_probe
from ...workers import Workers
from ..sizing import Size
from .growth import Growth, grow_tree
from .tops import Tops, grow_tops
from .trees import Trees, bare_leaves, find_leaves, graft


def grow_trees(X: Csr, gains: Csr, params: Params, workers: Workers, share: float = 1.0) -> tuple[Trees, Csr]:
    """The trees, and each leaf's members. `gains` holds each label's worth to its row, for the fitting rows.

    Each tree, or each subtree under a top, is grown from this `share` of its fitting rows. All other rows of `X` then
    walk to its leaves.
    """
    growth, size = Growth(params.max_leaf_size, params.c_delta, params.c_rank), Size.of(X, gains)
    seeds = np.array([params.random_state << 24 | number for number in range(params.n_trees)])
    gains = workers.share(gains)
    tops = grow_tops(X, gains, seeds, growth, workers)
    # The largest go first, so that no core is left with one at the end.
    order = np.argsort(-tops.sizes, kind="stable")
    stage = "Growing subtrees" if tops.members else "Growing trees"
    shared = X, gains, growth, tops, size.most_tree_rows, share
    grown = workers.map(stage, _grow_subtree, shared, order.tolist(), size.tree_workspace())
    subtrees, members = zip(*(grown[position] for position in np.argsort(order)), strict=True)
    return graft(tops.trees, subtrees, workers.spool), stack_rows(members, workers.spool)


def _grow_subtree(
    X: Csr, gains: Csr, growth: Growth, tops: Tops, most_rows: int, share: float, leaf: int
) -> tuple[Trees, Csr]:
    (fitting, held_out), seed = tops.rows(leaf, gains.n_rows), int(tops.seeds[leaf])
    rows = frozen(np.concatenate([fitting, held_out]))
    if not 0 < len(fitting) <= most_rows:
        return bare_leaves(1, X.n_columns), frozen(Csr(np.array([0, len(rows)]), rows, NO_VALUES, X.n_rows))
    is_drawn = np.random.default_rng(seed % 2**64).random(len(fitting)) < share
    is_sampled = np.append(is_drawn | ~is_drawn.any(), np.zeros(len(held_out), bool))
    grown = grow_tree(X, gains, rows[is_sampled], seed, growth, 0)
    trees, leaves = grown.trees, np.empty(len(rows), np.uint32)
    leaves[is_sampled] = grown.members.row_of_each_entry()[np.argsort(grown.members.indices, kind="stable")]
    leaves[~is_sampled] = find_leaves(trees, X.take(rows[~is_sampled]), new_probe(X.n_columns))[:, 0]
    return trees, _members(rows, leaves, trees.n_leaves, X.n_rows)


def _members(rows: U32, leaves: U32, n_leaves: int, n_rows: int) -> Csr:
    """From the leaf of each of the `rows`."""
    places = frozen(Csr(np.arange(len(rows) + 1), leaves, NO_VALUES, n_leaves)).transposed()
    return frozen(Csr(places.indptr, rows[places.indices], NO_VALUES, n_rows))
