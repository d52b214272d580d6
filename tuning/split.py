"""The rows that trials are fitted and scored on, and the yardstick. All are fixed for a sweep."""

from typing import NamedTuple, Self

import numpy as np

from pxml_ray import metrics
from pxml_ray.errors import InputError
from pxml_ray.holdout import held_out_rows
from pxml_ray.params import Params
from pxml_ray.sparse import Csr
from pxml_ray.training import train_ranker
from pxml_ray.workers.threads import ThreadWorkers

from .config import SweepConfig


class Split(NamedTuple):
    X_fit: Csr
    Y_fit: Csr
    X_validation: Csr
    Y_validation: Csr
    # From the evaluation A and B. Scored with its own pair, a trial would win by flattening the weights.
    weights: metrics.Weights

    @classmethod
    def of(cls, X: Csr, Y: Csr, config: SweepConfig) -> Self:
        held_out = held_out_rows(X, round(config.validation_share * X.n_rows), config.seed)
        fit, validation = np.flatnonzero(~held_out), np.flatnonzero(held_out)
        Y_fit, Y_validation = Y.take(fit), Y.take(validation)
        if not len(Y_fit.indices) or not len(Y_validation.indices):
            raise InputError(f"too few distinct labelled rows among {X.n_rows} to hold some out for validation")
        counts = np.bincount(Y_fit.indices, minlength=Y.n_columns)
        weights = metrics.Weights.from_counts(counts, len(fit), config.evaluation_a, config.evaluation_b)
        return cls(X.take(fit), Y_fit, X.take(validation), Y_validation, weights)

    def score(self, params: Params) -> dict[str, float]:
        """Fit on one thread, and return the validation metrics."""
        labels, _ = train_ranker(self.X_fit, self.Y_fit, params, ThreadWorkers(1)).top_k(self.X_validation, 5)
        return metrics.evaluate(self.Y_validation.to_scipy(), labels, self.weights)
