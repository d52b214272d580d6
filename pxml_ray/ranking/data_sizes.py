"""Sizes that follow the data: of the shortlist, the forest and what its leaves keep."""

import math
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from ..params import FOLLOWS_DATA, Params
from ..sparse import Csr

_LEAST_SHORTLIST, _MOST_SHORTLIST = 64, 1024
_SHORTLIST_PER_LABEL = 4
_MANY_ROWS = 8000
_CROWDED = 10  # Training rows for each feature.
_MOST_ENTRIES_FOR_TREES = 2**19  # Of rows and labels, over all trees: about 30 ms of work.
_FEWEST_TREES, _TREES_IF_CROWDED, _MOST_TREES = 4, 6, 16


class Caps(NamedTuple):
    """They grow with the shortlist, which grows with the labels on a row."""

    labels_per_leaf: int
    candidates_per_row: int  # The labels for which a training row is a negative example.

    @classmethod
    def of(cls, params: Params) -> Self:
        size = max(params.shortlist_size, _LEAST_SHORTLIST)
        return cls(size, size // 2)


def sized(params: Params, X: Csr, Y: Csr) -> Params:
    """`params` with a value for each size that the user left to the data."""
    n_trees, size = params.n_trees or _n_trees(X, Y), params.shortlist_size or _shortlist_size(Y)
    return replace(params, n_trees=n_trees, shortlist_size=size)


def left_to_data(params: Params) -> tuple[str, ...]:
    return tuple(name for name in ("n_trees", "shortlist_size") if getattr(params, name) == FOLLOWS_DATA)


def is_crowded(X: Csr) -> bool:
    """Whether rows far outnumber features. Linear scorers then cannot tell rows apart, and trees and neighbours can."""
    return X.n_rows >= _CROWDED * X.n_columns


def tree_share(n_rows: int, n_features: int) -> float:
    """The share of the rows from which each tree of pfastrexml+ is grown. Half do, unless the trees count most."""
    return 0.5 if _MANY_ROWS <= n_rows < _CROWDED * n_features else 1.0


def _shortlist_size(Y: Csr) -> int:
    """The rare labels of a row come after its common ones, so a shortlist is several times as long as the row."""
    lengths = np.diff(Y.indptr)
    wanted = _SHORTLIST_PER_LABEL * len(Y.indices) / max(int(np.count_nonzero(lengths)), 1)
    return min(math.ceil(max(wanted, 1) / _LEAST_SHORTLIST) * _LEAST_SHORTLIST, _MOST_SHORTLIST)


def _n_trees(X: Csr, Y: Csr) -> int:
    """More trees where they add most, and where the data is so small that they cost next to nothing."""
    affordable = _MOST_ENTRIES_FOR_TREES // max(len(X.indices) + len(Y.indices), 1)
    return min(max(affordable, _TREES_IF_CROWDED if is_crowded(X) else _FEWEST_TREES), _MOST_TREES)
