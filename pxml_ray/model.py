"""A trained model: a ranker with the names of its labels and, for texts, its vocabulary."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, field
from itertools import chain, compress, pairwise
from typing import Any, NamedTuple, NotRequired, Self, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import metrics, storage
from .best import Ranking
from .data import Dataset, Names
from .data.encoding import Encoded, exclusions
from .data.inputs import Items, as_inputs, kind_of, label_names_of
from .data.text import Analyzer, Vocabulary
from .errors import InputError
from .explanation import Explainer, Explanation
from .own_propensities import Propensities, own_weights
from .params import DEFAULT_A, DEFAULT_B, Params, checked_number
from .ranker import Ranker
from .reading import Reading
from .seen import record_of
from .sparse import Csr, as_csr
from .training import train_ranker
from .workers import Workers

NO_KNOWN_FEATURE = "The model knows none of this input's words, items or features."

_RANKER = "ranker."
_NO_ROWS = np.zeros(0, np.int64)


class Answer(TypedDict):
    """One input's labels, best first."""

    labels: list[str]
    names: NotRequired[list[str]]  # Display names, if the model has them.
    scores: list[float]
    probabilities: list[float]
    unknown_items: NotRequired[list[str]]  # For an input of items.
    note: NotRequired[str]


class _Rows(NamedTuple):
    inputs: list[Any] | None
    features: Csr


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
    display_names: Names | None = None
    reading: Reading = field(default_factory=Reading)  # How the training file was read, and so how others are.
    seen_rows: NDArray[np.int64] = field(default_factory=_NO_ROWS.copy)  # Hashes of the training rows.

    @classmethod
    def fit(
        cls,
        dataset: Dataset,
        params: Params,
        workers: Workers,
        evaluation_a: float = DEFAULT_A,
        evaluation_b: float = DEFAULT_B,
        propensities: Propensities | None = None,
    ) -> Self:
        """The user's own `propensities` take the place of both pairs of A and B."""
        pair, names = checked_evaluation_pair(evaluation_a, evaluation_b), dataset.label_names
        vocabulary, X, Y, counts, n_rows = rows = Encoded.of(dataset)
        own = None if propensities is None else own_weights(propensities, names, counts).by_name(names)
        ranker = train_ranker(X, Y, params, workers, own)
        reading = Reading.of(**dataset.reading.kept())
        return cls(ranker, names, vocabulary, counts, n_rows, *pair, dataset.display_names, reading, record_of(rows))

    @property
    def params(self) -> Params:
        return self.ranker.params

    @property
    def n_features(self) -> int | None:
        """The width of the training matrix; None for a model of texts or items."""
        return self.ranker.n_features if self.vocabulary is None else None

    @property
    def kind(self) -> str:
        """What it was trained on: "texts", "items" or "numeric features"."""
        if self.vocabulary is None:
            return "numeric features"
        return "items" if self.vocabulary.analyzer.items else "texts"

    @property
    def settings(self) -> dict[str, Any]:
        """The parameters and the evaluation pair, as `pxml train --config` takes them."""
        return asdict(self.params) | {"evaluation_a": self.evaluation_a, "evaluation_b": self.evaluation_b}

    @property
    def reading_options(self) -> dict[str, Any]:
        """Those that make a later training file into the same kind of rows and terms."""
        terms = self.vocabulary.analyzer._asdict() if self.vocabulary and self.kind == "texts" else {}
        return {
            name: value
            for name, value in (self.reading.kept() | terms).items()
            if name not in ("items", "trained_until")
        }

    def features(self, X: Any) -> Csr:
        """Texts, items or a matrix as the checked rows that the ranker takes."""
        return self._prepared(X)[1]

    def mask(self, names: Iterable[str | int]) -> NDArray[np.bool_]:
        """True for each label with one of these names. As `deny`, it spares each call the look-ups."""
        return self.label_names.mask(label_names_of(names))

    def predict_topk(
        self, X: Any, k: int = 5, tail_weight: float | None = None, n_jobs: int = 1
    ) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Label ids and scores as two (rows, k) arrays, best first, padded with -1 and 0."""
        if hasattr(X, "indptr"):  # Straight through, for the latency of one row.
            return self.ranker.top_k(as_csr(X), k, tail_weight, n_jobs)
        return self.rank(X, k, tail_weight, n_jobs)[:2]

    def rank(
        self,
        X: Any,
        k: int = 5,
        tail_weight: float | None = None,
        n_jobs: int = 1,
        *,
        exclude: Sequence[Iterable[str | int] | None] | None = None,
        deny: Iterable[str | int] | NDArray[np.bool_] | None = None,
        min_probability: float = 0.0,
        repeats: bool | None = None,
    ) -> Ranking:
        """`predict_topk` with probabilities, and with filters that act before the cut to k.

        `exclude` has label names for each input, and `deny` names, or a `mask`, for all of them. Names that the model
        lacks are ignored. An input's own items are left out too, unless `repeats` is asked for here or in training.
        """
        inputs, features = self._prepared(X)
        repeats = self.reading.repeats if repeats is None else repeats
        excluded = exclusions(self.label_names, inputs, features.n_rows, exclude, repeats)
        denied: Any = deny if deny is None or getattr(deny, "dtype", None) == np.bool_ else self.mask(deny)
        filters = {"exclude": excluded, "denied": denied, "min_probability": min_probability}
        return self.ranker.rank(features, k, tail_weight, n_jobs, **filters)

    def answers(
        self, X: Any, k: int = 5, tail_weight: float | None = None, n_jobs: int = 1, **filters: Any
    ) -> list[Answer]:
        """`rank`, which describes the `filters`, with labels by name and no padding."""
        rows = self._prepared(X)
        ids, scores, probabilities = self.rank(rows, k, tail_weight, n_jobs, **filters)
        found = ids >= 0
        chosen = ids[found].tolist()
        flat: dict[str, list[Any]] = {"labels": self.label_names.take(chosen)}
        if self.display_names is not None:
            flat["names"] = [
                name or label for name, label in zip(self.display_names.take(chosen), flat["labels"], strict=True)
            ]
        flat |= {"scores": scores[found].tolist(), "probabilities": probabilities[found].tolist()}
        spans = pairwise([0, *np.cumsum(found.sum(axis=1)).tolist()])
        answers: list[Any] = [{key: values[start:stop] for key, values in flat.items()} for start, stop in spans]
        if rows.inputs and self.kind == "items":
            unknown = self._unknown_items(rows.inputs)
            for answer, items in zip(answers, rows.inputs, strict=True):
                answer["unknown_items"] = [item for item in dict.fromkeys(items) if item in unknown]
        for row in np.flatnonzero(~found[:, 0]).tolist():
            # Filters may as well have emptied the answer.
            if not self.ranker.scaling.weights[rows.features.slice(row, row + 1).indices].any():
                answers[row]["note"] = NO_KNOWN_FEATURE
        return answers

    def explain(
        self,
        X: Any,
        k: int = 5,
        tail_weight: float | None = None,
        *,
        labels: Iterable[str | int] | None = None,
        n_features: int = 10,
        **filters: Any,
    ) -> list[list[Explanation]]:
        """For each input, why each label of its answer, or each of `labels`, has its score."""
        rows = self._prepared(X)
        asked = None if labels is None else label_names_of(labels)
        if unknown := [name for name in asked or () if self.label_names.find([name])[0] < 0]:
            raise InputError(f"the model has no label {unknown[0]!r:.80}")
        if not isinstance(n_features, int) or n_features < 0:
            raise InputError(f"n_features must be a whole number from 0 up, not {n_features!r}")
        terms = Names(self.ranker.n_features) if self.vocabulary is None else self.vocabulary.terms
        explained: list[Any] = []
        for row, ranked in enumerate(self.rank(rows, k, tail_weight, **filters).labels):
            answered = ranked[ranked >= 0]
            explainer = Explainer(self.ranker, rows.features.slice(row, row + 1), answered, k, tail_weight)
            ids = (answered if asked is None else self.label_names.find(asked)).tolist()
            explained.append([self._describe(label) | explainer.explain(label, terms, n_features) for label in ids])
        return explained

    def _describe(self, label: int) -> dict[str, Any]:
        name = self.label_names[label]
        shown = {} if self.display_names is None else {"name": self.display_names[label] or name}
        return {"label": name, **shown, "training_rows": int(self.label_counts[label])}

    def evaluate(
        self,
        dataset: Dataset,
        ks: Iterable[int] = (1, 3, 5),
        tail_weight: float | None = None,
        n_jobs: int = 1,
        *,
        weights: metrics.Weights | None = None,
        deny: Iterable[str | int] | NDArray[np.bool_] | None = None,
    ) -> dict[str, float]:
        """`metrics.evaluate` on `dataset`, its labels aligned by name; by default under the model's `weights`."""
        ks = list(ks)
        test = dataset.aligned(self)
        filters: dict[str, Any] = {"exclude": test.exclude, "deny": deny, "repeats": test.reading.repeats}
        labels = self.rank(test.X, max(ks, default=1), tail_weight, n_jobs, **filters).labels
        return metrics.evaluate(test.Y, labels, self.weights if weights is None else weights, ks)

    @property
    def weights(self) -> metrics.Weights:
        """Each label's 1/p in the metrics: the user's own if training had them, else by the evaluation A and B."""
        if (own := self.own_weights) is not None:
            return own
        return metrics.Weights.from_counts(self.label_counts, self.n_rows, self.evaluation_a, self.evaluation_b)

    @property
    def own_weights(self) -> metrics.Weights | None:
        """The user's own 1/p, if it was trained with them. A label that it lacks gets the largest."""
        given = self.ranker.rarity.given_weights
        return metrics.Weights.of(given, float(given.max()), self.label_names) if len(given) else None

    def _prepared(self, X: Any) -> "_Rows":
        if isinstance(X, _Rows):
            return X
        if isinstance(X, list | tuple) and self.kind == "items":
            X = [{"items": row} if isinstance(row, list | set) or type(row) is tuple else row for row in X]
        if (inputs := as_inputs(X)) is None:
            return _Rows(None, as_csr(X))
        if not inputs:
            return _Rows(None, as_csr(np.empty((0, self.ranker.n_features))))
        if self.vocabulary is None or kind_of(inputs) != self.kind:
            advice = '; give each row as {"items": [...]}' * (self.kind == "items")
            raise InputError(
                f"this model was trained on {self.kind} and has no vocabulary for {kind_of(inputs)}{advice}"
            )
        return _Rows(inputs, self.vocabulary.encode(inputs))

    def _unknown_items(self, rows: list[Items]) -> set[str]:
        """Those that training saw neither among earlier items nor among later ones."""
        assert self.vocabulary is not None
        items = list(set(chain.from_iterable(rows)))
        return set(compress(items, (self.vocabulary.terms.find(items) < 0) & (self.label_names.find(items) < 0)))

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
            "reading": self.reading.kept(),
        }
        arrays = {_RANKER + name: array for name, array in self.ranker.arrays().items()}
        arrays |= {
            "labels.names": self.label_names.text,
            "labels.counts": self.label_counts,
            "rows.seen": self.seen_rows,
        }
        if self.display_names is not None:
            arrays["labels.display_names"] = self.display_names.text
        if self.vocabulary is not None:
            fields["analyzer"] = self.vocabulary.analyzer._asdict()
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
        shown = (
            Names(text=_flat(arrays, "labels.display_names", np.uint8)) if "labels.display_names" in arrays else None
        )
        if not len(names) == len(counts) == len(names if shown is None else shown) == ranker.n_labels:
            raise InputError("its label names and counts do not match its ranker")
        vocabulary = None
        if "vocabulary.terms" in arrays:
            terms = Names(text=_flat(arrays, "vocabulary.terms", np.uint8))
            vocabulary = Vocabulary(terms, _flat(arrays, "vocabulary.idf", np.float32), Analyzer(**fields["analyzer"]))
            if not len(terms) == len(vocabulary.idf) == ranker.n_features or not (vocabulary.idf >= 1).all():
                raise InputError("its vocabulary does not match its ranker")
        pair = checked_evaluation_pair(**fields["evaluation"])
        reading, seen = Reading.of(**fields["reading"]), _flat({"rows.seen": _NO_ROWS} | arrays, "rows.seen", np.int64)
        return cls(ranker, names, vocabulary, counts, int(fields["n_rows"]), *pair, shown, reading, seen)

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
