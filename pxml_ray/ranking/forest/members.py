"""A leaf's members are the training rows that reach it. They are held as a matrix with a row for each leaf."""

import numpy as np

from ...kernels.intrinsics import sealed, signed
from ...kernels.jit import I32Table, OutI32Table, entry, hot_loop
from ...runtime.cores import on_cores, ranges_for_cores
from ...sparse import Csr, entries, longest_row
from ...sparse.dots import Probe
from .trees import Trees, new_split, split_at


@entry
def members_below(trees: Trees, X: Csr, at_roots: Csr, probe: Probe) -> Csr:
    """Send each tree's own rows down from its root. The leaves must be numbered from left to right."""
    rows, split = at_roots.indices.copy(), new_split(longest_row(at_roots))
    indptr = np.zeros(len(trees.biases) + len(trees.roots) + 1, np.int64)
    pending = [(signed(trees.roots[n]), at_roots.indptr[n], at_roots.indptr[n + 1]) for n in range(len(trees.roots))]
    while pending:
        link, start, stop = pending.pop()
        if link < 0:
            indptr[~link + 1] = stop
            continue
        middle = start + (split_at(trees, link, X, rows[start:stop], probe, split) if start < stop else 0)
        pending.append((signed(trees.children[2 * link]), start, middle))
        pending.append((signed(trees.children[2 * link + 1]), middle, stop))
    return Csr(sealed(indptr), sealed(rows), at_roots.data, at_roots.n_columns)


def leaves_of_rows(members: Csr) -> I32Table:
    """The leaf that each row is a member of in each tree."""
    size, n_rows = len(members.indices), members.n_columns
    leaves = np.empty((n_rows, size // n_rows), np.int32)
    on_cores(lambda some: _mark_members(members, *some, leaves), ranges_for_cores(members.n_rows, size), size)
    return leaves


@hot_loop
def _mark_members(members: Csr, first: int, last: int, leaves: OutI32Table) -> None:
    for leaf in range(first, last):
        tree = members.indptr[leaf] // len(leaves)  # Each tree has every row once.
        for k in entries(members, leaf):
            leaves[members.indices[k], tree] = leaf
