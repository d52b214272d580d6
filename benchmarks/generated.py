"""Learnable, long-tailed data of any shape, from a seed.

Labels and words follow power laws. Labels belong to topics and topics to fields, and each of the three has words of
its own. A row has a label, some more that mostly share its topic, and a mixture of their words and common ones.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp
from numpy.typing import NDArray

from .storage import Matrix

_ROWS_PER_BLOCK = 20_000
_PILOT_ROWS = 5_000
_LABELS_PER_TOPIC = 30
_TOPICS_PER_FIELD = 40
_SHARE_IN_TOPIC = 0.7  # of a row's labels after the first
_MOST_POOLED_WORDS = 2**24
# For a row's labels, their topics and their fields: how many words each has, and their share of the row's words.
_OWN_WORDS = np.array([8, 50, 400])
_OWN_SHARES = np.array([0.15, 0.2, 0.15])


class Shape(NamedTuple):
    n_rows: int
    n_features: int
    n_labels: int
    features_a_row: float = 42
    labels_a_row: float = 3.3


WIKILSHTC = Shape(1_780_000, 1_600_000, 325_000)


class Generator:
    """The first rows are the same whatever `shape.n_rows` is, and test rows come from another stream."""

    def __init__(self, shape: Shape, seed: int = 0) -> None:
        self.shape, self.seed = shape, seed
        self.n_topics = shape.n_labels // _LABELS_PER_TOPIC + 1
        rng = np.random.default_rng(seed)
        # Ids are shuffled, or frequent ones would lie together and flatter the CPU's cache.
        self.label_ids = rng.permutation(shape.n_labels).astype(np.int32)
        self.feature_ids = rng.permutation(shape.n_features).astype(np.int32)
        # The words of a label, topic or field are a window on one pool.
        n_pooled = min(64 * shape.n_labels, _MOST_POOLED_WORDS)
        self.pool = _power_law(rng, shape.n_features, 0.9, n_pooled + _OWN_WORDS.max())
        self.windows = rng.integers(n_pooled, size=(len(_OWN_WORDS), shape.n_labels), dtype=np.int32)
        # A row may draw a word or label twice, so pilots find how many draws give the shape's numbers.
        self.word_draws, self.label_draws = shape.features_a_row, shape.labels_a_row
        for _ in range(4):
            Y = self._draw_labels(rng, _PILOT_ROWS)
            self.word_draws *= shape.features_a_row * _PILOT_ROWS / self._draw_words(rng, Y).nnz
            self.label_draws *= shape.labels_a_row * _PILOT_ROWS / Y.nnz

    def training_blocks(self) -> Iterator[tuple[Matrix, Matrix]]:
        return self._blocks(self.shape.n_rows, stream=0)

    def training_rows(self) -> tuple[Matrix, Matrix]:
        return _stacked(self.training_blocks())

    def test_rows(self, n_rows: int) -> tuple[Matrix, Matrix]:
        return _stacked(self._blocks(n_rows, stream=1))

    def _blocks(self, n_rows: int, stream: int) -> Iterator[tuple[Matrix, Matrix]]:
        for start in range(0, n_rows, _ROWS_PER_BLOCK):
            rng = np.random.default_rng([self.seed, stream, start])
            Y = self._draw_labels(rng, _ROWS_PER_BLOCK)
            X = self._draw_words(rng, Y)
            yield _renumbered(X[: n_rows - start], self.feature_ids), _renumbered(Y[: n_rows - start], self.label_ids)

    def _draw_labels(self, rng: np.random.Generator, n_rows: int) -> Matrix:
        """Labels are numbered by popularity here, and label l is in topic l mod `n_topics`."""
        sizes = 1 + rng.poisson(self.label_draws - 1, n_rows)
        free = _power_law(rng, self.shape.n_labels, 0.8, int(sizes.sum()))
        topics = np.repeat(free[np.cumsum(sizes) - sizes] % self.n_topics, sizes)
        related = free - free % self.n_topics + topics
        in_topic = (rng.random(len(free)) < _SHARE_IN_TOPIC) & (related < self.shape.n_labels)
        return _counted(np.where(in_topic, related, free), sizes, self.shape.n_labels).sign()

    def _draw_words(self, rng: np.random.Generator, Y: Matrix) -> Matrix:
        """Rows of unit length, weighted like tf-idf."""
        sizes = 1 + rng.poisson(rng.gamma(2, (self.word_draws - 1) / 2, Y.shape[0]))
        rows = np.repeat(np.arange(Y.shape[0]), sizes)
        words = _power_law(rng, self.shape.n_features, 1.1, len(rows))
        levels = np.searchsorted(np.cumsum(_OWN_SHARES), rng.random(len(rows)))
        own = levels < len(_OWN_WORDS)
        rows, levels = rows[own], levels[own]
        labels = Y.indices[Y.indptr[rows] + rng.integers(np.diff(Y.indptr)[rows])]
        groups = np.array([self.shape.n_labels, self.n_topics, self.n_topics // _TOPICS_PER_FIELD + 1])
        owners = np.where(levels == 0, labels, labels % self.n_topics % groups[levels])
        places = (_OWN_WORDS[levels] * rng.random(len(rows)) ** 2).astype(np.int32)
        words[own] = self.pool[self.windows[levels, owners] + places]
        X = _counted(words, sizes, self.shape.n_features)
        X.data = ((1 + np.log(X.data)) * np.log(X.indices + 2.0)).astype(np.float32)
        X.data /= np.repeat(np.sqrt(np.add.reduceat(X.data**2, X.indptr[:-1])), np.diff(X.indptr))
        return X


def _power_law(rng: np.random.Generator, n_ranks: int, exponent: float, count: int) -> NDArray[np.int32]:
    """Ranks below `n_ranks`, drawn with a chance that falls as (rank + 1) ** -exponent."""
    power = 1 - exponent
    ranks = (1 + rng.random(count) * ((n_ranks + 1) ** power - 1)) ** (1 / power) - 1
    return np.asarray(np.minimum(ranks, n_ranks - 1), np.int32)


def _counted(ids: NDArray[Any], sizes: NDArray[Any], width: int) -> Matrix:
    matrix = sp.csr_matrix((np.ones(len(ids), np.float32), ids, np.append(0, np.cumsum(sizes))), (len(sizes), width))
    matrix.sum_duplicates()
    return matrix


def _renumbered(matrix: Matrix, ids: NDArray[np.int32]) -> Matrix:
    return sp.csr_matrix((matrix.data, ids[matrix.indices], matrix.indptr), matrix.shape).sorted_indices()


def _stacked(blocks: Iterator[tuple[Matrix, Matrix]]) -> tuple[Matrix, Matrix]:
    X, Y = zip(*blocks, strict=True)
    return sp.vstack(X, "csr"), sp.vstack(Y, "csr")
