"""The rows that trials are fitted and scored on, and the yardstick. All are fixed for a sweep."""

from typing import NamedTuple, Self

from pxml_ray import metrics
from pxml_ray.data import Dataset
from pxml_ray.data.encoding import Encoded, exclusions
from pxml_ray.errors import InputError
from pxml_ray.params import Params
from pxml_ray.sparse import Csr, as_csr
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
    exclude: Csr | None = None  # What a validation row is never offered: a user's known items.

    @classmethod
    def of(cls, train: Dataset, config: SweepConfig) -> Self:
        fit, validation = train.split(config.validation_share, config.seed)
        if not fit.Y.nnz or not validation.Y.nnz:
            raise InputError(f"too few distinct labelled rows among {len(train)} to hold some out for validation")
        rows = Encoded.of(fit)
        exclude = exclusions(fit.label_names, validation.X, len(validation), validation.exclude, train.reading.repeats)
        weights = metrics.Weights.from_counts(rows.label_counts, rows.n_rows, config.evaluation_a, config.evaluation_b)
        return cls(rows.X, rows.Y, rows.features(validation), as_csr(validation.Y), weights, exclude)

    def score(self, params: Params) -> dict[str, float]:
        """Fit on one thread, and return the validation metrics."""
        ranker = train_ranker(self.X_fit, self.Y_fit, params, ThreadWorkers(1))
        labels = ranker.rank(self.X_validation, 5, exclude=self.exclude).labels
        return metrics.evaluate(self.Y_validation.to_scipy(), labels, self.weights)
