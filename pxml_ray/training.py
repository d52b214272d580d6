"""From matrices to a Ranker."""

import logging

import numpy as np
from numpy.typing import ArrayLike

from .errors import InputError
from .holdout import held_out_rows
from .jit import compile_all, frozen
from .methods.base import TrainingRows
from .params import Params
from .ranker import Ranker, Rarity, parts_type
from .scaling import fit_scaling, scaled_rows
from .sparse import NO_VALUES, Csr
from .workers import Workers

_log = logging.getLogger("pxml_ray")


def train_ranker(
    X: Csr, Y: Csr, params: Params, workers: Workers, inverse_propensity: ArrayLike | None = None
) -> Ranker:
    """`inverse_propensity`, a value for each label, takes the place of the formula in A and B."""
    usable = _usable_rows(X, Y)
    if not usable.all():
        X, Y = X.take(usable), Y.take(usable)
    method = parts_type(params)
    rarity = frozen(Rarity(Y.column_counts(), Y.n_rows, _checked_weights(inverse_propensity, Y.n_columns)))
    scaling = fit_scaling(X, method.idf_power())
    held = held_out_rows(X, method.n_held_out(X.n_rows), params.random_state)
    order = np.argsort(held, kind="stable")
    X, Y = scaled_rows(X, order, scaling), Y.pattern().take(order).with_data(np.ones(len(Y.indices), np.float32))
    rows = TrainingRows(X, Y, int((~held).sum()), frozen(rarity.weights(params).astype(np.float32)))
    return Ranker(params, scaling, rarity, method.train(rows, params, workers))


def warm_up() -> None:
    """Compile the kernels or load them from the cache, so that processes started later need only load them."""
    compile_all()


def _usable_rows(X: Csr, Y: Csr) -> np.ndarray:
    """Rows without labels would act as negatives for every label, and rows without features teach nothing."""
    if X.n_rows != Y.n_rows:
        raise InputError(f"X has {X.n_rows:,} rows but Y has {Y.n_rows:,}")
    usable = (np.diff(X.indptr) > 0) & (np.diff(Y.indptr) > 0)
    if not usable.any():
        raise InputError("no training row has both features and labels")
    if not usable.all():
        _log.info(f"Left out {(~usable).sum():,} of {X.n_rows:,} rows, which have no labels or no features.")
    return usable


def _checked_weights(given: ArrayLike | None, n_labels: int) -> np.ndarray:
    if given is None:
        return NO_VALUES
    weights = np.array(given, np.float32)
    if weights.shape != (n_labels,) or not ((weights >= 1) & (weights <= 1e12)).all():
        raise InputError(f"inverse propensities must be {n_labels:,} numbers from 1 to 1e12, one for each label")
    return weights
