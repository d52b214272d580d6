"""The kinds of input: texts, items and numeric features. What differs between them is here, or in their views."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .inputs import History, Items, Record, as_inputs
from .options import Reading
from .packed_list import AnyList
from .records import as_records, telling_fields, with_roles_of
from .words import joined_words


class InputKind:
    """There is one object for each kind, so kinds are compared with `is`."""

    name: str
    advice = ""  # How to write a row, for a caller who gave another kind.
    has_copies = True  # Whether two rows with equal inputs are one row, given twice.

    def inputs_of(self, X: Any, reading: Reading) -> Any:
        """What a caller gave to a model of this kind that was trained under `reading`, as `as_inputs` returns it."""
        return as_inputs(X)

    def content(self, inputs: Sequence[Any]) -> Iterable[str]:
        """For each row, the words or names that make it that row, with NULs between them."""
        raise NotImplementedError

    def own_labels(self, inputs: Sequence[Any]) -> Sequence[Sequence[str]] | None:
        """By row, the labels that it has already, if such rows name labels."""
        return None

    def to_json(self, row: Any) -> Any:
        return row

    def from_json(self, value: Any) -> Any:
        return value

    def __str__(self) -> str:
        return self.name

    def __reduce__(self) -> tuple[Any, ...]:
        return kind_named, (self.name,)


class _Texts(InputKind):
    name = "texts"

    def inputs_of(self, X: Any, reading: Reading) -> Any:
        return with_roles_of(reading, as_records(X, reading) or as_inputs(X))

    def content(self, inputs: Sequence[str]) -> Iterable[str]:
        pairs = zip(joined_words(inputs), inputs, strict=True)
        return (words + _field_values(row) if isinstance(row, Record) else words for words, row in pairs)


def _field_values(row: str) -> str:
    return "".join(f"\0{name}={np.ravel(value).tolist()}" for name, value in telling_fields(row).items())


class _Items(InputKind):
    name = "items"
    advice = '; give each row as {"items": [...]}'
    has_copies = False  # Two users with the same items are two users.

    def inputs_of(self, X: Any, reading: Reading) -> Any:
        if isinstance(X, list | tuple):
            X = [{"items": row} if isinstance(row, list | set) or type(row) is tuple else row for row in X]
        return as_inputs(X)

    def content(self, inputs: Sequence[Items]) -> Iterable[str]:
        return map("\0".join, inputs)

    def own_labels(self, inputs: Sequence[Items]) -> Sequence[Items]:
        return inputs

    def to_json(self, row: Items) -> Any:
        return {"items": row, "times": row.times, "weights": row.weights} if isinstance(row, History) else row

    def from_json(self, value: Any) -> Any:
        return value if isinstance(value, dict) else Items(value)


class _Numbers(InputKind):
    name = "numeric features"


TEXTS, ITEMS, NUMBERS = _Texts(), _Items(), _Numbers()
KINDS = {kind.name: kind for kind in (TEXTS, ITEMS, NUMBERS)}


def kind_named(name: str) -> InputKind:
    return KINDS[name]


def kind_of(inputs: Any) -> InputKind:
    """The kind of what `as_inputs` returned, or of a matrix."""
    if not isinstance(inputs, AnyList):
        return NUMBERS
    return ITEMS if inputs and isinstance(inputs[0], Items) else TEXTS
