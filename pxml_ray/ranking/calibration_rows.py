"""Which rows the calibrator learns from: some that are held out or, if rows are few, each in its turn."""

import math
from dataclasses import replace

import numpy as np

from ..data.holdout import count_groups, first_copies, held_out_rows, shuffled
from ..data.near_copies import copy_groups
from ..kernels.jit import I64
from ..params import Params
from ..workers import Workers
from .training_set import Fold, TrainingSet

_LEAST_FOLDS, _FOLDS_IF_FEW, _FEW_ROWS = 4, 8, 2400


def with_calibration_rows(
    data: TrainingSet, usable: I64, n_held_out: int, params: Params, workers: Workers
) -> TrainingSet:
    """`data` with near copies in one group, and with folds if holding out `n_held_out` rows would leave too few."""
    if data.plan.views[0].name not in data.plan.unscaled:  # A cosine says nothing of such a view's rows.
        X, inputs = data.rows.first, data.rows.inputs
        data = replace(data, groups=workers.spool.moved(copy_groups(X, data.Y, data.groups, inputs, workers)))
    real = usable[~data.is_name[usable]]
    n_groups = count_groups(data.groups[real])
    if n_groups < 2 or n_held_out * n_groups >= params.calibration_rows * len(real):
        return data
    groups = np.unique(shuffled(data.groups[real], params.random_state + 1), return_inverse=True)[1]
    n_folds = min(_FOLDS_IF_FEW, n_groups)
    if n_groups >= _FEW_ROWS:
        n_folds = max(n_groups // params.calibration_rows, _LEAST_FOLDS)
    n_used = min(math.ceil(params.calibration_rows * n_folds / n_groups), n_folds)
    return replace(data, folds=tuple(_fold(data, usable, real[groups % n_folds == fold]) for fold in range(n_used)))


def _fold(data: TrainingSet, usable: I64, held: I64) -> Fold:
    # Copies of a row are no further evidence.
    distinct = held[first_copies(data.groups[held])]
    return Fold(data.rows.take(distinct), data.Y.take(distinct), None, data.take(np.setdiff1d(usable, held)))


def held_out_last(data: TrainingSet, usable: I64, n_held_out: int, seed: int) -> tuple[I64, int]:
    """The usable rows with those to hold out at the end, and how many come before them."""
    if not n_held_out:
        return usable, len(usable)
    held, is_real = np.zeros(len(usable), bool), ~data.is_name[usable]
    held[is_real] = held_out_rows(data.groups[usable[is_real]], n_held_out, seed)
    return np.concatenate([usable[~held], usable[held]]), len(usable) - int(np.count_nonzero(held))
