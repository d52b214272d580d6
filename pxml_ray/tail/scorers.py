"""One sparse linear scorer for each label, trained on its rows against the rows that shortlist it wrongly.

The loss is a squared hinge, minimised by dual coordinate descent (Hsieh et al., ICML 2008). A label's rows should
score at least 1 and the others at most `_CEILING`. There is no bias: a few rows cannot estimate one.
"""

from typing import NamedTuple

import numpy as np

from ..dots import add_multiple, dot, prefetch_ahead
from ..intrinsics import mix, span
from ..jit import F32, U8, U32, entry, inline, kernel, loop
from ..sparse import Csr, empty_csr, entries, finished, row_length, with_room


class Knobs(NamedTuple):
    ceiling: float = 0.23
    least: float = 0.04
    slack: float = 0.1
    e1: int = 3
    e2: int = 2


class LabelBlock(NamedTuple):
    first: int  # the number of its first label
    positives: Csr  # each label's rows
    candidates: Csr  # the rows that shortlist it
    positive_costs: F32
    negative_cost: float


class _Problem(NamedTuple):
    """One label's examples and weights."""

    rows: U32
    signs: F32
    duals: F32  # above zero once the row has changed the weights
    weights: F32  # dense; all zero between labels
    is_positive: U8  # by row; likewise


@entry
def train_scorers(X: Csr, n_fitting: int, block: LabelBlock, seed: int, knobs: Knobs) -> tuple[Csr, F32]:
    """The block's scorers, and the scores of their candidates among the held-out rows, label by label.

    Rows from `n_fitting` on are held out: each is scored before the scorer has seen it, and learnt from afterwards.
    """
    n_labels = len(block.positive_costs)
    problem = _new_problem(X)
    scorers, held_scores = empty_csr(n_labels, 16 * n_labels, X.n_columns), np.empty(len(block.candidates.indices), np.float32)
    n_held = 0
    for label in range(n_labels):
        costs, label_seed = (block.positive_costs[label], block.negative_cost), mix(seed, block.first + label)
        size = _add_examples(problem, np.int64(0), block, label, np.int64(0), n_fitting, X, costs, knobs)
        size = _descend(problem, size, X, costs, knobs.e1, label_seed, knobs)
        for k in entries(block.candidates, label):
            if block.candidates.indices[k] >= n_fitting:
                held_scores[n_held] = _pruned_dot(X, block.candidates.indices[k], problem.weights, knobs)
                n_held += 1
        size = _add_examples(problem, size, block, label, n_fitting, len(X.indptr) - 1, X, costs, knobs)
        size = _descend(problem, size, X, costs, knobs.e2, mix(label_seed, 0), knobs)
        scorers = with_room(scorers, label, X.n_columns + 1)
        _move_weights(problem, size, X, scorers, label, knobs)
    return finished(scorers, n_labels), held_scores[:n_held].copy()


@kernel
def _new_problem(X: Csr) -> _Problem:
    n_rows = len(X.indptr) - 1
    rows, signs, duals = np.empty(n_rows + 1, np.uint32), np.empty(n_rows + 1, np.float32), np.empty(n_rows + 1, np.float32)
    return _Problem(rows, signs, duals, np.zeros(X.n_columns, np.float32), np.zeros(n_rows, np.uint8))


@loop
def _add_examples(
    problem: _Problem, size: int, block: LabelBlock, label: int, first: int, last: int, X: Csr, costs: tuple[float, float], knobs: Knobs
) -> int:
    """Append the label's rows from `first` to before `last`. Positives are learnt at once, for negatives to oppose."""
    for k in entries(block.positives, label):
        row = block.positives.indices[k]
        if first <= row < last:
            prefetch_ahead(X, block.positives.indices, np.int64(k), len(block.positives.indices))
            problem.rows[size], problem.signs[size], problem.duals[size], problem.is_positive[row] = row, 1, 0, 1
            _update(problem, np.uint64(size), X, costs, knobs)
            size += 1
    for k in entries(block.candidates, label):
        row = block.candidates.indices[k]
        problem.rows[size], problem.signs[size], problem.duals[size] = row, -1, 0
        size += (first <= row) & (row < last) & (problem.is_positive[row] == 0)
    for k in entries(block.positives, label):
        problem.is_positive[block.positives.indices[k]] = 0
    return size


@loop
def _descend(problem: _Problem, size: int, X: Csr, costs: tuple[float, float], epochs: int, seed: np.uint64, knobs: Knobs) -> int:
    """Visit the examples in random order, dropping those far on the right side of their margin; return how many stay."""
    rows, signs, duals = problem.rows, problem.signs, problem.duals
    for epoch in range(epochs):
        _shuffle(problem, size, mix(seed, epoch + 1))
        kept = np.uint64(0)
        for i in span(0, size):
            prefetch_ahead(X, rows, np.int64(i), size)
            slack = _update(problem, i, X, costs, knobs)
            rows[kept], signs[kept], duals[kept] = rows[i], signs[i], duals[i]
            kept += np.uint64((duals[i] > 0) | (slack < knobs.slack))
        size = np.int64(kept)
    return size


@inline
def _update(problem: _Problem, i: int, X: Csr, costs: tuple[float, float], knobs: Knobs) -> np.float32:
    """Take the exact step in one example's dual variable, and return by how much it cleared its margin."""
    row, sign, dual = problem.rows[i], problem.signs[i], problem.duals[i]
    slack = sign * (dot(X, row, problem.weights) - np.float32(1 if sign > 0 else knobs.ceiling))
    if (slack < 0) | (dual > _TRACE):
        softness = np.float32(0.5) / np.float32(costs[0] if sign > 0 else costs[1])
        updated = max((dual - slack) / (np.float32(1) + softness), _TRACE)
        add_multiple(X, row, sign * (updated - dual), problem.weights)
        problem.duals[i] = updated
    return slack


_TRACE = np.float32(1e-20)


@inline
def _shuffle(problem: _Problem, size: int, seed: np.uint64) -> None:
    rows, signs, duals = problem.rows, problem.signs, problem.duals
    for i in span(1, max(size, 1)):
        j = (mix(seed, i) >> np.uint64(32)) * (i + np.uint64(1)) >> np.uint64(32)
        rows[i], rows[j] = rows[j], rows[i]
        signs[i], signs[j] = signs[j], signs[i]
        duals[i], duals[j] = duals[j], duals[i]


@loop
def _pruned_dot(X: Csr, row: int, weights: F32, knobs: Knobs) -> np.float32:
    total = np.float32(0)
    for k in entries(X, row):
        weight = weights[X.indices[k]]
        total += X.data[k] * weight * np.float32(abs(weight) > knobs.least)
    return total


@loop
def _move_weights(problem: _Problem, size: int, X: Csr, scorers: Csr, label: int, knobs: Knobs) -> None:
    """Store the weights worth keeping, and leave the dense ones all zero."""
    end = np.uint64(scorers.indptr[label])
    for i in span(0, size):
        if problem.duals[i] > 0:
            for k in entries(X, problem.rows[i]):
                feature = X.indices[k]
                weight, problem.weights[feature] = problem.weights[feature], 0
                scorers.indices[end], scorers.data[end] = feature, weight
                end += np.uint64(abs(weight) > knobs.least)
    scorers.indptr[label + 1] = end
