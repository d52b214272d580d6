"""The fields of a record that are not text: categories, numbers and vectors. A missing field has no features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from ..data.packed_list import by_block, mapped
from ..data.stacking import folder_of, stacked
from ..errors import InputError
from ..kernels.jit import F32Table
from ..sparse import Csr, as_csr
from ..storage.schema import Stored
from ..workers import Workers
from .base import View
from .terms import Analyzer, Vocabulary

_N_RANGES = 4, 16  # Each number falls in one of a few wide ranges, and in one of many narrow ones.
_ITEMS = Analyzer(items=True)


def field_values(inputs: Sequence[str], field: str) -> list[Any]:
    """None where a row lacks the field."""
    return [_value(field, row) for row in inputs]


def _value(field: str, row: str) -> Any:
    return getattr(row, "fields", {}).get(field)


@dataclass(frozen=True, eq=False)
class CategoryView(View):
    """Tf-idf of the values of the fields that its setting "categories" names, and of the ranges of its "numbers"."""

    categories: tuple[str, ...]
    numbers: tuple[str, ...]
    edges: F32Table  # For each field of numbers, the quantiles between its narrow ranges.
    vocabulary: Vocabulary

    blanked_share = 1 / 8

    @property
    def n_features(self) -> int:
        return len(self.vocabulary)

    @classmethod
    def fit(cls, settings: Mapping[str, Any], inputs: Any, workers: Workers) -> tuple[Self, Csr]:
        categories, numbers = tuple(settings["categories"]), tuple(settings["numbers"])
        edges = np.zeros((len(numbers), _N_RANGES[-1] - 1), np.float32)
        for place, field in enumerate(numbers):
            values = mapped("Reading numbers", partial(_value, field), float, inputs, workers)  # None becomes NaN.
            values = values[~np.isnan(values)]
            edges[place] = np.quantile(
                values if len(values) else [0], np.arange(1, _N_RANGES[-1]) / _N_RANGES[-1], method="higher"
            )
        terms = partial(_terms, categories=categories, numbers=numbers, edges=edges)
        vocabulary, X = Vocabulary.fit_encode(inputs, _ITEMS, workers, terms)
        return cls(categories, numbers, edges, vocabulary), X

    def encode(self, inputs: Any) -> Csr:
        return self.vocabulary.encode(_terms(inputs, self.categories, self.numbers, self.edges))

    def feature_name(self, column: int) -> str:
        return self.vocabulary.terms[column]

    def stored(self) -> Stored:
        fields = Stored.of(categories=list(self.categories), numbers=list(self.numbers), edges=self.edges)
        return fields | self.vocabulary.stored()

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        categories, numbers = stored.strings("categories"), stored.strings("numbers")
        edges = stored.array("edges", "float32", len(numbers), _N_RANGES[-1] - 1)
        return cls(categories, numbers, edges, Vocabulary.restore(stored, _ITEMS))


def _terms(
    inputs: Sequence[str], categories: Sequence[str], numbers: Sequence[str], edges: F32Table
) -> list[list[str]]:
    terms: list[list[str]] = [[] for _ in inputs]
    for field in categories:
        for own, values in zip(terms, field_values(inputs, field), strict=True):
            own += [f"{field}={value.casefold()}" for value in values or ()]
    for field, quantiles in zip(numbers, edges, strict=True):
        for own, value in zip(terms, field_values(inputs, field), strict=True):
            if value is not None:
                narrow = int(quantiles.searchsorted(np.float32(value), "right"))
                own += [f"{field}={narrow * n_ranges // _N_RANGES[-1]}/{n_ranges}" for n_ranges in _N_RANGES]
    return terms


@dataclass(frozen=True)
class VectorView(View):
    """The vector in the field that its setting "field" names."""

    field: str
    width: int

    @property
    def n_features(self) -> int:
        return self.width

    @classmethod
    def fit(cls, settings: Mapping[str, Any], inputs: Any, workers: Workers) -> tuple[Self, Csr]:
        given = (vector for row in inputs if (vector := _value(settings["field"], row)) is not None)
        view = cls(settings["field"], len(next(given, [0])))
        return view, stacked(
            zip(by_block("Reading vectors", view.encode, inputs, workers)), 1, folder_of(workers.spool)
        )[0]

    def encode(self, inputs: Any) -> Csr:
        self.check(inputs)
        table = np.zeros((len(inputs), self.width), np.float32)
        for row, vector in enumerate(field_values(inputs, self.field)):
            if vector is not None:
                table[row] = vector
        return as_csr(table)

    def check(self, inputs: Any) -> None:
        for vector in field_values(inputs, self.field):
            if vector is not None and len(vector) != self.width:
                raise InputError(f"the vectors in {self.field!r} have {self.width} numbers, but one has {len(vector)}")

    def stored(self) -> Stored:
        return Stored.of(field=self.field, width=self.width)

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        return cls(stored.setting("field", str), stored.whole("width", 1))
