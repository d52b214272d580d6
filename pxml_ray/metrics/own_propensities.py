"""Propensities that users bring in place of the formula in A and B."""

import os
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..data import Names, read_inverse_propensities
from ..data.inputs import label_name
from ..data.names import column_names
from ..data.readers.opening import opened
from ..data.readers.tables import open_columns
from ..errors import InputError
from . import Weights

Propensities = str | os.PathLike[str] | Mapping[Any, float] | ArrayLike  # A file, or 1/p by label name or id.

_MOST = 1e12
_LABEL = ["label", "id", "uri", "item"]
_INVERSE = ["inverse_propensity", "inv_prop", "1/p"]
_PLAIN = ["propensity", "p"]


def own_weights(given: Propensities, names: Names, counts: NDArray[np.int64]) -> Weights:
    """1/p with the names of its labels. Each label with training rows needs a value; any other gets the largest."""
    if isinstance(given, Weights) and given.label_names is not None and given.unseen is not None:
        return given
    if isinstance(given, str | os.PathLike):
        known, values = _read(os.fspath(given), names)
    elif isinstance(given, Mapping) or hasattr(given, "items"):
        by_name = {label_name(label): value for label, value in given.items()}
        known, values = Names.of(by_name), list(by_name.values())
    else:
        known, values = names, given
    weights = np.asarray(values)
    is_number_for_each = weights.shape == (len(known),) and weights.dtype.kind in "uif"
    if not is_number_for_each or not ((weights >= 1) & (weights <= _MOST)).all():
        raise InputError(f"propensities must give 1/p, a number from 1 to {_MOST:g}, for each of {len(known):,} labels")
    if len(lacking := np.flatnonzero((known.ids_of(names) < 0) & (counts > 0))):
        raise InputError(f"{len(lacking):,} training labels have no propensity, such as {names[lacking[0]]!r:.80}")
    return Weights.of(weights, float(weights.max(initial=1)), known)


def _read(path: str, names: Names) -> tuple[Names, Any]:
    """A table of labels and values, or the field's bare list of 1/p."""
    with opened(path) as source:
        if source.suffix in (".xlsx", ".parquet") or not _is_number(next(filter(str.strip, source.head), "1")):
            header, rows = open_columns(source, _LABEL, _INVERSE + _PLAIN)
            by_name: dict[str, float] = {}
            for label, cell in rows:
                value = _inverse_propensity(cell, is_plain=header[1] in _PLAIN)
                if label is None or not label_name(label):
                    raise InputError("a value has no label")
                if by_name.setdefault(label_name(label), value) != value:
                    raise InputError(f"the label {label!r:.60} has two values")
            return Names.of(by_name), list(by_name.values())
    columns = column_names(names)
    return columns, read_inverse_propensities(path, len(columns))


def _inverse_propensity(cell: Any, is_plain: bool) -> float:
    value = float(cell) if _is_number(cell) else np.nan
    if is_plain and 1 / _MOST <= value <= 1:
        return 1 / value
    if not is_plain and 1 <= value <= _MOST:
        return value
    if is_plain:
        raise InputError(f"expected p above 0 and up to 1, such as 0.25, not {cell!r:.60}")
    raise InputError(f"expected 1/p from 1 up, such as 2.5, not {cell!r:.60}; a column of p is called propensity")


def _is_number(cell: Any) -> bool:
    try:
        float(cell)
    except TypeError, ValueError:
        return False
    return True
