"""A trained model: a ranker with the names of its labels and, for texts, its vocabulary."""

import os
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any, Self, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import metrics, storage
from .data import Dataset, Names
from .data.text import Vocabulary, as_texts
from .errors import InputError
from .params import DEFAULT_A, DEFAULT_B, Params, checked_number
from .ranker import Ranker
from .sparse import Csr, as_csr
from .training import train_ranker
from .workers import Workers

_RANKER = "ranker."


class Answer(TypedDict):
    labels: list[str]
    scores: list[float]


@dataclass(frozen=True, eq=False, repr=False)
class Model:
    """Predicts, evaluates, saves and loads without scikit-learn, Ray or MLflow.

    `label_counts` and `n_rows` count every row given to `fit`, as `metrics.inverse_propensity` does. With the
    evaluation A and B they fix the yardstick, which the training pair in `params` never moves.
    """

    ranker: Ranker
    label_names: Names
    vocabulary: Vocabulary | None
    label_counts: NDArray[np.int64]
    n_rows: int
    evaluation_a: float = DEFAULT_A
    evaluation_b: float = DEFAULT_B

    @classmethod
    def fit(
        cls,
        dataset: Dataset,
        params: Params,
        workers: Workers,
        evaluation_a: float = DEFAULT_A,
        evaluation_b: float = DEFAULT_B,
    ) -> Self:
        pair = checked_evaluation_pair(evaluation_a, evaluation_b)
        vocabulary, X = Vocabulary.fit_encode(dataset.X) if dataset.has_texts else (None, as_csr(dataset.X))
        Y = as_csr(dataset.Y, "Y")
        ranker = train_ranker(X, Y, params, workers)
        counts = np.bincount(Y.indices, minlength=Y.n_columns)
        return cls(ranker, dataset.label_names, vocabulary, counts, Y.n_rows, *pair)

    @property
    def params(self) -> Params:
        return self.ranker.params

    @property
    def n_features(self) -> int | None:
        """The width of the training matrix; None for a model of texts."""
        return self.ranker.n_features if self.vocabulary is None else None

    def features(self, X: Any) -> Csr:
        """Texts or a matrix as the checked rows that the ranker takes."""
        texts = as_texts(X)
        if texts is None:
            return as_csr(X)
        if self.vocabulary is None:
            raise InputError("this model was trained on numeric features and has no vocabulary for texts")
        return self.vocabulary.encode(texts)

    def predict_topk(
        self, X: Any, k: int = 5, tail_weight: float | None = None, n_jobs: int = 1
    ) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Label ids and scores as two (rows, k) arrays, best first, padded with -1 and 0."""
        return self.ranker.top_k(self.features(X), k, tail_weight, n_jobs)

    def answers(self, X: Any, k: int = 5, tail_weight: float | None = None, n_jobs: int = 1) -> list[Answer]:
        """Each row's label names and scores, best first, with no padding."""
        ids, scores = self.predict_topk(X, k, tail_weight, n_jobs)
        found = ids >= 0
        names, values = self.label_names.take(ids[found].tolist()), scores[found].tolist()
        ends = np.cumsum(found.sum(axis=1)).tolist()
        return [{"labels": names[a:b], "scores": values[a:b]} for a, b in zip([0, *ends], ends, strict=False)]

    def evaluate(
        self, dataset: Dataset, ks: Iterable[int] = (1, 3, 5), tail_weight: float | None = None, n_jobs: int = 1
    ) -> dict[str, float]:
        """`metrics.evaluate` on `dataset`, its labels aligned by name, under the evaluation A and B."""
        ks = list(ks)
        test = dataset.aligned(self)
        labels, _ = self.predict_topk(test.X, max(ks, default=1), tail_weight, n_jobs)
        weights = metrics.Weights.from_counts(self.label_counts, self.n_rows, self.evaluation_a, self.evaluation_b)
        return metrics.evaluate(test.Y, labels, weights, ks)

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the model to a new or empty folder, or in place of another model."""
        storage.write_folder(folder, *self._to_saved())

    def __reduce__(self) -> tuple[Any, ...]:
        return self._from_saved, self._to_saved()

    def _to_saved(self) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
        fields = {
            "params": asdict(self.params),
            "evaluation": {"a": self.evaluation_a, "b": self.evaluation_b},
            "n_rows": self.n_rows,
            "n_features": self.ranker.n_features,
            "n_labels": len(self.label_names),
            "n_numbered_labels": self.label_names.n_numbered,
        }
        arrays = {_RANKER + name: array for name, array in self.ranker.arrays().items()}
        arrays |= {"labels.names": self.label_names.text, "labels.counts": self.label_counts}
        if self.vocabulary is not None:
            arrays |= {"vocabulary.terms": self.vocabulary.terms.text, "vocabulary.idf": self.vocabulary.idf}
        return fields, arrays

    @classmethod
    def load(cls, folder: str | os.PathLike[str]) -> Self:
        """Map a saved model into memory. A damaged one, or one of a later format, is refused."""
        try:
            return cls._from_saved(*storage.read_folder(folder))
        except (KeyError, TypeError, ValueError) as error:
            reason = error if isinstance(error, InputError) else f"its manifest is malformed ({error!r})"
            raise InputError(f"cannot load the model {folder}: {reason}") from None

    @classmethod
    def _from_saved(cls, fields: dict[str, Any], arrays: dict[str, NDArray[Any]]) -> Self:
        own = {name.removeprefix(_RANKER): array for name, array in arrays.items() if name.startswith(_RANKER)}
        ranker = Ranker.from_arrays(Params.resolve(**fields["params"]), own)
        names = Names(int(fields["n_numbered_labels"]), _flat(arrays, "labels.names", np.uint8))
        counts = _flat(arrays, "labels.counts", np.int64)
        if not len(names) == len(counts) == ranker.n_labels:
            raise InputError("its label names and counts do not match its ranker")
        vocabulary = None
        if "vocabulary.terms" in arrays:
            terms = Names(text=_flat(arrays, "vocabulary.terms", np.uint8))
            vocabulary = Vocabulary(terms, _flat(arrays, "vocabulary.idf", np.float32))
            if not len(terms) == len(vocabulary.idf) == ranker.n_features or not (vocabulary.idf >= 1).all():
                raise InputError("its vocabulary does not match its ranker")
        pair = checked_evaluation_pair(**fields["evaluation"])
        return cls(ranker, names, vocabulary, counts, int(fields["n_rows"]), *pair)

    def __repr__(self) -> str:
        return f"Model({self.params.method}, {self.ranker.n_features:,} features, {len(self.label_names):,} labels)"


def checked_evaluation_pair(a: float, b: float) -> tuple[float, float]:
    try:
        return checked_number("propensity_a", a), checked_number("propensity_b", b)
    except InputError as error:
        raise InputError(str(error).replace("propensity", "evaluation", 1)) from None


def _flat(arrays: dict[str, NDArray[Any]], name: str, dtype: type) -> NDArray[Any]:
    if arrays[name].ndim != 1 or arrays[name].dtype != dtype:
        raise InputError(f"{name} is not a flat array of {np.dtype(dtype)}")
    return arrays[name]
