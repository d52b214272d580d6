"""`Model` as a scikit-learn estimator."""

import os
from collections.abc import Iterable
from dataclasses import asdict, fields
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError

from .data import Dataset, Names
from .errors import InputError
from .model import Answer, Model
from .params import DEFAULT_A, DEFAULT_B, DEFAULT_METHOD, Params
from .workers.backends import open_workers
from .workers.threads import count_threads


class PfastreXML(BaseEstimator):  # type: ignore[misc]
    """Ranks up to millions of labels for rows of features or texts.

    A parameter left as None takes its method's default; docs/python.md lists them. The training pair is
    `propensity_a` and `propensity_b`; `evaluation_a` and `evaluation_b` act only on `evaluate` and `score`.
    """

    def __init__(
        self,
        method: str = DEFAULT_METHOD,
        *,
        n_trees: int | None = None,
        max_leaf_size: int | None = None,
        propensity_a: float = DEFAULT_A,
        propensity_b: float = DEFAULT_B,
        c_delta: float | None = None,
        c_rank: float | None = None,
        alpha: float = Params.alpha,
        gamma: float = Params.gamma,
        tail_weight: float | None = None,
        evaluation_a: float = DEFAULT_A,
        evaluation_b: float = DEFAULT_B,
        n_jobs: int | None = None,
        backend: str | None = None,
        random_state: int | None = None,
        progress: bool = False,
    ) -> None:
        self.method = method
        self.n_trees = n_trees
        self.max_leaf_size = max_leaf_size
        self.propensity_a = propensity_a
        self.propensity_b = propensity_b
        self.c_delta = c_delta
        self.c_rank = c_rank
        self.alpha = alpha
        self.gamma = gamma
        self.tail_weight = tail_weight
        self.evaluation_a = evaluation_a
        self.evaluation_b = evaluation_b
        self.n_jobs = n_jobs
        self.backend = backend
        self.random_state = random_state
        self.progress = progress

    def fit(self, X: Any, Y: Any = None) -> Self:
        """Train on a Dataset, or on rows X (a matrix or texts) with labels Y (a 0/1 matrix or lists of names)."""
        params = Params.resolve(**{field.name: getattr(self, field.name, None) for field in fields(Params)})
        dataset = _as_dataset(X, Y)
        with open_workers(self.backend, self.n_jobs, progress=self.progress) as workers:
            self.model_ = Model.fit(dataset, params, workers, self.evaluation_a, self.evaluation_b)
        return self

    def predict_topk(
        self, X: Any, k: int = 5, tail_weight: float | None = None
    ) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Label ids and scores as two (rows, k) arrays, best first, padded with -1 and 0."""
        return self._fitted.predict_topk(X, k, tail_weight, count_threads(self.n_jobs))

    def answers(self, X: Any, k: int = 5, tail_weight: float | None = None) -> list[Answer]:
        """`{"labels": [names], "scores": [...]}` for each row, best first."""
        return self._fitted.answers(X, k, tail_weight, count_threads(self.n_jobs))

    def evaluate(
        self, X: Any, Y: Any = None, ks: Iterable[int] = (1, 3, 5), tail_weight: float | None = None
    ) -> dict[str, float]:
        """Every metric on rows and labels given as to `fit`. A matrix Y of unnamed labels has this model's ids."""
        return self._fitted.evaluate(_as_dataset(X, Y, self.label_names), ks, tail_weight, count_threads(self.n_jobs))

    def score(self, X: Any, Y: Any = None) -> float:
        """PSnDCG@5 under the evaluation A and B."""
        return self.evaluate(X, Y, ks=[5])["PSnDCG@5"]

    def save(self, folder: str | os.PathLike[str]) -> None:
        self._fitted.save(folder)

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        model = Model.load(folder)
        params = {name: value for name, value in asdict(model.params).items() if name in cls._get_param_names()}
        estimator = cls(**params, evaluation_a=model.evaluation_a, evaluation_b=model.evaluation_b)
        estimator.model_ = model
        return estimator

    @property
    def label_names(self) -> Names:
        """The name of each label id."""
        return self._fitted.label_names

    @property
    def n_features(self) -> int | None:
        """The width of the training matrix; None for a model of texts."""
        return self._fitted.n_features

    @property
    def _fitted(self) -> Model:
        try:
            return self.model_
        except AttributeError:
            raise NotFittedError("this PfastreXML is not fitted yet: call fit, or PfastreXML.load") from None


def _as_dataset(X: Any, Y: Any, known: Names | None = None) -> Dataset:
    if isinstance(X, Dataset) != (Y is None):
        raise InputError("give either a Dataset, or rows X and their labels Y")
    if isinstance(X, Dataset):
        return X
    if _holds_names(Y):
        return Dataset.from_texts(X, Y)
    names = getattr(Y, "label_names", None)
    if names is None and known is not None:
        names = known.extended([f"unseen label {i}" for i in range(len(known), np.shape(Y)[-1])])
    return Dataset(X, Y, names)


def _holds_names(Y: Any) -> bool:
    """Whether Y lists label names. Lists of numbers are read as a 0/1 matrix."""
    is_list = isinstance(Y, list | tuple) or getattr(Y, "dtype", None) == np.object_
    return is_list and any(isinstance(label, str) for row in Y if isinstance(row, Iterable) for label in row)
