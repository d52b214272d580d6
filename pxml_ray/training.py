"""From matrices to a Ranker."""

import functools
import logging

import numpy as np

from .errors import InputError
from .holdout import held_out_rows
from .jit import frozen
from .methods.base import TrainingRows
from .params import Params
from .propensity import inverse_propensity_from_counts
from .ranker import Ranker, parts_type
from .scaling import fit_scaling, rows_by_length, scaled_rows
from .sparse import Csr, as_csr
from .workers import Workers
from .workers.threads import ThreadWorkers

_log = logging.getLogger("pxml_ray")


def train_ranker(X: Csr, Y: Csr, params: Params, workers: Workers) -> Ranker:
    X, Y = _usable_rows(X, Y.with_data(np.ones(len(Y.indices), np.float32)))
    method = parts_type(params)
    scaling = fit_scaling(X, method.idf_power())
    held = held_out_rows(X, method.n_held_out(X.n_rows), params.random_state)
    order = np.argsort(held, kind="stable")
    counts = np.bincount(Y.indices, minlength=Y.n_columns)
    weights = inverse_propensity_from_counts(counts, Y.n_rows, params.propensity_a, params.propensity_b)
    rows = TrainingRows(scaled_rows(X, order, scaling), Y.take(order), int((~held).sum()), frozen(weights.astype(np.float32)))
    del X, Y
    return Ranker(params, scaling, method.train(rows, params, workers), counts, rows.X.n_rows)


def _usable_rows(X: Csr, Y: Csr) -> tuple[Csr, Csr]:
    """Rows without labels would act as negatives for every label, and rows without features teach nothing."""
    if X.n_rows != Y.n_rows:
        raise InputError(f"X has {X.n_rows:,} rows but Y has {Y.n_rows:,}")
    usable = (np.diff(X.indptr) > 0) & (np.diff(Y.indptr) > 0)
    if not usable.any():
        raise InputError("no training row has both features and labels")
    if usable.all():
        return X, Y
    _log.info("Left out %s of %s rows, which have no labels or no features.", f"{(~usable).sum():,}", f"{X.n_rows:,}")
    return X.take(usable), Y.take(usable)


@functools.cache
def warm_up() -> None:
    """Compile the kernels or load them from the cache, so that processes started later need only load them."""
    X = as_csr(np.tile(np.eye(4), (15, 1)) + np.arange(60)[:, None] / 1000)
    train_ranker(X, as_csr(np.tile(np.eye(4), (15, 1))), Params.resolve(n_trees=1), ThreadWorkers(1)).top_k(X, 1)
