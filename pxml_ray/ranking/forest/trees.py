"""Trees as flat arrays, and the walk of rows down to their leaves."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...errors import InputError
from ...kernels.intrinsics import prefetch, sealed, signed, span
from ...kernels.jit import F32, I32, U8, U32, I32Table, frozen, hot_entry, inline, kernel, loop
from ...runtime.spool import IN_MEMORY, Spool
from ...sparse import MAX_IDS, NO_ROWS, NO_VALUES, Compact, Csr, stack_compact
from ...sparse.dots import Probe, dot_rows, prefetch_for_search
from .columns import partition_rows

_TREES_FOR_ONE_ROW = 16  # A lone row takes several trees in turn, so that their cache misses overlap.


class Trees(NamedTuple):
    """Inner nodes, each before its children. A link is an inner node's number, or ~n for leaf n."""

    separators: Compact
    biases: F32
    children: I32  # a left and a right link for each inner node
    roots: I32

    @property
    def n_leaves(self) -> int:
        return len(self.biases) + len(self.roots)


def bare_leaves(n_trees: int, n_features: int) -> Trees:
    """Trees that are each one leaf."""
    separators = Compact.of(NO_ROWS._replace(n_columns=n_features))
    return frozen(Trees(separators, NO_VALUES, np.empty(0, np.int32), ~np.arange(n_trees, dtype=np.int32)))


def graft(tops: Trees, subtrees: Sequence[Trees], spool: Spool = IN_MEMORY) -> Trees:
    """`tops` with one subtree in place of each leaf. Each subtree's nodes and leaves follow those of the one before."""
    if (n_leaves := sum(tree.n_leaves for tree in subtrees)) > MAX_IDS:
        raise InputError(f"the forest has {n_leaves:,} leaves, over the limit of {MAX_IDS:,}: raise max_leaf_size")
    lower_children: list[I32] = []
    lower_roots: list[I32] = []
    n_inner, n_leaves = len(tops.biases), 0
    for tree in subtrees:
        for links, joined in ((tree.children, lower_children), (tree.roots, lower_roots)):
            joined.append(np.where(links < 0, links - n_leaves, links + n_inner))
        n_inner += len(tree.biases)
        n_leaves += tree.n_leaves
    in_place_of_leaf = np.concatenate(lower_roots)
    children, roots = (
        np.where(links < 0, in_place_of_leaf[np.maximum(~links, 0)], links) for links in (tops.children, tops.roots)
    )
    separators = stack_compact([tree.separators for tree in (tops, *subtrees)], spool)
    biases = spool.joined([tree.biases for tree in (tops, *subtrees)])
    return frozen(Trees(separators, biases, spool.joined([children, *lower_children]), roots))


def check_links(trees: Trees) -> None:
    """Refuse links that lead nowhere, or in a circle."""
    n_inner = len(trees.biases)
    if len(trees.roots) == 0:
        raise InputError("the forest has no trees")
    links = np.concatenate([trees.children, trees.roots])
    backwards = (trees.children >= 0) & (trees.children <= np.arange(2 * n_inner) // 2)
    if links.max() >= n_inner or ~links.min() >= trees.n_leaves or backwards.any():
        raise InputError("the trees have a broken link")


class Split(NamedTuple):
    """Working arrays for `split_at`, one place for each row."""

    spare: U32  # and one more
    margins: F32
    goes_right: U8


class _Walk(NamedTuple):
    """The rows on their way down some trees. Each tree has all rows in `rows`, and a node owns a range of them."""

    rows: U32
    split: Split
    pending: I32Table  # A ring with a link and a range for each node that is yet to be visited.


@kernel
def new_split(n_rows: int) -> Split:
    return Split(np.empty(n_rows + 1, np.uint32), np.empty(n_rows, np.float32), np.empty(n_rows, np.uint8))


@hot_entry
def find_leaves(trees: Trees, X: Csr, probe: Probe) -> I32Table:
    """The leaf that each row reaches in each tree. Rows travel together, so that a node is read once."""
    n_rows, n_trees = len(X.indptr) - 1, len(trees.roots)
    leaves, n_at_once = np.empty((n_rows, n_trees), np.int32), min(n_trees, _TREES_FOR_ONE_ROW) if n_rows == 1 else 1
    rows = np.empty(n_rows * n_at_once, np.uint32)
    walk = _Walk(rows, new_split(n_rows), np.empty((len(rows) + 1, 3), np.int32))
    for first in range(0, n_trees if n_rows else 0, n_at_once):
        _walk_trees(trees, first, min(n_at_once, n_trees - first), X, probe, walk, leaves)
    return sealed(leaves)


@loop
def _walk_trees(trees: Trees, first: int, n_trees: int, X: Csr, probe: Probe, walk: _Walk, leaves: I32Table) -> None:
    """Nodes are visited in the order of their finding, which leaves time to fetch each from memory."""
    n_rows, pending, head, tail = len(leaves), walk.pending, 0, 0
    for tree in range(n_trees):
        for row in range(n_rows):
            walk.rows[tree * n_rows + row] = row
        tail = _put_off(trees, trees.roots[first + tree], tree * n_rows, (tree + 1) * n_rows, pending, tail)
    while head != tail:
        link, start, stop = pending[head, 0], pending[head, 1], pending[head, 2]
        head = _next_place(pending, head)
        if head != tail and pending[head, 0] >= 0:
            prefetch_for_search(trees.separators, pending[head, 0])
        if link < 0:
            for i in span(start, stop):
                leaves[walk.rows[i], first + (start if n_rows == 1 else 0)] = ~link
            continue
        middle = start + split_at(trees, signed(link), X, walk.rows[start:stop], probe, walk.split)
        tail = _put_off(trees, trees.children[2 * link], start, middle, pending, tail)
        tail = _put_off(trees, trees.children[2 * link + 1], middle, stop, pending, tail)


@inline
def _put_off(trees: Trees, link: int, start: int, stop: int, pending: I32Table, tail: int) -> int:
    """Add a node to the ring if any row reached it, and return the ring's end."""
    pending[tail, 0], pending[tail, 1], pending[tail, 2] = link, start, stop
    prefetch(trees.separators.indptr, signed(link))
    prefetch(trees.biases, signed(link))
    prefetch(trees.children, 2 * signed(link))
    return _next_place(pending, tail) if start < stop else tail


@inline
def _next_place(ring: I32Table, place: int) -> int:
    return place + 1 if place + 1 < len(ring) else 0


@inline
def split_at(trees: Trees, node: int, X: Csr, rows: U32, probe: Probe, split: Split) -> int:
    """Move the rows that go left to the front, and return how many they are."""
    dot_rows(X, rows, trees.separators, node, probe, split.margins)
    threshold = -trees.biases[node]
    for i in span(0, len(rows)):
        split.goes_right[i] = split.margins[i] > threshold
    return partition_rows(rows, split.goes_right, split.spare)
