"""A trained model: its views and its ranker, with the names of its labels."""

from collections.abc import Iterable, Sequence
from functools import cached_property, reduce
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from .. import metrics
from ..data import Dataset
from ..data.inputs import label_names_of
from ..data.kinds import NUMBERS, kind_of
from ..errors import InputError
from ..features.rows import Rows
from ..metrics.own_propensities import Propensities, own_weights
from ..params import DEFAULT_A, DEFAULT_B, Params
from ..ranking.top_k import Ranking
from ..ranking.training import train_ranker
from ..runtime.cores import LEAST_THREADED_SIZE, CallLimit
from ..runtime.handover import Handover, taken
from ..sparse import as_csr
from ..workers import Workers
from .answers import NO_KNOWN_FEATURE, Answer, named_answers
from .categories import Categories
from .design import Design
from .encoding import Encoded
from .exclusions import exclusions
from .explained_answers import explained_answers
from .explanation import Explanation
from .length_notice import LengthNotice
from .plans import choose_design
from .related import SIMILAR, TOGETHER, Related, related_items
from .serialisation import StoredModel, checked_evaluation_pair
from .training_record import TrainingRecord

Labels = Iterable[str | int] | NDArray[np.bool_] | None  # By name, or as a mask.


class Model(StoredModel):
    """Predicts, evaluates, saves and loads without scikit-learn, Ray or MLflow.

    Its methods share these arguments:
        X: The rows, of the kind that it was trained on: a list of texts or of records as dicts, a data frame, a list
            of `{"items": [...]}`, or a matrix.
        k: How many labels to give for each row.
        tail_weight: t in the ranking factor (1/p)^t; by default the model's own.
        n_jobs: How many threads encode and rank the rows.
    """

    @classmethod
    def fit(
        cls,
        dataset: Dataset | Handover[Dataset],
        params: Params,
        workers: Workers,
        evaluation_a: float = DEFAULT_A,
        evaluation_b: float = DEFAULT_B,
        propensities: Propensities | None = None,
        design: Design | None = None,
    ) -> Self:
        """Train a model.

        Args:
            dataset: The labelled rows. If they are handed over, they are freed as soon as they are encoded and scaled.
            params: The method and its parameters.
            workers: Where the jobs run.
            evaluation_a: A of the metrics' propensities.
            evaluation_b: B of the metrics' propensities.
            propensities: The user's own 1/p, in place of both pairs of A and B.
            design: The views and sources; by default they are chosen for the data.
        """
        a, b = checked_evaluation_pair(evaluation_a, evaluation_b)
        rows = taken(dataset)
        design = design or choose_design(rows, params, workers)
        views, data, counts, n_rows = Encoded.of(rows, design, workers)
        names, record = rows.label_names, TrainingRecord.of(rows, data.groups, design.calibration_rows, workers)
        record = record._replace(hashes=workers.spool.moved(record.hashes))
        own = None if propensities is None else own_weights(propensities, names, counts).by_name(names)
        kind, shown, concepts, reading = rows.kind, rows.display_names, rows.concepts, rows.reading.for_model()
        handed = Handover(data)
        del dataset, rows, data, design
        return cls(
            kind=kind,
            views=views,
            ranker=train_ranker(handed, params, workers, own),
            label_names=names,
            display_names=shown,
            concepts=concepts,
            label_counts=counts,
            n_rows=n_rows,
            evaluation_a=a,
            evaluation_b=b,
            reading=reading,
            training_rows=record,
        )

    @property
    def params(self) -> Params:
        """The parameters that it was trained with."""
        return self.ranker.params

    @property
    def n_features(self) -> int | None:
        """The width of the training matrix; None for a model of texts or items."""
        return next(iter(self.views.values())).input_width

    @property
    def n_terms(self) -> int:
        """How many of its first view's terms, items or features the training rows had."""
        name, scaling = next(iter(self.ranker.scalings.by_view.items()))
        return self.views[name].n_features if scaling is None else int(np.count_nonzero(scaling.weights))

    @property
    def input_width(self) -> int:
        """The columns of a matrix that it takes. A model of texts or items with one view takes that view's features."""
        return next(iter(self.views.values())).n_features

    @property
    def settings(self) -> dict[str, Any]:
        """The parameters and the evaluation pair, as `pxml train --config` takes them."""
        return self.ranker.settings | {"evaluation_a": self.evaluation_a, "evaluation_b": self.evaluation_b}

    @property
    def reading_options(self) -> dict[str, Any]:
        """Those that make a later training file into the same kind of rows and terms."""
        options = self.reading.chosen() | self.views.reading_options()
        return {name: value for name, value in options.items() if name != "trained_until"}

    def rows(self, X: Any) -> Rows:
        """`X` in each of the model's views. Every method takes the result in place of `X`, and then skips this work."""
        if isinstance(X, Rows):
            return X
        if (inputs := self.kind.inputs_of(X, self.reading)) is None:
            matrix = as_csr(X)
            # A model of texts or items also takes the features of its one view.
            return self.views.encode(matrix) if self.kind is NUMBERS else self.ranker.checked(matrix)
        if not inputs:
            return Rows({name: as_csr(np.empty((0, width))) for name, width in self.views.widths.items()}, [])
        if (given := kind_of(inputs)) is not self.kind:
            raise InputError(
                f"this model was trained on {self.kind} and has no vocabulary for {given}{self.kind.advice}"
            )
        self._length_notice.check(inputs)
        return self.views.encode(inputs)

    @cached_property
    def _length_notice(self) -> LengthNotice:
        return LengthNotice(getattr(self.ranker.method, "passages", None))

    @property
    def usual_length(self) -> int:
        """The median number of characters in its training texts; 0 if it does not know."""
        return stage.lengths.usual if (stage := self._length_notice.stage) else 0

    @property
    def familiar_lengths(self) -> tuple[int, int] | None:
        """The fewest and most characters of a text beyond which its probabilities are rough; None if it has none."""
        return self._length_notice.familiar

    def has_seen(self, dataset: Dataset) -> NDArray[np.bool_]:
        """True for each row of `dataset` whose input is that of a training row."""
        return self.training_rows.holds(dataset.features_like(self), self.views, self.reading)

    def mask(self, names: Iterable[str | int]) -> NDArray[np.bool_]:
        """True for each label with one of these names. As `deny`, it spares each call the look-ups."""
        return self.label_names.mask(label_names_of(names))

    def denied(
        self, deny: Labels = None, allow: Labels = None, categories: str | Iterable[str] | None = None
    ) -> NDArray[np.bool_] | None:
        """One mask of the labels that these filters of `rank` leave out, or None if there are no filters."""
        masks = [] if deny is None else [self._as_mask(deny, "deny")]
        masks += [] if allow is None else [~self._as_mask(allow, "allow")]
        masks += [] if categories is None else [~self._categories.mask(categories)]
        return reduce(np.logical_or, masks) if masks else None

    def _as_mask(self, labels: Any, option: str) -> NDArray[np.bool_]:
        if getattr(labels, "dtype", None) != np.bool_:
            return self.mask(labels)
        if labels.shape != (len(self.label_names),):
            raise InputError(f"{option} must hold True or False for each of {len(self.label_names):,} labels")
        return np.asarray(labels)

    @cached_property
    def _categories(self) -> Categories:
        return Categories(self.concepts or (), len(self.label_names))

    def predict_topk(
        self, X: Any, k: int = 5, tail_weight: float | None = None, n_jobs: int = 1
    ) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        """Label ids and scores as two (rows, k) arrays, best first, padded with -1 and 0."""
        # Straight through, for the latency of one row.
        if hasattr(X, "indptr") and self.kind is NUMBERS and len(X.data) < LEAST_THREADED_SIZE:
            return self.ranker.top_k(self.views.encode(X), k, tail_weight, n_jobs)
        return self.rank(X, k, tail_weight, n_jobs)[:2]

    def rank(
        self,
        X: Any,
        k: int = 5,
        tail_weight: float | None = None,
        n_jobs: int = 1,
        *,
        exclude: Sequence[Iterable[str | int] | None] | None = None,
        deny: Labels = None,
        allow: Labels = None,
        categories: str | Iterable[str] | None = None,
        min_probability: float = 0.0,
        repeats: bool | None = None,
    ) -> Ranking:
        """`predict_topk` with probabilities, and with filters that act before the cut to k.

        Args:
            exclude: For each row, names of labels to leave out. Names that the model lacks are ignored.
            deny: Names of labels to leave out for all rows, or their `mask`.
            allow: Names of the only labels to suggest, or their `mask`.
            categories: Only labels in one of these categories of the vocabulary are suggested.
            min_probability: Less likely labels are left out.
            repeats: Whether a user's own items may be suggested; by default as in training.

        Returns:
            Label ids, scores and probabilities, as three (rows, k) arrays.
        """
        with CallLimit(n_jobs):
            rows = self.rows(X)
            repeats = self.reading.repeats if repeats is None else repeats
            excluded = exclusions(self.label_names, rows.inputs, rows.n_rows, exclude, repeats)
            denied = self.denied(deny, allow, categories)
            filters: dict[str, Any] = {"exclude": excluded, "denied": denied, "min_probability": min_probability}
            return self.ranker.rank(rows, k, tail_weight, n_jobs, **filters)

    def answers(
        self, X: Any, k: int = 5, tail_weight: float | None = None, n_jobs: int = 1, **filters: Any
    ) -> list[Answer]:
        """For each row, its labels by name, with their scores and probabilities. `rank` describes the `filters`."""
        with CallLimit(n_jobs):
            rows = self.rows(X)
        ranking = self.rank(rows, k, tail_weight, n_jobs, **filters)
        answers = named_answers(ranking, self.label_names, self.display_names)
        for view in self.views.values() if rows.inputs else ():
            for answer, remarks in zip(answers, view.remarks(rows.inputs, self.label_names), strict=False):
                answer.update(remarks)  # type: ignore[typeddict-item]
        if len(empty := np.flatnonzero(ranking.labels[:, 0] < 0)):
            # Filters may as well have emptied an answer.
            for row in empty[self.ranker.scalings.apply(rows, empty).lengths() == 0].tolist():
                answers[row]["note"] = NO_KNOWN_FEATURE
        return answers

    def similar_items(self, items: str | int | Iterable[str | int], k: int = 5, **filters: Any) -> Related:
        """For a model of a log, the items that the same users take and, with a catalogue, those described alike.

        Args:
            items: One item's name, or several.
            filters: `deny`, `allow` and `categories`, as in `rank`.
        """
        return related_items(self, SIMILAR, items, k, self.denied(**filters))

    def bought_together(self, items: str | int | Iterable[str | int], k: int = 5, **filters: Any) -> Related:
        """The items most often in one basket with `items`. It takes the arguments of `similar_items`."""
        return related_items(self, TOGETHER, items, k, self.denied(**filters))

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
        """For each row, why each label of its answer has its score. `rank` describes the `filters`.

        Args:
            labels: Names of labels to explain in place of the answer's.
            n_features: How many words, items or features to list for each label.
        """
        with CallLimit(1):
            rows = self.rows(X)
            ranking = self.rank(rows, k, tail_weight, **filters)
            return list(explained_answers(self, rows, ranking, tail_weight, labels, n_features))

    def evaluate(
        self,
        dataset: Dataset,
        ks: Iterable[int] = (1, 3, 5),
        tail_weight: float | None = None,
        n_jobs: int = 1,
        *,
        weights: metrics.Weights | None = None,
        deny: Labels = None,
    ) -> dict[str, float]:
        """Every metric at each cut-off in `ks`, under keys such as "PSnDCG@5".

        Args:
            dataset: Labelled rows. Their labels are matched with the model's by name.
            weights: Each label's 1/p; by default the model's `weights`.
            deny: As in `rank`.
        """
        ks = list(ks)
        with CallLimit(n_jobs):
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

    def __repr__(self) -> str:
        return f"Model({self.params.method}, {self.ranker.n_features:,} features, {len(self.label_names):,} labels)"
