"""One sparse linear scorer for each label, trained on its rows against the rows that shortlist it wrongly.

The loss is a squared hinge, minimised by dual coordinate descent (Hsieh et al., ICML 2008). A label's rows should
score at least 1 and the others at most `CEILING`. There is no bias: a rare label's few rows cannot estimate one.
"""

from typing import NamedTuple

import numpy as np

from ...kernels.intrinsics import ONE, mix, random_below, signed, span, unsigned
from ...kernels.jit import F32, U8, U32, entry, inline, kernel, loop
from ...sparse import Csr, empty_csr, entries, finished, row_length, with_room
from ...sparse.dots import add_multiple, dot, prefetch_ahead

CEILING = np.float32(0.25)
LEAST_WEIGHT = np.float32(0.05)
_FIRST_EPOCHS, _FINAL_EPOCHS = 2, 2
_SAFE_SLACK = np.float32(0.07)  # An example this far beyond its margin is not visited again.
_MOST_EXAMPLES = 2**19  # Of each sign. More are sampled, or a common label's job would grow with the data.
_TRACE = np.float32(1e-20)  # The dual of an example that has changed the weights never falls below this.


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
    duals: F32
    softness: F32  # 1 / (2 · cost) for a negative example, then for a positive one
    weights: F32  # dense; all zero between labels
    is_positive: U8  # by row; likewise


@entry
def fit_scorers(X: Csr, n_fitting: int, block: LabelBlock, seed: int) -> tuple[Csr, F32]:
    """The block's scorers, and the scores of their candidates among the held-out rows, label by label.

    Rows from `n_fitting` on are held out: each is scored before the scorer has seen it, and learnt from afterwards.
    """
    n_labels, n_rows, zero = len(block.positive_costs), len(X.indptr) - 1, signed(0)
    problem, scorers = _new_problem(n_rows, X.n_columns), empty_csr(n_labels, 16 * n_labels, X.n_columns)
    held_scores, n_held = np.empty(len(block.candidates.indices), np.float32), 0
    for label in range(n_labels):
        problem.softness[0], problem.softness[1] = 0.5 / block.negative_cost, 0.5 / block.positive_costs[label]
        label_seed = mix(seed, block.first + label)
        size = _add_examples(problem, zero, X, block, label, (zero, n_fitting))
        for epoch in range(_FIRST_EPOCHS):
            size = _run_epoch(problem, size, X, mix(label_seed, epoch))
        for k in entries(block.candidates, label):
            if block.candidates.indices[k] >= n_fitting:
                held_scores[n_held] = _pruned_dot(X, block.candidates.indices[k], problem.weights)
                n_held += 1
        size = _add_examples(problem, size, X, block, label, (n_fitting, n_rows))
        for epoch in range(_FIRST_EPOCHS, _FIRST_EPOCHS + _FINAL_EPOCHS):
            size = _run_epoch(problem, size, X, mix(label_seed, epoch))
        scorers = with_room(scorers, label, X.n_columns + 1)
        _move_weights(problem, size, X, scorers, label)
    return finished(scorers, n_labels), held_scores[:n_held].copy()


@kernel
def _new_problem(n_rows: int, n_features: int) -> _Problem:
    return _Problem(
        np.empty(n_rows + 1, np.uint32),
        np.empty(n_rows + 1, np.float32),
        np.empty(n_rows + 1, np.float32),
        np.empty(2, np.float32),
        np.zeros(n_features, np.float32),
        np.zeros(n_rows, np.uint8),
    )


@loop
def _add_examples(problem: _Problem, size: int, X: Csr, block: LabelBlock, label: int, rows: tuple[int, int]) -> int:
    """Append the label's examples in a range of rows. Positives are learnt at once, for the negatives to oppose."""
    step = row_length(block.positives, label) // _MOST_EXAMPLES + 1
    for k in entries(block.positives, label):
        row = block.positives.indices[k]
        problem.is_positive[row] = 1
        if _is_taken(row, rows, step):
            prefetch_ahead(X, block.positives.indices, signed(k), len(block.positives.indices))
            problem.rows[size], problem.signs[size], problem.duals[size] = row, 1, 0
            _update(problem, unsigned(size), X)
            size += 1
    step = row_length(block.candidates, label) // _MOST_EXAMPLES + 1
    for k in entries(block.candidates, label):
        row = block.candidates.indices[k]
        problem.rows[size], problem.signs[size], problem.duals[size] = row, -1, 0
        size += _is_taken(row, rows, step) & (problem.is_positive[row] == 0)
    for k in entries(block.positives, label):
        problem.is_positive[block.positives.indices[k]] = 0
    return size


@inline
def _is_taken(row: int, rows: tuple[int, int], step: int) -> bool:
    """Whether it is in the range, and among the one in `step` that are sampled."""
    return (rows[0] <= row) & (row < rows[1]) & (step == 1 or random_below(step, 0, row) == 0)


@loop
def _run_epoch(problem: _Problem, size: int, X: Csr, seed: int) -> int:
    """Visit the examples in random order, and return how many are worth another visit."""
    rows, signs, duals = problem.rows, problem.signs, problem.duals
    for i in span(0, size):
        j = random_below(i + ONE, seed, i)
        rows[i], rows[j] = rows[j], rows[i]
        signs[i], signs[j] = signs[j], signs[i]
        duals[i], duals[j] = duals[j], duals[i]
    kept = unsigned(0)
    for i in span(0, size):
        prefetch_ahead(X, rows, signed(i), size)
        slack = _update(problem, i, X)
        rows[kept], signs[kept], duals[kept] = rows[i], signs[i], duals[i]
        kept += unsigned((duals[i] > 0) | (slack < _SAFE_SLACK))
    return signed(kept)


@inline
def _update(problem: _Problem, i: int, X: Csr) -> np.float32:
    """Take the exact step in one example's dual variable, and return by how much it cleared its margin."""
    row, sign, dual = problem.rows[i], problem.signs[i], problem.duals[i]
    slack: np.float32 = sign * (dot(X, row, problem.weights) - (np.float32(1) if sign > 0 else CEILING))
    if (slack < 0) | (dual > _TRACE):
        # Rows have unit length, which is the 1 in the denominator.
        updated = max((dual - slack) / (np.float32(1) + problem.softness[unsigned(sign > 0)]), _TRACE)
        add_multiple(X, row, sign * (updated - dual), problem.weights)
        problem.duals[i] = updated
    return slack


@loop
def _pruned_dot(X: Csr, row: int, weights: F32) -> np.float32:
    total = np.float32(0)
    for k in entries(X, row):
        weight = weights[X.indices[k]]
        total += X.data[k] * weight * np.float32(abs(weight) > LEAST_WEIGHT)
    return total


@loop
def _move_weights(problem: _Problem, size: int, X: Csr, scorers: Csr, label: int) -> None:
    """Store the weights worth keeping, and leave the dense ones all zero."""
    end = unsigned(scorers.indptr[label])
    for i in span(0, size):
        if problem.duals[i] > 0:
            for k in entries(X, problem.rows[i]):
                feature = X.indices[k]
                weight, problem.weights[feature] = problem.weights[feature], 0
                scorers.indices[end], scorers.data[end] = feature, weight
                end += unsigned(abs(weight) > LEAST_WEIGHT)
    scorers.indptr[label + 1] = end
