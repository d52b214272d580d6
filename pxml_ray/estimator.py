"""`Model` as a scikit-learn estimator."""

import os
from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from sklearn.base import BaseEstimator
from sklearn.exceptions import NotFittedError
from sklearn.pipeline import Pipeline
from sklearn.utils.validation import validate_data

from . import metrics
from .data import Dataset, Names
from .data.inputs import as_inputs
from .data.kinds import InputKind
from .data.options import Reading
from .data.records import training_records
from .data.targets import as_dataset, stacked_vectors
from .errors import InputError
from .features.rows import Rows
from .metrics.own_propensities import Propensities
from .model import Model
from .model.answers import Answer
from .model.explanation import Explanation
from .params import DEFAULT_A, DEFAULT_B, DEFAULT_METHOD, Params
from .ranking.ranker import MAX_K
from .runtime.cores import CallLimit
from .sparse import Csr
from .workers.backends import open_workers
from .workers.checkpoints import open_checkpoints
from .workers.threads import count_threads

_READING_PARAMETERS = (
    *("word_ngrams", "char_ngrams", "encoder", "calibrate_on"),
    *("category_column", "number_column", "vector_column"),
)

_MOST_SCORED = 1000  # Labels of a row in `decision_function`. The others get 0.


class PfastreXML(BaseEstimator):  # type: ignore[misc]
    """Ranks up to millions of labels for rows of features, texts or items.

    A parameter left as None takes its method's default; docs/reference/python.md lists them. The training pair is
    `propensity_a` and `propensity_b`; `evaluation_a` and `evaluation_b` act only on `evaluate` and `score`.

    The methods that predict share these arguments:
        X: Rows of the kind that `fit` was given.
        k: How many labels to give for each row.
        tail_weight: t in the ranking factor (1/p)^t; by default the estimator's own.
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
        shortlist_size: int | None = None,
        c_label: float = Params.c_label,
        feature_power: float = Params.feature_power,
        neighbours: str = Params.neighbours,
        calibration_rows: int = Params.calibration_rows,
        ngram_fields: str = Params.ngram_fields,
        phrase_length: int = Params.phrase_length,
        half_life_factor: float = Params.half_life_factor,
        ease_penalty: float = Params.ease_penalty,
        window_share: float = Params.window_share,
        ensemble: str = Params.ensemble,
        tail_weight: float | None = None,
        evaluation_a: float = DEFAULT_A,
        evaluation_b: float = DEFAULT_B,
        word_ngrams: int | None = None,
        char_ngrams: int | None = None,
        category_column: Sequence[str] | None = None,
        number_column: Sequence[str] | None = None,
        vector_column: Sequence[str] | None = None,
        encoder: str | None = None,
        calibrate_on: str | os.PathLike[str] | None = None,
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
        self.shortlist_size = shortlist_size
        self.c_label = c_label
        self.feature_power = feature_power
        self.neighbours = neighbours
        self.calibration_rows = calibration_rows
        self.ngram_fields = ngram_fields
        self.phrase_length = phrase_length
        self.half_life_factor = half_life_factor
        self.ease_penalty = ease_penalty
        self.window_share = window_share
        self.ensemble = ensemble
        self.tail_weight = tail_weight
        self.evaluation_a = evaluation_a
        self.evaluation_b = evaluation_b
        self.word_ngrams = word_ngrams
        self.char_ngrams = char_ngrams
        self.category_column = category_column
        self.number_column = number_column
        self.vector_column = vector_column
        self.encoder = encoder
        self.calibrate_on = calibrate_on
        self.n_jobs = n_jobs
        self.backend = backend
        self.random_state = random_state
        self.progress = progress

    def fit(
        self,
        X: Any,
        y: Any = None,
        propensities: Propensities | None = None,
        checkpoints: str | os.PathLike[str] | None = None,
    ) -> Self:
        """Train, and return the estimator.

        Args:
            X: A Dataset; or a matrix, a data frame, a list of texts, of records as dicts, or of `{"items": [...]}`.
            y: Unless X is a Dataset, a 0/1 matrix of rows by labels, or each row's label names or ids.
            propensities: Your own 1/p in place of A and B: a file, a dict by label name, or an array by label id.
            checkpoints: A folder that keeps finished jobs until the fit ends, so that the same call can resume it.
        """
        params = Params.resolve(**{field.name: getattr(self, field.name, None) for field in fields(Params)})
        for name in "n_features_in_", "feature_names_in_":
            self.__dict__.pop(name, None)
        with CallLimit(count_threads(self.n_jobs)):
            dataset = self._training_rows(X, y)
        with (
            open_checkpoints(Path(checkpoints, "fit.checkpoints")) if checkpoints else nullcontext() as kept,
            open_workers(self.backend, self.n_jobs, progress=self.progress, checkpoints=kept) as workers,
        ):
            return self._adopt(Model.fit(dataset, params, workers, self.evaluation_a, self.evaluation_b, propensities))

    def predict_topk(
        self, X: Any, k: int = 5, tail_weight: float | None = None
    ) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Label ids and scores as two (rows, k) arrays, best first, padded with -1 and 0."""
        return self._fitted.predict_topk(
            self._checked(X) if hasattr(X, "columns") else X, k, tail_weight, count_threads(self.n_jobs)
        )

    def answers(self, X: Any, k: int = 5, tail_weight: float | None = None, **filters: Any) -> list[Answer]:
        """Each row's labels by name, with scores and probabilities. `Model.rank` describes the `filters`."""
        return self._fitted.answers(self._checked(X), k, tail_weight, count_threads(self.n_jobs), **filters)

    def explain(self, X: Any, k: int = 5, tail_weight: float | None = None, **options: Any) -> list[list[Explanation]]:
        """What raised each label of each row's answer, and each stage's score. `Model.explain` has the `options`."""
        return self._fitted.explain(self._checked(X), k, tail_weight, **options)

    def predict_proba(self, X: Any, k: int = 100, **filters: Any) -> Any:
        """A sparse (rows, labels) array with the probabilities of each row's k likeliest labels."""
        ids, _, probabilities = self._fitted.rank(self._checked(X), k, 0, count_threads(self.n_jobs), **filters)
        found = ids >= 0
        return csr_array((probabilities[found], (found.nonzero()[0], ids[found])), (len(ids), len(self.label_names)))

    def predict(self, X: Any, min_probability: float = 0.5) -> Any:
        """A sparse 0/1 (rows, labels) array of all labels that are at least this likely."""
        with CallLimit(count_threads(self.n_jobs)):
            rows, k = self._fitted.rows(self._checked(X)), self._fitted.params.shortlist_size
        while True:
            likely = self.predict_proba(rows, k, min_probability=min_probability)
            if np.diff(likely.indptr).max(initial=0) < k or k >= MAX_K:
                return (likely > 0).astype(np.int8)
            k = min(4 * k, MAX_K)

    def decision_function(self, X: Any) -> NDArray[np.float32]:
        """`predict_proba` as a dense array, which scikit-learn's `average_precision` and `roc_auc` scorers need."""
        return np.asarray(self.predict_proba(X, min(len(self.label_names), _MOST_SCORED)).toarray())

    def evaluate(
        self, X: Any, y: Any = None, ks: Iterable[int] = (1, 3, 5), tail_weight: float | None = None
    ) -> dict[str, float]:
        """Every metric on rows and labels given as to `fit`. A matrix y of unnamed labels has this model's ids."""
        with CallLimit(n_threads := count_threads(self.n_jobs)):
            dataset = as_dataset(X if isinstance(X, Dataset) else self._checked(X), y, self.label_names)
            return self._fitted.evaluate(dataset, ks, tail_weight, n_threads)

    def score(self, X: Any, y: Any = None) -> float:
        """PSnDCG@5 under the evaluation A and B."""
        return self.evaluate(X, y, ks=[5])["PSnDCG@5"]

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the model to a new or empty `folder`, or in place of another model."""
        self._fitted.save(folder)

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        """The fitted estimator that was saved in `folder`, with its parameters."""
        model = Model.load(folder)
        stored = model.ranker.settings | model.reading_options
        params = {name: value for name, value in stored.items() if name in cls._get_param_names()}
        return cls(**params, evaluation_a=model.evaluation_a, evaluation_b=model.evaluation_b)._adopt(model)

    @property
    def label_names(self) -> Names:
        """The name of each label id."""
        return self._fitted.label_names

    @property
    def n_features(self) -> int | None:
        """The width of the training matrix; None for a model of texts or items."""
        return self._fitted.n_features

    @property
    def kind(self) -> InputKind:
        """What it was trained on: texts, items or numeric features."""
        return self._fitted.kind

    @property
    def reading(self) -> Reading:
        """How its training file was read."""
        return self._fitted.reading

    @property
    def classes_(self) -> NDArray[np.object_]:
        """`label_names` as an array: the columns of `predict_proba`."""
        return np.array(list(self.label_names), object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.target_tags.required = tags.target_tags.multi_output = True
        return tags

    def _adopt(self, model: Model) -> Self:
        self.model_ = model
        if model.n_features is not None:
            self.n_features_in_ = model.n_features
        return self

    def _training_rows(self, X: Any, y: Any) -> Dataset:
        reading = Reading.of(**{name: getattr(self, name) for name in _READING_PARAMETERS})
        records = training_records(X, reading)
        if reading.other_fields and not records and not isinstance(X, Dataset) and as_inputs(X) is None:
            raise InputError("X is a matrix, which has no named fields; give a data frame or dicts, or name no columns")
        X, reading = records or (X, reading)
        dataset = as_dataset(X if isinstance(X, Dataset) else self._checked(X, reset=True), y)
        given = {name: value for name, value in asdict(reading).items() if value is not None}
        return dataset.replace(reading=replace(dataset.reading, **given))

    def _checked(self, X: Any, reset: bool = False) -> Any:
        """Texts and items as a list. Numbers get scikit-learn's checks, such as of a data frame's column names."""
        if isinstance(X, Csr | Rows):
            return X
        if (inputs := as_inputs(X) if reset else self.kind.inputs_of(X, self.reading)) is not None:
            return inputs
        checks = {"accept_sparse": True, "ensure_all_finite": False, "ensure_min_samples": int(reset)}
        return validate_data(self, stacked_vectors(X), reset=reset, **checks)

    @property
    def _fitted(self) -> Model:
        try:
            return self.model_
        except AttributeError:
            raise NotFittedError("this PfastreXML is not fitted yet: call fit, or PfastreXML.load") from None


@dataclass(frozen=True)
class Scorer:
    """For `scoring=` in scikit-learn: any metric of `evaluate`, such as "PSP@5", also at the end of a Pipeline."""

    metric: str = metrics.DEFAULT_OBJECTIVE
    tail_weight: float | None = None

    def __post_init__(self) -> None:
        metrics.cutoff(self.metric)

    def __call__(self, estimator: Any, X: Any, y: Any) -> float:
        while isinstance(estimator, Pipeline):
            X, estimator = estimator[:-1].transform(X) if len(estimator) > 1 else X, estimator[-1]
        return float(estimator.evaluate(X, y, [metrics.cutoff(self.metric)], self.tail_weight)[self.metric])
