"""What a version notes about its data and its scores, for the gate to hold later data against."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ... import metrics
from ...data import Dataset
from ...model import Model
from ..paired import ranked_labels

Answers = NDArray[np.int32]

RECORD_FILE = "record.json"
LEAST_ROWS = 20  # To measure anything on.
# Deep and with no weight on rare labels, since that tells most from few rows.
METRIC = "nDCG@20"

_MOST_ROWS = 4000
_STANDARD_ERRORS = 3.5


@dataclass(frozen=True)
class Score:
    """How well a model's answers fit some rows."""

    mean: float
    chance: float  # What the answers for other rows score on them. Popular labels alone can make this high.
    deviation: float  # Of one row's score.
    n_rows: int

    @classmethod
    def of(
        cls, model: Model | None, rows: Dataset | None, usual: Answers | None = None, least_rows: int = LEAST_ROWS
    ) -> Self | None:
        """On a sample of the labelled `rows`, or None if they are too few.

        Chance is measured with the `usual` answers, or else with those for these rows, shuffled.
        """
        if model is None or rows is None or len(rows := _labelled_sample(rows)) < least_rows:
            return None
        answers, weights = _ranked(model, rows), np.ones(len(rows.label_names))
        decoys = np.resize(np.random.default_rng(0).permutation(answers if usual is None else usual), answers.shape)
        own, chance = (metrics.terms(METRIC, rows.Y, labels, weights).parts for labels in (answers, decoys))
        return cls(float(own.mean()), float(chance.mean()), float(own.std()), len(rows))

    @property
    def skill(self) -> float:
        """The part above chance."""
        return self.mean - self.chance

    @property
    def is_chance(self) -> bool:
        """Whether it is within two standard errors of chance."""
        return bool(self.skill <= 2 * self.deviation / np.sqrt(self.n_rows))

    def falls_below(self, share: float, expected: Score, also_skill: bool = True) -> bool:
        """Whether it, or its skill, is under this share of the `expected`, and not by bad luck."""
        noise = (
            _STANDARD_ERRORS * max(self.deviation, expected.deviation) * np.sqrt(1 / self.n_rows + 1 / expected.n_rows)
        )
        pairs = [(self.mean, expected.mean)] + [(self.skill, expected.skill)] * also_skill
        return any(found < min(share * wanted, wanted - noise) for found, wanted in pairs)

    def __str__(self) -> str:
        return f"{self.mean:.3f} (by chance {self.chance:.3f})"


@dataclass(frozen=True)
class Record:
    size: int  # The distinct rows, or a log's events.
    own_rows: Score | None  # The model's, on rows that it was trained on.
    held_out: Score | None  # That of its fit without the held-out rows, on those.
    item_times: dict[str, float]  # For a log's commonest items, the mean time of their events.

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    @classmethod
    def load(cls, file: Path) -> Self | None:
        """None for a version that did not pass this gate."""
        if not file.is_file():
            return None
        stored = json.loads(file.read_text("utf-8"))
        own_rows, held_out = (stored[name] and Score(**stored[name]) for name in ("own_rows", "held_out"))
        return cls(stored["size"], own_rows, held_out, stored["item_times"])


def usual_answers(model: Model | None, rows: Dataset | None) -> Answers | None:
    """What `model` says of rows on any topic. Beside these, rows on one topic are not all guessed by chance."""
    return None if model is None or rows is None or len(rows) < LEAST_ROWS else _ranked(model, rows)


def _ranked(model: Model, rows: Dataset) -> Answers:
    return np.asarray(ranked_labels(model, rows, metrics.cutoff(METRIC), tail_weight=0))


def n_labelled(rows: Dataset) -> int:
    return int(np.count_nonzero(np.diff(rows.Y.indptr)))


def _labelled_sample(rows: Dataset) -> Dataset:
    labelled = np.flatnonzero(np.diff(rows.Y.indptr))
    return rows.take(np.sort(np.random.default_rng(0).permutation(labelled)[:_MOST_ROWS]))
