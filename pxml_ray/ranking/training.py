"""From a training set to a Ranker."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..kernels.jit import F32, compile_all
from ..params import Params
from ..runtime.handover import Handover, taken
from ..sparse import NO_VALUES
from ..workers import Memory, Workers
from .calibration_rows import held_out_last, with_calibration_rows
from .data_sizes import left_to_data, sized
from .methods import METHOD_CLASSES
from .ranker import Ranker
from .scaling import Scalings
from .sizing import Size
from .training_rows import Training, usable_rows
from .training_set import TrainingSet


def train_ranker(
    given: TrainingSet | Handover[TrainingSet],
    params: Params,
    workers: Workers,
    inverse_propensity: ArrayLike | None = None,
) -> Ranker:
    """Train the method that `params` names.

    A set that is handed over is freed once its scaled copy is made. `inverse_propensity`, a value for each label, takes
    the place of the formula in A and B.
    """
    data, method = taken(given), METHOD_CLASSES[params.method]
    usable = workers.spool.moved(usable_rows(data, announce=True))
    given_weights = _checked_weights(inverse_propensity, data.Y.n_columns)
    chosen_sizes, params = left_to_data(params), sized(params, data.rows.first, data.Y)
    workers.prepare((data.content(), params, given_weights), memory_needed(data, params))
    n_held_out = 0 if data.folds else method.n_held_out(int((~data.is_name[usable]).sum()), params)
    if method.is_calibrated and not data.folds:
        data = with_calibration_rows(data, usable, n_held_out, params, workers)
    order, n_fitting = held_out_last(data, usable, 0 if data.folds else n_held_out, params.random_state)
    order = workers.spool.moved(order)
    scalings = Scalings.fit(data, order, n_fitting, method.idf_power)
    training = Training.of(data, order, n_fitting, scalings, given_weights, params, workers)
    del data, usable, order
    return Ranker(params, scalings, training.rarity, workers.unshare(method.train(training)), chosen_sizes)


def memory_needed(data: TrainingSet, params: Params) -> Memory:
    params = sized(params, data.rows.first, data.Y)
    size = Size.of_views(list(data.rows.views.values()), data.Y)
    made = METHOD_CLASSES[params.method].made_bytes(size, data.Y.column_counts(), params)
    return size.memory(made, n_events=len(data.log or ()))


def regrown(ranker: Ranker, data: TrainingSet, params: Params, workers: Workers) -> Ranker:
    """`ranker` under `params`, with its forests grown anew on these rows. Its other parts and label counts stay."""
    usable = usable_rows(data)
    training = Training.of(data, usable, len(usable), ranker.scalings, NO_VALUES, params, workers)
    method = ranker.method.regrown(replace(training, rarity=ranker.rarity))
    return Ranker(params, ranker.scalings, ranker.rarity, workers.unshare(method))


def warm_up() -> None:
    """Compile the kernels or load them from the cache, so that processes started later need only load them."""
    compile_all()


def _checked_weights(given: ArrayLike | None, n_labels: int) -> F32:
    if given is None:
        return NO_VALUES
    weights = np.array(given, np.float32)
    if weights.shape != (n_labels,) or not ((weights >= 1) & (weights <= 1e12)).all():
        raise InputError(f"inverse propensities must be {n_labels:,} numbers from 1 to 1e12, one for each label")
    return weights
