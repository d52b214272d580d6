"""Whether character n-grams are worth their cost, by two small models of the same titles."""

import logging
from enum import Enum
from typing import NamedTuple

import numpy as np

from .. import metrics
from ..data import Dataset, Names
from ..data.holdout import held_out_rows
from ..data.identity import row_hashes
from ..data.labels import ones_at
from ..data.options import Reading
from ..data.packed_list import picked
from ..features.base import ViewSpec
from ..features.titles import has_bodies, split_title
from ..features.views import Views
from ..params import Params
from ..ranking.plan import Plan
from ..ranking.training import train_ranker
from ..ranking.training_set import TrainingSet
from ..sparse import Csr, as_csr, stack_rows
from ..workers import Workers
from ..workers.threads import ThreadWorkers

NGRAM_LENGTH = 4
_LEAST_ROWS, _MOST_ROWS, _HELD_OUT_SHARE = 200, 12_000, 0.25
# Words keep a view of their own, so n-grams add something even if they do a little worse alone. But they make training
# three times as long, which counts for more as the rows grow.
_LEAST_GAIN, _GAIN_A_ROW, _MOST_GAIN_NEEDED = -0.02, 1.5e-7, 0.06
_GAIN_FOR_BODIES = 0.3  # They are far longer, and have more words to make up for an unknown form.
_JOB_BYTES = 200_000_000

_log = logging.getLogger("pxml_ray")


class Ngrams(Enum):
    """Where character n-grams are terms."""

    NOWHERE = "words alone"
    IN_TITLES = f"words, and character {NGRAM_LENGTH}-grams in the title"
    EVERYWHERE = f"words and character {NGRAM_LENGTH}-grams"


NGRAM_FIELDS = {"none": Ngrams.NOWHERE, "title": Ngrams.IN_TITLES, "all": Ngrams.EVERYWHERE}


class _Sample(NamedTuple):
    titles: list[str]  # Then the names of the labels.
    Y: Csr
    n_titles: int


def are_ngrams_open(reading: Reading) -> bool:
    """Whether the user's options leave the n-grams to be chosen."""
    return reading.char_ngrams is None and reading.word_ngrams != 0


def choose_ngrams(dataset: Dataset, seed: int, workers: Workers) -> Ngrams:
    """With too few rows to tell, words are left alone."""
    sample = _sample(dataset, seed)
    held = held_out_rows(row_hashes(sample.titles[: sample.n_titles]), int(_HELD_OUT_SHARE * sample.n_titles), seed)
    if held.sum() < _HELD_OUT_SHARE * _LEAST_ROWS:
        return Ngrams.NOWHERE
    shared = sample, np.flatnonzero(held), seed
    words, ngrams = workers.map("Trying n-grams", _score, shared, [0, NGRAM_LENGTH], _JOB_BYTES, resumable=False)
    chosen = Ngrams.NOWHERE
    if ngrams > words * (1 + min(_LEAST_GAIN + _GAIN_A_ROW * len(dataset), _MOST_GAIN_NEEDED)):
        suits_bodies = ngrams > words * (1 + _GAIN_FOR_BODIES) and has_bodies(dataset.X)
        chosen = Ngrams.EVERYWHERE if suits_bodies else Ngrams.IN_TITLES
    _log.info(
        f"Chose {chosen.value}: on {held.sum():,} held-out "
        f"titles, a small model's nDCG@5 was {100 * ngrams:.1f} with n-grams and {100 * words:.1f} without."
    )
    return chosen


def _sample(dataset: Dataset, seed: int) -> _Sample:
    """All the rows of some labels. In a sample of rows each label would have fewer, which favours n-grams."""
    random, Y = np.random.default_rng(seed), as_csr(dataset.Y, "Y")
    counts = Y.column_counts()
    labels = random.permutation(np.flatnonzero(counts))
    if len(dataset) > _MOST_ROWS:
        # No one label may fill the sample.
        labels = labels[np.cumsum(np.minimum(counts[labels], _MOST_ROWS // 20)) <= _MOST_ROWS]
    Y = as_csr(dataset.Y[:, labels], "Y")
    rows = random.permutation(np.flatnonzero(np.diff(Y.indptr)))[:_MOST_ROWS]
    texts = zip(rows.tolist(), picked(dataset.X, rows), strict=True)
    titles = {row: title for row, text in texts if any(map(str.isalnum, title := split_title(text)[0]))}
    names = [""] * len(labels) if dataset.display_names is None else dataset.display_names.take(labels.tolist())
    named = np.flatnonzero(list(map(bool, names)))
    Y = stack_rows(
        [Y.take(np.array(list(titles), int)), ones_at(np.arange(len(named)), named, len(named), len(labels))]
    )
    return _Sample([*titles.values(), *filter(None, names)], Y, len(titles))


def _score(sample: _Sample, held: np.ndarray, seed: int, char_ngrams: int) -> float:
    """nDCG@5 on the `held` rows."""
    workers, fitting = ThreadWorkers(1), np.setdiff1d(np.arange(sample.Y.n_rows), held)
    plan, texts = (
        Plan.of_view(ViewSpec("terms", "text", {"char_ngrams": char_ngrams})),
        [sample.titles[row] for row in fitting],
    )
    views, rows = Views.fit(plan.views, texts, workers)
    Y = sample.Y.take(fitting)
    data = TrainingSet(plan, rows, Y, row_hashes(texts), fitting >= sample.n_titles, Names(Y.n_columns))
    ranker = train_ranker(data, Params.resolve(n_trees=2, tail_weight=0, random_state=seed), workers)
    labels, _ = ranker.top_k(views.encode([sample.titles[row] for row in held]), 5)
    return metrics.evaluate(sample.Y.take(held), labels, ranker.rarity.weights(ranker.params), [5])["nDCG@5"]
