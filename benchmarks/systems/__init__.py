"""One adapter per system. Each runs in its system's own environment, so only NumPy and SciPy can be assumed."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

import numpy as np

from ..storage import Arrays, Matrix, load_matrix

PEERS = ("pecos", "omikuji", "napkinxc")
FLAGSHIP = "pfastrexml+"
PUBLISHED = ("pfastrexml", "pfastxml", "fastxml")
TOP = 5
SHORTLIST = 100


class System(ABC):
    """Conversions (`training_input`, `batch_input`, `row_input`) are never timed; `fit` and `predict*` are."""

    def __init__(self, name: str, threads: int, folder: Path) -> None:
        self.name, self.threads, self.folder = name, threads, folder
        self.model: Any = None

    def training_input(self, data: Path) -> tuple[Any, ...]:
        return load_matrix(data, "Xtrain"), load_matrix(data, "Ytrain")

    @abstractmethod
    def fit(self, *training_input: Any) -> None: ...

    @abstractmethod
    def save(self) -> None:
        """Write the model into `self.folder`, and get ready to predict at full speed."""

    def batch_input(self, X: Matrix) -> Any:
        return X

    def row_input(self, row: Matrix) -> Any:
        return self.batch_input(row)

    @abstractmethod
    def predict(self, batch: Any, k: int) -> Any:
        """The top `k` of each row, in the system's own form."""

    def predict_row(self, row: Any, k: int) -> Any:
        return self.predict(row, k)

    @abstractmethod
    def answers(self, X: Matrix) -> Arrays:
        """What `scoring.score` needs: from a peer, the `labels` and `scores` of its shortlist."""


def create(name: str, threads: int, folder: Path) -> System:
    """The peer `name`, or pxml-ray with the method `name`."""
    system: System = import_module(f".{name if name in PEERS else 'ours'}", __name__).Adapter(name, threads, folder)
    return system


def padded(rankings: Iterable[Sequence[tuple[int, float]]], n_rows: int) -> Arrays:
    """Each row's (label, score) pairs as two arrays, padded with -1 and 0."""
    labels, scores = np.full((n_rows, SHORTLIST), -1, np.int32), np.zeros((n_rows, SHORTLIST), np.float32)
    for row, pairs in enumerate(rankings):
        if pairs:
            labels[row, : len(pairs)], scores[row, : len(pairs)] = zip(*pairs, strict=True)
    return {"labels": labels, "scores": scores}


def as_pairs(matrix: Matrix) -> Iterable[list[tuple[int, float]]]:
    """Each row of a CSR matrix as (column, value) pairs."""
    for start, stop in zip(matrix.indptr[:-1], matrix.indptr[1:], strict=True):
        yield list(zip(matrix.indices[start:stop].tolist(), matrix.data[start:stop].tolist(), strict=True))
