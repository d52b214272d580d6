"""What one number hides: results by label frequency, calibration, the trade-off, and single answers."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .. import metrics
from ..data import Dataset
from ..metrics.matching import match
from ..model import Model
from .systems import Answers, Bench, ModelSystem, ScoreSystem

K = 5
POWERS = (0, 0.25, 0.5, 0.75, 1, 1.5, 2)
_N_BINS = 10
_N_SAMPLES, _MOST_CHARACTERS = 12, 300


class Calibration(NamedTuple):
    """By bin of probability, for the bins that have answers."""

    stated: NDArray[np.float64]
    observed: NDArray[np.float64]
    sizes: NDArray[np.int64]

    @property
    def error(self) -> float:
        return float(np.abs(self.stated - self.observed) @ self.sizes / max(int(self.sizes.sum()), 1))


class Breakdown:
    """Of each system's top 5. Labels are grouped by training count so that each decile has a tenth of the true test
    labels; labels of one count stay together, so there may be fewer than ten."""

    def __init__(
        self,
        bench: Bench,
        systems: Mapping[str, ModelSystem | ScoreSystem],
        answers: Mapping[str, Answers],
        with_display_names: Iterable[Model | Dataset | None],
    ) -> None:
        self.bench, self._systems, self._answers = bench, systems, answers
        self._with_display_names = [each for each in with_display_names if each is not None]
        truth, counts = self.bench.truth, self.bench.counts
        self.labels = {name: found.labels[:, :K].copy() for name, found in answers.items()}
        self.hits = {name: match(truth, labels, self.bench.weights)[0] > 0 for name, labels in self.labels.items()}
        tops = np.unique(np.quantile(counts[truth.indices], np.arange(1, _N_BINS + 1) / _N_BINS, method="lower"))
        tops[-1] = counts.max()
        self._tops = tops
        self.ranges = [self.range_of(decile, decile) for decile in range(len(tops))]
        self.n_true, self.n_labels = self._by_decile(truth.indices), self._by_decile(np.unique(truth.indices))

    def range_of(self, first: int, last: int) -> str:
        """The training counts of the labels in these deciles and those between them."""
        low, top = self._tops[first - 1] + 1 if first else 0, self._tops[last]
        return f"{low:,}–{top:,}" if top > low else f"{low:,}"

    def deciles(self, name: str) -> dict[str, NDArray[np.float64]]:
        labels, found = self.labels[name], self.labels[name][self.hits[name]]
        return {
            "recall": self._by_decile(found) / self.n_true,
            "coverage": self._by_decile(np.unique(found)) / self.n_labels,
            "share of answers": self._by_decile(labels[labels >= 0]) / max(int((labels >= 0).sum()), 1),
        }

    def coverage(self, name: str) -> tuple[int, int]:
        """How many labels it ever suggests, and how many it ever gets right."""
        labels = self.labels[name]
        return len(np.unique(labels[labels >= 0])), len(np.unique(labels[self.hits[name]]))

    def calibration(self, name: str) -> Calibration | None:
        if (probabilities := self._answers[name].probabilities) is None:
            return None
        given = self.labels[name] >= 0
        stated, hits = probabilities[:, :K][given], self.hits[name][given]
        tenths = np.minimum(stated * _N_BINS, _N_BINS - 1).astype(int)
        _, bins, sizes = np.unique(tenths, return_inverse=True, return_counts=True)
        return Calibration(np.bincount(bins, stated) / sizes, np.bincount(bins, hits) / sizes, sizes)

    def trade_off(self, name: str) -> list[tuple[float, float]]:
        """P@5 and PSnDCG@5 at each power: a model's tail weight, or the re-weighting of a score file."""
        system = self._systems[name]
        rankings = system.answers(POWERS) if system.can_reweight else []
        return [(self._score("P", each.labels), self._score("PSnDCG", each.labels)) for each in rankings]

    def samples(self) -> list[dict[str, Any]]:
        """Random labelled rows, the same on every run."""
        truth = self.bench.truth
        rows = np.sort(np.random.default_rng(0).permutation(np.flatnonzero(np.diff(truth.indptr)))[:_N_SAMPLES])
        return [
            {
                "row": self.bench.test.ids[row] if self.bench.test.ids else row + 1,
                "input": self._input(row),
                "truth": sorted(map(self._label, truth.slice(row, row + 1).indices), key=lambda each: each["count"]),
                "answers": {
                    name: [
                        self._label(label) | {"hit": hit}
                        for label, hit in zip(labels[row], self.hits[name][row], strict=True)
                        if label >= 0
                    ]
                    for name, labels in self.labels.items()
                },
            }
            for row in rows.tolist()
        ]

    def _score(self, metric: str, labels: NDArray[np.int32]) -> float:
        return metrics.terms(f"{metric}@{K}", self.bench.truth, labels, self.bench.weights).value

    def _by_decile(self, labels: NDArray[Any]) -> NDArray[np.int64]:
        return np.bincount(self._tops.searchsorted(self.bench.counts[labels]), minlength=len(self._tops))

    def _input(self, row: int) -> str:
        given = self.bench.test.X[row]
        if hasattr(given, "nnz"):
            return f"{given.nnz:,} features"
        text = given if isinstance(given, str) else ", ".join(given)
        return text[:_MOST_CHARACTERS] + "…" * (len(text) > _MOST_CHARACTERS)

    def _label(self, label: int) -> dict[str, Any]:
        name = self.bench.names[label]
        for source in self._with_display_names:
            if source.display_names and (at := source.label_names.find([name])[0]) >= 0:
                name = source.display_names[at] or name
                break
        return {"name": name, "count": int(self.bench.counts[label])}
