"""Fitting the second stage: from the training rows' lengths alone, or to the user's examples."""

from dataclasses import replace

import numpy as np

from ...data.packed_list import mapped
from ...features.rows import Rows
from ...kernels.jit import F32, frozen
from ...sparse import Csr, stack_rows
from ...workers import Workers
from ..calibrator import Calibrator, Pairs, fit_calibrator
from ..plan import Blend
from ..sources.shortlist import Scratch, new_scratch
from ..training_rows import Training
from ..training_set import Fold
from .stage import FirstStage, Habits, Lengths, PassageStage, panel_of

# Fitted over five validation sets, in which models of titles answered for Finnish, German and English texts.
_WEIGHTS = {
    "passages.mean": 0.44,
    "passages.early": 0.35,
    "passages.whole": 0.25,
    "passages.log_count": 0.05,
    "passages.log_number": 0.75,
    "names.in_title": 0.2,
    "names.exact": 0.15,
    "names.phrase": 0.12,
    "names.prominence": 0.5,
    "names.unmentioned": -0.2,
}
_BIAS = 0.5
_EXAMPLES_AT_ONCE = 64


def fit_passage_stage(first: FirstStage, training: Training) -> PassageStage:
    data = training.data
    is_real = ~data.is_name | data.is_name.all()
    lengths = Lengths.of(_lengths(data.rows, training.workers)[is_real])
    log_counts = frozen(np.log(data.Y.column_counts() + 0.5).astype(np.float32))
    signals = panel_of(first, lengths, log_counts, None).signals
    blend = np.array([*(_WEIGHTS.get(name, 0) for name in signals), _BIAS], np.float32)
    calibrator = Calibrator(signals, frozen(blend), frozen(np.zeros((0, len(signals) + 2), np.float32)))
    labels_a_row = float(np.diff(data.Y.indptr)[is_real].mean())
    stage = PassageStage(lengths, lengths.far_longer, labels_a_row, log_counts, calibrator)
    return stage if data.examples is None else _fitted_to(data.examples, stage, first, training)


def _fitted_to(examples: Fold, stage: PassageStage, first: FirstStage, training: Training) -> PassageStage:
    rows = training.scalings.apply(examples.rows, np.arange(examples.rows.n_rows))
    scratch = new_scratch(sum(training.scalings.widths.values()), training.Y.n_columns)
    expected, signals = _scored(rows, stage, first, training.params.shortlist_size, scratch)
    labels, truth = expected.indices, examples.truth.contains(expected)
    sums = examples.truth.column_counts(), np.bincount(labels, expected.data, expected.n_columns)
    habits = Habits(*(frozen(each.astype(np.float32)) for each in sums))
    # An example's own labels are taken out, as they will be for a new text.
    own_habits = Habits.signals_of(habits.observed[labels] - truth, habits.expected[labels] - expected.data)
    pairs = Pairs(np.ascontiguousarray(np.hstack([signals, own_habits.T])), truth, np.ones(len(truth), np.float32))
    names, start = panel_of(first, stage.lengths, stage.log_counts, habits).signals, Blend(_WEIGHTS, _BIAS)
    calibrator = fit_calibrator(names, start, pairs, training.params.random_state, training.workers)
    least_length = _least_length(stage.lengths, Lengths.of(_lengths(examples.rows, training.workers)))
    return replace(stage, least_length=least_length, calibrator=calibrator, habits=habits)


def _scored(examples: Rows, stage: PassageStage, first: FirstStage, size: int, scratch: Scratch) -> tuple[Csr, F32]:
    """The examples' probabilities, and a row of signals for each."""
    probabilities, signals = [], []
    for start in range(0, examples.n_rows, _EXAMPLES_AT_ONCE):
        evidence = stage.evidence(first, examples.slice(start, start + _EXAMPLES_AT_ONCE), size, scratch)
        probabilities.append(stage.probabilities(evidence))
        signals.append(evidence.table[:, : len(evidence.labels.indices)].T)
    return stack_rows(probabilities), np.concatenate(signals)


def _least_length(training: Lengths, examples: Lengths) -> int:
    """Texts as short as most training rows stay with the first stage, unless the examples are that short too."""
    return min(examples.short, training.far_longer) if examples.usual > training.long else 0


def _lengths(rows: Rows, workers: Workers) -> np.ndarray:
    return mapped("Measuring texts", len, np.int64, rows.texts, workers)
