"""Label matrices: made from lists of names, and moved from one label space to another."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from ..errors import InputError
from ..kernels.jit import frozen
from ..sparse import NO_VALUES, Csr
from .inputs import plain_name
from .names import MAX_COLUMNS, NameLists, Names
from .stacking import stacked

_ROWS_AT_ONCE = 2**16


class LabelMatrix(csr_matrix):  # type: ignore[misc]
    """A Dataset's `Y`. It repeats the Dataset's label names, for callers who pass `Y` alone to `fit` or a metric."""

    label_names: Names | None = None


def names_of_columns(Y: object) -> Names | None:
    return Y.label_names if isinstance(Y, LabelMatrix) else None


def label_matrix(lists: Iterable[Iterable[str]] | NameLists, numbered: bool = False) -> tuple[Csr, Names]:
    """The matrix of each row's labels, and their names in sorted order. If `numbered`, label "7" is column 7."""
    lists = lists if isinstance(lists, NameLists) else NameLists.of(lists)
    if numbered and (lists.names.numbers() >= 0).all():
        plain: Sequence[str] = lists.names
    else:
        plain = list(map(plain_name, lists.names))
    names = _numbered_names(Names.of(plain)) if numbered else Names.of(sorted(set(plain) - {""}))
    return _with_ids(Csr(lists.indptr, lists.entries, NO_VALUES, len(plain)), names.find(plain), len(names)), names


def _numbered_names(names: Names) -> Names:
    numbers = names.numbers()
    if bad := [name for name in names.subset(np.flatnonzero((numbers < 0) | (numbers >= MAX_COLUMNS))) if name]:
        raise InputError(f"the label id {bad[0]!r:.60} is not a whole number from 0 to below {MAX_COLUMNS:,}")
    return Names(int(numbers.max(initial=-1)) + 1)


def no_labels(n_rows: int) -> Csr:
    nowhere = np.zeros(0, np.int64)
    return ones_at(nowhere, nowhere, n_rows, 0)


def ones_at(rows: NDArray[np.int64], columns: NDArray[np.int64], n_rows: int, n_columns: int) -> Csr:
    """A 0/1 matrix from pairs in any order, which may repeat. A column of -1 is left out."""
    pairs = np.sort(rows << 32 | columns)
    pairs = pairs[(np.diff(pairs, prepend=-1) != 0) & (pairs >= 0)]
    indptr = (pairs >> 32).searchsorted(np.arange(n_rows + 1))
    return frozen(Csr(indptr, pairs.astype(np.uint32), np.ones(len(pairs), np.float32), n_columns))


def used_labels(Y: Csr, names: Names) -> tuple[NDArray[np.int64], Names]:
    """The ids and names of the labels that have a row."""
    used = np.flatnonzero(Y.column_counts())
    return used, names.subset(used)


def renumbered(Y: Csr, used: NDArray[np.int64], new_ids: NDArray[np.int64], n_columns: int) -> Csr:
    """`Y` with each label in `used` under its new id, or left out if that is -1."""
    ids = np.empty(Y.n_columns, np.int64)
    ids[used] = new_ids
    return _with_ids(Y, ids, n_columns)


def _with_ids(Y: Csr, ids: NDArray[np.int64], n_columns: int) -> Csr:
    """In blocks, since sorting the pairs takes six times their memory."""
    blocks = (Y.slice(start, start + _ROWS_AT_ONCE) for start in range(0, Y.n_rows + 1, _ROWS_AT_ONCE))
    changed = (ones_at(own.row_of_each_entry(), ids[own.indices], own.n_rows, n_columns) for own in blocks)
    return stacked(zip(changed), 1)[0]


def aligned_labels(Y: Csr, names: Names, known: Names) -> tuple[Csr, Names]:
    """`Y` with the ids of the `known` labels. The others that it uses get the ids after them."""
    if names.starts_with(known) or known.starts_with(names):
        names = max(known, names, key=len)
        return Y._replace(n_columns=len(names)), names
    used, own = used_labels(Y, names)
    ids = known.find(own)
    new = np.flatnonzero(ids < 0)
    ids[new] = len(known) + np.arange(len(new))
    names = known.extended(own.subset(new))
    return renumbered(Y, used, ids, len(names)), names
