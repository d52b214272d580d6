"""The estimator's X and y as a Dataset: y may be a 0/1 matrix, or each row's label names or ids."""

from collections.abc import Iterator
from itertools import chain
from typing import Any

import numpy as np
from scipy.sparse import issparse

from ..errors import InputError
from . import Dataset, Names
from .inputs import label_names_of
from .label_check import check_labels
from .labels import label_matrix, names_of_columns
from .readers.cells import as_cell, is_split, without_brackets
from .readers.limits import MAX_UNUSED_IDS
from .readers.values import is_missing


def as_dataset(X: Any, Y: Any, known: Names | None = None) -> Dataset:
    if isinstance(X, Dataset):
        if Y is not None:
            raise InputError("a Dataset has its own labels: give no y")
        return X
    if Y is None:
        raise InputError("X requires y to be passed, but the target y is None: give the rows' labels, or a Dataset")
    if isinstance(Y, Iterator):
        Y = list(Y)
    if not issparse(Y) and not hasattr(Y, "columns"):
        Y = _parsed(Y)
    if (lists := _label_lists(Y)) is not None:
        ids = Names.of(set(chain.from_iterable(lists))).numbers().tolist()
        # Label ids are columns unless that would leave too many unused, as product codes would.
        are_columns = min(ids, default=0) >= 0 and max(ids, default=0) < len(ids) + MAX_UNUSED_IDS
        matrix, label_names = label_matrix(lists, are_columns)
        check_labels(matrix, label_names, _advice, known)
        return Dataset(X, matrix, label_names)
    if not issparse(Y) and not np.isin(Y, (0, 1)).all():
        raise InputError("a dense Y must hold only 0 and 1; give label ids as a list of lists")
    names = list(Y.columns) if hasattr(Y, "columns") else names_of_columns(Y)
    if names is None and known is not None:
        names = known.extended([f"unseen label {i}" for i in range(len(known), np.shape(Y)[-1])])
    return Dataset(X, Y, names)


def stacked_vectors(X: Any) -> Any:
    """A pandas column with a vector in each cell, as a matrix. Anything else stays as it is."""
    if getattr(X, "ndim", 0) != 1 or X.dtype != object:
        return X
    try:
        return np.array(list(X), np.float32)
    except TypeError, ValueError:
        raise InputError("X is a column, but its cells are neither texts nor vectors of one length") from None


def _parsed(Y: Any) -> Any:
    """A column of lists that went through a CSV file holds strings such as "['tea', 'maps']", and NaN for blanks."""
    if not isinstance(Y, list | tuple) and getattr(Y, "ndim", 0) != 1:
        return Y
    if not any(isinstance(row, str) for row in Y) or not all(isinstance(row, str) or _is_blank(row) for row in Y):
        return Y
    cells = without_brackets([as_cell(row) if isinstance(row, str) else "" for row in Y], None)
    rows = [cell.split("\0")[:-1] if is_split(cell) else [cell] for cell in cells]
    are_flags = len(rows[0]) > 1 and all(len(row) == len(rows[0]) and set(row) <= {"0", "1"} for row in rows)
    return np.array(rows, int) if are_flags else rows


def _is_blank(row: Any) -> bool:
    return isinstance(row, float | None) and is_missing(row)


def _advice(mark: str | None) -> str:
    whole = "Dataset.from_texts(X, lists) takes names as they are"
    if mark is None:
        return f"give yes and no as a 0/1 matrix with a column for each label; {whole}"
    return f"split each at {mark!r} into a list of names; {whole}"


def _label_lists(Y: Any) -> list[list[str]] | None:
    """Each row's labels by name, or None if Y is a matrix, as lists of equal length with only 0 and 1 are."""
    if issparse(Y) or hasattr(Y, "columns"):
        return None
    if not isinstance(Y, list | tuple):
        Y = np.asarray(Y)
        if Y.ndim == 2 and Y.dtype.kind in "buif":
            return None
    rows = [[row] if np.isscalar(row) else row for row in Y]
    lengths = {len(row) if isinstance(row, list | tuple | np.ndarray) else 0 for row in rows}
    is_table = len(lengths) == 1 and max(lengths) > 1
    if is_table and all(label in (0, 1) for row in rows for label in row):
        return None
    return list(map(label_names_of, rows))
