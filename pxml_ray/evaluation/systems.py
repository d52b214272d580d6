"""Models and score files as one kind of thing: each ranks the test rows' labels under the same rules."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..data import Dataset, Names
from ..data.encoding import exclusions
from ..matching import best_places
from ..metrics import Weights
from ..model import Model
from ..sparse import Csr, as_csr
from .scores import Scores, pattern


class Answers(NamedTuple):
    """Two (rows, k) arrays, best first."""

    labels: NDArray[np.int32]  # Padded with -1.
    probabilities: NDArray[Any] | None  # None if the scores are not from 0 to 1.


@dataclass(frozen=True)
class Bench:
    """What all systems share. Arrays follow `names`, which are the test rows' labels and then every system's."""

    test: Dataset
    names: Names
    counts: NDArray[np.int64]  # Of training rows.
    weights: Weights
    denied: NDArray[np.bool_]
    depth: int
    n_jobs: int

    @cached_property
    def truth(self) -> Csr:
        return as_csr(self.test.Y)._replace(n_columns=len(self.names))

    def excluded(self, names: Names) -> Csr | None:
        return exclusions(names, self.test.X, len(self.test), self.test.exclude, self.test.reading.repeats)


@dataclass(frozen=True)
class Scored:
    """A system whose candidates and scores are fixed."""

    bench: Bench
    allowed: Scores

    @classmethod
    def of(cls, bench: Bench, given: Scores) -> Self:
        ids = bench.names.ids_of(given.label_names)[given.labels.indices]
        labels, kept = pattern(given.labels.indptr, ids, len(bench.names)), ~bench.denied[ids]
        if (excluded := bench.excluded(bench.names)) is not None:
            kept &= ~excluded.contains(labels)
        return cls(bench, given._replace(labels=labels, label_names=bench.names).where(kept))

    @property
    def can_reweight(self) -> bool:
        return self.allowed.plain is not None

    def answers(self, power: float | None = None) -> Answers:
        """By its own scores, or by its plain ones times this power of the metrics' 1/p."""
        labels, _, keys, plain, _ = self.allowed
        if power is not None:
            assert plain is not None
            keys = plain * self.bench.weights[labels.indices] ** power
        places = best_places(labels, keys, self.bench.depth)
        entries = np.where(places < 0, -1, places + labels.indptr[:-1, None])
        probabilities = np.append(plain, 0)[entries] if plain is not None and plain.max(initial=0) <= 1 else None
        return Answers(np.append(labels.indices.view(np.int32), np.int32(-1))[entries], probabilities)


class Modelled:
    """One of our models, which answers as it does when served."""

    can_reweight = True

    def __init__(self, bench: Bench, model: Model, features: Csr) -> None:
        self.bench, self.model, self._features = bench, model, features
        self._answers: dict[float, Answers] = {}
        self._ids = np.append(bench.names.ids_of(model.label_names), -1).astype(np.int32)
        self._filters: Any = {"exclude": bench.excluded(model.label_names), "denied": bench.denied[self._ids[:-1]]}

    def answers(self, tail_weight: float | None = None) -> Answers:
        t = self.model.params.tail_weight if tail_weight is None else tail_weight
        if t not in self._answers:
            labels, _, probabilities = self._rank(self.bench.depth, t)
            self._answers[t] = Answers(labels, probabilities)
        return self._answers[t]

    def plain_scores(self) -> Scored:
        """Its whole shortlist with no tail factor, to be re-weighted like any score file."""
        labels, scores, _ = self._rank(max(self.bench.depth, self.model.params.shortlist_size), 0)
        found = labels >= 0
        candidates = pattern(np.append(0, found.sum(axis=1).cumsum()), labels[found], len(self.bench.names))
        plain = scores[found].astype(np.float64)
        return Scored(self.bench, Scores(candidates, self.bench.names, plain, plain))

    def _rank(self, k: int, tail_weight: float | None) -> tuple[NDArray[Any], ...]:
        labels, *rest = self.model.ranker.rank(self._features, k, tail_weight, self.bench.n_jobs, **self._filters)
        return self._ids[labels], *rest
