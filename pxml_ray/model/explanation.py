"""Why a label got its score: what each stage made of it, and which of the input's features raised it."""

from typing import Any, NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

from ..features.rows import Rows
from ..features.views import Views
from ..ranking.methods.base import Scored
from ..ranking.ranker import Ranker
from ..ranking.tiers import GROWTH
from ..ranking.top_k import Ranking
from .omissions import omissions_of


class Feature(TypedDict):
    feature: str
    name: NotRequired[str]  # An item's display name.
    field: NotRequired[str]  # Of a text or record.
    effect: float  # The share of the label's score that is lost without it.
    part: NotRequired[float]  # Its term in the label's linear score, or in the product with its centroid.


class Match(TypedDict):
    name: str  # One of the label's.
    field: str
    words: str  # Those of the text that were taken for it.


class Explanation(TypedDict):
    label: str
    name: NotRequired[str]
    training_rows: int
    shortlisted: bool
    score: float
    stages: dict[str, float]
    features: list[Feature]
    match: NotRequired[Match]
    reasons: NotRequired[list[str]]  # In sentences, if the endpoint is asked for them.


class Explainer:
    """Scores one row, and the row without each of its words or features in turn."""

    def __init__(self, ranker: Ranker, views: Views, row: Rows, answer: Ranking, tail_weight: float | None) -> None:
        self.ranker, self.tail, self.row = ranker, ranker.tail(tail_weight), row
        self.scaled = ranker.scalings.apply(row, np.zeros(1, np.int64))
        self.answered = dict(
            zip(
                answer.labels.tolist(),
                zip(answer.scores.tolist(), answer.probabilities.tolist(), strict=True),
                strict=True,
            )
        )
        self.tried, self.copies = omissions_of(row, self.scaled, views)
        self._scored: dict[int, Scored] = {}  # The row and its copies, by the size of their shortlists.

    def explain(self, label: int, n_features: int) -> dict[str, Any]:
        size = self._size_that_lists(label)
        if size not in self._scored:
            self._scored[size] = self._score(self.copies, size)
        labels, scores, tail, _ = self._scored[size]
        found = np.flatnonzero(labels.indices == label)
        rows = labels.indptr.searchsorted(found, "right") - 1
        score, *without = np.bincount(rows, scores[found], labels.n_rows).tolist()
        scratch = self.ranker.borrow_scratch()
        reasons = self.ranker.method.explain(self.scaled, label, size, self.tail, self.ranker.params, scratch)
        self.ranker.return_scratch(scratch)
        effects = 1 - np.array(without) / score if score else np.zeros(len(without))
        score = float(np.float32(score) * (tail.factors(label) if tail.power else 1))
        if label in self.answered and "probability" in reasons.stages:  # A later tier is scaled down.
            reasons.stages["probability"] = self.answered[label][1]
        return {
            "shortlisted": 0 in rows,
            "score": self.answered.get(label, [score])[0],
            "stages": reasons.stages | {"tail_factor": float(self.tail.factors(label))},
            "features": self._raising(effects, reasons.parts, n_features),
        } | reasons.details

    def _size_that_lists(self, label: int) -> int:
        """A label of the answer may come from a longer shortlist than the first."""
        size = self.ranker.params.shortlist_size
        while (
            label in self.answered
            and size < self.ranker.n_labels
            and label not in self._score(self.row, size).labels.indices
        ):
            size *= GROWTH
        return size

    def _raising(self, effects: NDArray[Any], parts: dict[tuple[str, int], float], most: int) -> list[dict[str, Any]]:
        """A probability close to 1 hardly moves, so a feature with a positive part is listed whatever its effect."""
        columns = {"effect": effects}
        if parts:
            shares = (omission.columns.items() for omission in self.tried)
            columns["part"] = np.array([sum(parts.get(at, 0.0) * share for at, share in own) for own in shares], float)
        keys = np.array([*columns.values()])
        order = np.lexsort(-keys[::-1])
        return [
            self.tried[at].names | {name: float(values[at]) for name, values in columns.items()}
            for at in order[keys.max(axis=0)[order] > 0][:most]
        ]

    def _score(self, rows: Rows, size: int) -> Scored:
        shortlist = self.ranker.shortlist(rows, np.arange(rows.n_rows), size, self.tail)
        return self.ranker.method.score(shortlist, self.tail, self.ranker.params)
