"""What callers give as rows and labels, made plain: texts, sets of items, and names."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence, Sized
from functools import lru_cache
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..sparse import Csr
from .logs.times import given_times


class Items(tuple[str, ...]):
    """The names of a user's items, oldest first. They may repeat. Callers write `{"items": [...]}`."""

    __slots__ = ()


class History(Items):
    """A user's events, oldest first. Callers add `"times"`, `"weights"` or both to their `"items"`."""

    times: NDArray[np.float64] | None  # By event, as is the next.
    weights: NDArray[np.float32] | None

    @classmethod
    def of(
        cls, items: Iterable[str], times: NDArray[np.float64] | None, weights: NDArray[np.float32] | None
    ) -> History:
        history = cls(items)
        history.times, history.weights = times, weights
        return history


class Record(str):
    """A row with named fields. As a string it is its text fields, a line each, so it goes wherever a text does."""

    fields: Mapping[str, Any]  # Every field, by its column's name.

    @classmethod
    def of(cls, fields: Mapping[str, Any], text_fields: Iterable[str]) -> Record:
        record = cls("\n".join(fields[name] for name in text_fields).strip())
        record.fields = fields
        return record


def as_inputs(X: Any) -> list[str] | list[Items] | None:
    """`X` as a list of texts or of Items; None if it is numbers. The text columns of a data frame are joined."""
    if isinstance(X, str | Mapping) and not hasattr(X, "tocsr"):
        raise InputError(f"X must be a list of rows, not one {'string' if isinstance(X, str) else 'mapping'}")
    if hasattr(X, "columns"):
        return _frame_texts(X)
    if isinstance(X, Csr) or not (isinstance(X, Sequence) or getattr(X, "ndim", None) == 1) or hasattr(X, "tocsr"):
        return None
    for kind, name in (str, "a text"), ((Mapping, Items), '{"items": [...]}'):
        matches = [isinstance(row, kind) for row in X]
        if all(matches):
            return list(X) if kind is str else list(map(_items_of, X))
        if any(matches):
            raise InputError(f"row {matches.index(False)} of X is not {name}, though others are")
    return None


def label_names_of(labels: Iterable[Any]) -> list[str]:
    """One row's labels as names."""
    if type(labels) is not list and (isinstance(labels, (str, bytes, dict)) or not isinstance(labels, Iterable)):
        raise InputError(f"a row's labels must be a list of names, not {labels!r:.60}")
    return [name for label in labels if (name := label_name(label))]


def label_name(label: object) -> str:
    """Without spaces around it, and with accents written one way. Tables turn whole numbers into 7.0, which is "7"."""
    if isinstance(label, str) and "\0" not in label:
        return _shared_name(label) if len(label) < 200 else plain_name(label)
    if isinstance(label, Real) and not isinstance(label, bool):
        if isinstance(label, Integral):
            return str(label)
        if float(label).is_integer() and abs(float(label)) < 2**53:
            return str(int(float(label)))
    raise InputError(f"a label must be a name or a whole number, not {label!r:.60}")


def plain_name(text: str) -> str:
    return unicodedata.normalize("NFC", str(text).strip())


_shared_name = lru_cache(2**17)(plain_name)  # One copy of a name, however many rows have it.


def _items_of(row: Any) -> Items:
    if isinstance(row, Items):
        return row
    if "items" not in row or row.keys() - {"items", "times", "weights"}:
        raise InputError(f'a row of items is {{"items": [...]}}, perhaps with "times" and "weights", not {row!r:.60}')
    items, times, weights = label_names_of(row["items"]), row.get("times"), row.get("weights")
    if times is None and weights is None:
        # Order counts, and that of a set differs from one process to the next.
        return Items(sorted(items) if isinstance(row["items"], set | frozenset) else items)
    for name, values in ("times", times), ("weights", weights):
        if values is not None and (
            isinstance(values, str) or not isinstance(values, Sized) or len(values) != len(items)
        ):
            raise InputError(f'"{name}" must be a list with one value for each of the {len(items)} items')
    times, weights = None if times is None else given_times(times), None if weights is None else _weights_of(weights)
    if times is None or (times[:-1] <= times[1:]).all():
        return History.of(items, times, weights)
    order = np.argsort(times, kind="stable")
    return History.of([items[at] for at in order], times[order], None if weights is None else weights[order])


def _weights_of(given: Any) -> NDArray[np.float32]:
    if not all(isinstance(weight, Real) and 0 <= float(weight) < 1e30 for weight in given):
        raise InputError(f'"weights" must be numbers from 0 up, not {given!r:.60}')
    return np.array(given, np.float32)


def _frame_texts(frame: Any) -> list[str] | None:
    columns = [frame.iloc[:, column] for column in range(frame.shape[1])]
    is_text = [column.dtype.kind == "O" and all(isinstance(v, str) for v in column.dropna()) for column in columns]
    if not any(is_text):
        return None
    if not all(is_text):
        raise InputError(f"X has columns of text, but its column {frame.columns[is_text.index(False)]!r} is not one")
    return [" ".join(cell for cell in row if isinstance(cell, str)) for row in zip(*columns, strict=True)]
