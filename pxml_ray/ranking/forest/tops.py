"""The top levels of large trees, grown in rounds on samples of bounded size.

Each round splits the leaves that are too large for one job, and sends their rows on through the new nodes, in blocks.
"""

from typing import NamedTuple

import numpy as np

from ...kernels.jit import I64, U32, frozen
from ...sparse import NO_VALUES, Csr, row_numbers
from ...sparse.dots import new_probe
from ...workers import Workers
from ...workers.blocks import Block, even_blocks
from ..sizing import Size
from .growth import Growth, grow_tree
from .members import members_below
from .trees import Trees, bare_leaves, graft

_LEAST_SAMPLE_ROWS = 25_000
_LEAST_SPLIT_ROWS = 6000  # of a sample. A node with fewer waits for a sample of its own.
_MARGIN = 0.9  # A sample gives the size of a node only roughly, and one just too large would cost a round.
_ROUTING_WORK = 4  # for a row in a tree, in the units of `even_blocks`


class Tops(NamedTuple):
    """Trees whose leaves are yet to be grown."""

    trees: Trees
    seeds: I64  # by leaf
    sizes: I64  # by leaf, its number of rows
    members: list[Csr]  # those rows, by block; empty while each leaf is a root and has them all

    def rows(self, leaf: int, n_fitting: int) -> tuple[U32, U32]:
        """The leaf's rows before `n_fitting`, and the others."""
        parts = [block.row(leaf) for block in self.members] or [row_numbers(self.sizes[leaf])]
        rows = frozen(np.concatenate(parts))
        cut = rows.searchsorted(np.uint32(n_fitting))
        return rows[:cut], rows[cut:]

    def sample(self, leaf: int, n_fitting: int, most: int) -> U32:
        """Some of the leaf's rows before `n_fitting`, in order. Those of a root are never listed."""
        rows = self.rows(leaf, n_fitting)[0] if self.members else None
        n_rows, random = n_fitting if rows is None else len(rows), np.random.default_rng(int(self.seeds[leaf]) % 2**64)
        chosen = np.sort(random.choice(n_rows, min(most, n_rows), replace=False, shuffle=False))
        return chosen.astype(np.uint32) if rows is None else rows[chosen]


def grow_tops(X: Csr, gains: Csr, seeds: I64, growth: Growth, workers: Workers) -> Tops:
    """A tree for each seed. A leaf that is still too large for a job is one that no separator splits."""
    size = Size.of(X, gains)
    tops = Tops(bare_leaves(len(seeds), X.n_columns), seeds, np.full(len(seeds), X.n_rows), [])
    stuck = np.zeros(len(seeds), bool)
    while large := np.flatnonzero((tops.sizes > size.most_tree_rows) & ~stuck).tolist():
        shared, workspace = (X, gains, growth, tops, size.most_tree_rows), size.tree_workspace()
        grown = dict(zip(large, workers.map("Growing tree tops", _grow_top, shared, large, workspace), strict=True))
        bare = bare_leaves(1, X.n_columns)
        parts, part_seeds = zip(*(grown.get(leaf, (bare, [seed])) for leaf, seed in enumerate(tops.seeds)), strict=True)
        stuck[large] = [parts[leaf].n_leaves == 1 for leaf in large]
        stuck = np.repeat(stuck, [part.n_leaves for part in parts])
        below = graft(bare_leaves(len(parts), X.n_columns), parts)
        blocks = list(enumerate(even_blocks(np.arange(X.n_rows + 1) * (len(seeds) * _ROUTING_WORK))))
        members = workers.map("Routing rows", _route_block, (below, X, tops.members), blocks, size.block_workspace())
        sizes = np.diff(sum(block.indptr for block in members))
        tops = Tops(graft(tops.trees, parts), np.concatenate(part_seeds), sizes, members)
    return tops


def _grow_top(X: Csr, gains: Csr, growth: Growth, tops: Tops, most_rows: int, leaf: int) -> tuple[Trees, I64]:
    # No node is split that will fit a job, which then splits it with more of its rows.
    share_of_a_job, seed = _MARGIN * most_rows / int(tops.sizes[leaf]), int(tops.seeds[leaf])
    n_wanted = min(max(round(_LEAST_SPLIT_ROWS / share_of_a_job), _LEAST_SAMPLE_ROWS), most_rows)
    sample = tops.sample(leaf, gains.n_rows, n_wanted)
    put_off = max(min(_LEAST_SPLIT_ROWS, len(sample) // 4), int(share_of_a_job * len(sample)))
    grown = grow_tree(X, gains, sample, seed, growth, put_off)
    return grown.trees, grown.seeds


def _route_block(below: Trees, X: Csr, members: list[Csr], numbered: tuple[int, Block]) -> Csr:
    """`below` has a tree for each of the leaves so far."""
    number, block = numbered
    at_roots = members[number] if members else _at_every_root(block, len(below.roots), X.n_rows)
    return members_below(below, X, at_roots, new_probe(X.n_columns))


def _at_every_root(block: Block, n_trees: int, n_rows: int) -> Csr:
    rows = np.arange(*block, dtype=np.uint32)
    return frozen(Csr(np.arange(n_trees + 1) * len(rows), np.tile(rows, n_trees), NO_VALUES, n_rows))
