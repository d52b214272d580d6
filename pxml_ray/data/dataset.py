"""Rows and their labels, and the alignment of two label spaces by name."""

import logging
import sys
import unicodedata
from collections.abc import Iterable, Sequence
from numbers import Integral
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix

from ..errors import InputError
from ..sparse import as_csr
from .names import Names, number_names
from .text import as_texts

logger = logging.getLogger("pxml_ray")


class Like(Protocol):
    """What a Dataset can be aligned with: another one, a Model or a fitted estimator."""

    @property
    def label_names(self) -> Names: ...

    @property
    def n_features(self) -> int | None: ...


class Dataset:
    """`X` is a CSR matrix of features or a list of texts; column l of the 0/1 CSR matrix `Y` is `label_names[l]`."""

    _aligned_with: Names | None = None

    def __init__(self, X: Any, Y: Any, label_names: Sequence[str] | None = None) -> None:
        self.X: Any = as_texts(X)
        if self.X is None:
            self.X = _as_matrix(X, "X")
        self.Y = _as_matrix(Y, "Y")
        if (self.Y.data < 0).any():
            raise InputError("Y has negative entries; give 1 for a row's labels and 0 for the others")
        self.Y.data = np.ones_like(self.Y.data)
        self.label_names = Names(self.Y.shape[1]) if label_names is None else _checked_names(label_names)
        # Lets `metrics.evaluate` notice test labels that were read without `like=`.
        self.Y.label_names = self.label_names
        n_rows = len(self.X) if self.has_texts else self.X.shape[0]
        if n_rows != len(self):
            raise InputError(f"X has {n_rows} rows and Y has {len(self)}")
        if len(self.label_names) != self.Y.shape[1]:
            raise InputError(f"Y has {self.Y.shape[1]} columns, but there are {len(self.label_names)} label names")

    @classmethod
    def from_texts(cls, texts: Any, label_lists: Iterable[Iterable[str | int]], like: Like | None = None) -> "Dataset":
        """A Dataset from each row's text (or features) and the names of its labels."""
        dataset = cls(texts, *label_matrix([label_names_of(labels) for labels in label_lists]))
        return dataset if like is None else dataset.aligned(like)

    @property
    def has_texts(self) -> bool:
        return isinstance(self.X, list)

    @property
    def n_features(self) -> int | None:
        """The width of X; None for texts."""
        return None if self.has_texts else int(self.X.shape[1])

    def __len__(self) -> int:
        return int(self.Y.shape[0])

    def __repr__(self) -> str:
        rows = "texts" if self.has_texts else f"rows of {self.n_features:,} features"
        return f"Dataset({len(self):,} {rows}, {len(self.label_names):,} labels)"

    def take(self, rows: ArrayLike | slice) -> Self:
        """The given rows, with the same label ids."""
        chosen = np.arange(len(self))[rows]  # type: ignore[index]
        X = [self.X[row] for row in chosen] if self.has_texts else self.X[chosen]
        return type(self)(X, self.Y[chosen], self.label_names)

    def aligned(self, like: Like) -> "Dataset":
        """The same rows with `like`'s feature width and label ids. Labels that it lacks get the ids after its own."""
        known = like.label_names
        if self._aligned_with is known and self.n_features == like.n_features:
            return self
        if self.label_names.starts_with(known) or known.starts_with(self.label_names):
            names, ids = max(known, self.label_names, key=len), self.Y.indices
        else:
            used, entries = np.unique(self.Y.indices, return_inverse=True)
            own = self.label_names.take(used.tolist())
            names = known.extended(own)
            ids = names.find(own)[entries]
        Y = csr_matrix((self.Y.data, ids, self.Y.indptr), shape=(len(self), len(names)))
        X = self._features_like(like)
        if n_unseen := np.count_nonzero(ids >= len(known)):
            logger.warning("%d of %d true labels are unseen in training and count as misses.", n_unseen, len(ids))
        aligned = Dataset(X, Y, names)
        aligned._aligned_with = known
        return aligned

    def _features_like(self, like: Like) -> Any:
        width = like.n_features
        if self.has_texts and width is not None:
            raise InputError("these rows are texts, but the training rows were numeric features")
        if self.has_texts or width == self.n_features:
            return self.X
        if width is None:
            raise InputError("these rows are numeric features, but the training rows were texts")
        X = self.X[:, :width]
        X.resize(len(self), width)
        if X.nnz < self.X.nnz:
            logger.warning("Ignored %d values of features beyond the %d used in training.", self.X.nnz - X.nnz, width)
        return X


def label_matrix(label_lists: Sequence[Sequence[str]]) -> tuple[Any, Names]:
    """The matrix of each row's labels, and their names in sorted order."""
    distinct, rows, entries = number_names(label_lists)
    names = Names.of(sorted(distinct))
    ones = np.ones(len(rows), np.float32)
    return csr_matrix((ones, (rows, names.find(distinct)[entries])), shape=(len(label_lists), len(names))), names


def label_names_of(labels: Iterable[Any]) -> list[str]:
    """One row's labels as names: without spaces around them, and with accents written one way."""
    if isinstance(labels, (str, bytes, dict)) or not isinstance(labels, Iterable):
        raise InputError(f"a row's labels must be a list of names, not {labels!r:.60}")
    return [name for label in labels if (name := _label_name(label))]


def _label_name(label: object) -> str:
    if isinstance(label, str) and "\0" not in label:
        return sys.intern(unicodedata.normalize("NFC", label.strip()))  # One copy of a name, however many rows.
    if isinstance(label, Integral) and not isinstance(label, bool):
        return str(label)
    raise InputError(f"a label must be a name or a whole number, not {label!r:.60}")


def _checked_names(names: Sequence[str]) -> Names:
    if isinstance(names, Names):
        return names
    cleaned = [_label_name(name) for name in names]
    if len(set(cleaned)) < len(cleaned):
        raise InputError("two labels have the same name")
    return Names.of(cleaned)


def _as_matrix(matrix: Any, name: str) -> Any:
    """A checked SciPy matrix that, unlike a Csr, its user may change."""
    rows = as_csr(matrix, name)
    return csr_matrix((rows.data, rows.indices, rows.indptr), shape=(rows.n_rows, rows.n_columns), copy=True)
