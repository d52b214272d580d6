"""A row, and copies of it that each lack one thing: a word or field of a text, an item, or else a feature."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import compress
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from ..data.inputs import History, Items, Record
from ..data.words import folded, tokenize
from ..features.field_views import CategoryView
from ..features.rows import Rows
from ..features.term_views import TermView
from ..features.titles import lines_by_field
from ..features.views import Views
from ..sparse import as_csr, stack_rows

Column = tuple[str, int]  # A view's name, and a column of it.

# Each omission costs one more prediction, so a long input has only its heaviest tried.
_LEAST_TRIED, _MOST_TRIED, _MOST_ENTRIES = 24, 1024, 2**21


class Omission(NamedTuple):
    names: dict[str, str]  # "feature", and for a text "field".
    columns: dict[Column, float]  # Its share of each column that it has a part in.


def omissions_of(row: Rows, scaled: Rows, views: Views) -> tuple[list[Omission], Rows]:
    """What is worth leaving out of one row; and the row, followed by a copy without each."""
    omissions, copies = _input_omissions(row, scaled, views)
    names = tuple(name for name, view in views.items() if view.has_own_features or not row.inputs)
    if not (by_feature := _feature_omissions(row, scaled, views, names)):
        return omissions, copies
    without = _without_columns(row, [omission.columns for omission in by_feature])
    stacked = {name: stack_rows([X, without.views[name]]) for name, X in copies.views.items()}
    return omissions + by_feature, Rows(stacked, copies.inputs and [*copies.inputs, *(without.inputs or ())])


def _input_omissions(row: Rows, scaled: Rows, views: Views) -> tuple[list[Omission], Rows]:
    if row.inputs and isinstance(text := row.inputs[0], str):
        words, fields = _heaviest_words(text, scaled, views), dict(_other_fields(text, row, views))
        copies = _without_each(text, [word.names["feature"] for word in words])
        copies += [_with_fields(text, getattr(text, "fields", {}) | {field: None}) for field in fields]
        return [*words, *fields.values()], views.encode([text, *copies])
    if row.inputs and isinstance(history := row.inputs[0], Items):
        items = _latest_items(history, row, views)
        return list(items.values()), views.encode([history, *(_without_item(history, item) for item in items)])
    return [], row


def _feature_omissions(row: Rows, scaled: Rows, views: Views, names: tuple[str, ...]) -> list[Omission]:
    """Features with one name, such as a table's value and its bins, are left out together."""
    weights, by_name = _weights(scaled), defaultdict(list)
    columns = sorted(row.features(names), key=lambda column: -weights.get(column, 0.0))
    for view, at in columns[: _n_tried(len(columns))]:
        by_name[views[view].feature_name(at)].append((view, at))
    return [Omission({"feature": name}, dict.fromkeys(own, 1.0)) for name, own in by_name.items()]


def _n_tried(size: int) -> int:
    return min(_MOST_TRIED, max(_MOST_ENTRIES // max(size, 1), _LEAST_TRIED))


def _weights(scaled: Rows) -> dict[Column, float]:
    values = np.concatenate([X.data for X in scaled.views.values()])
    return dict(zip(scaled.features(tuple(scaled.views)), np.abs(values).tolist(), strict=True))


def _heaviest_words(text: str, scaled: Rows, views: Views) -> list[Omission]:
    """A word stands for its n-grams and phrases too. Each is named with the first field that has it."""
    fields = {word: field for field, line in reversed(lines_by_field(text)) for word in tokenize(line)}
    columns: dict[str, list[Column]] = {word: [] for word in tokenize(text)}
    for name, view in views.items():
        if isinstance(view, TermView):
            for word, column in view.columns_by_word(text):
                columns.get(word, []).append((name, column))
    n_sharing, weights = Counter(column for own in columns.values() for column in own), _weights(scaled)
    words = sorted(columns, key=lambda word: -sum(weights.get(column, 0.0) ** 2 for column in columns[word]))
    return [
        Omission({"feature": word, "field": fields[word]}, {column: 1 / n_sharing[column] for column in columns[word]})
        for word in words[: _n_tried(len(text))]
    ]


def _other_fields(text: str, row: Rows, views: Views) -> Iterator[tuple[str, Omission]]:
    terms = [
        (view.feature_name(column), (name, column))
        for name, view in views.items()
        if isinstance(view, CategoryView)
        for column in row.views[name].indices.tolist()
    ]
    for field, value in getattr(text, "fields", {}).items():
        if value is not None and not isinstance(value, str) and np.size(value):
            shown = "; ".join(value) if isinstance(value, list) else f"{value:g}" if isinstance(value, float) else field
            columns = {column: 1.0 for term, column in terms if term.startswith(f"{field}=")}
            yield field, Omission({"feature": shown, "field": field}, columns)


def _latest_items(history: Items, row: Rows, views: Views) -> dict[str, Omission]:
    """Those that the model knows. An item stands for all of its columns."""
    columns = defaultdict(list)
    for view, column in row.features(tuple(row.views)):
        columns[views[view].feature_name(column)].append((view, column))
    items = [item for item in dict.fromkeys(reversed(history)) if item in columns][: _n_tried(8 * len(history))]
    return {item: Omission({"feature": item}, dict.fromkeys(columns[item], 1.0)) for item in items}


def _without_item(history: Items, item: str) -> History:
    kept = np.array([each != item for each in history])
    times, weights = (getattr(history, name, None) for name in ("times", "weights"))
    return History.of(compress(history, kept), *(None if each is None else each[kept] for each in (times, weights)))


def _without_each(text: str, words: list[str]) -> list[Record]:
    """A copy of the text without each word. Spaces take its place, so that the title ends where it did."""
    pieces, places, copies = re.split("([ \n])", text), defaultdict(list), []
    for at in range(0, len(pieces), 2):
        for word in set(tokenize(pieces[at])):
            places[word].append(at)
    for word in words:
        copy = pieces.copy()
        for at in places[word]:
            copy[at] = folded(pieces[at]).replace(word, " " * len(word))
        copies.append(_with_fields("".join(copy), getattr(text, "fields", {})))
    return copies


def _with_fields(text: str, fields: dict[str, Any]) -> Record:
    record = Record(text)
    record.fields = fields
    return record


def _without_columns(row: Rows, groups: list[dict[Column, float]]) -> Rows:
    """A copy of the row without each group of columns."""
    views = {}
    for name, X in row.views.items():
        values = X.data[None].repeat(len(groups), axis=0)
        for copy, group in zip(values, groups, strict=True):
            copy[X.indices.searchsorted([at for view, at in group if view == name])] = 0
        arrays = values.ravel(), np.tile(X.indices, len(groups)), np.arange(len(groups) + 1) * len(X.data)
        views[name] = as_csr(csr_array(arrays, shape=(len(groups), X.n_columns)))
    return Rows(views, row.inputs and [*row.inputs] * len(groups))
