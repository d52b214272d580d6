"""A prepared set on disk: four SciPy files that every system's environment can read."""

from pathlib import Path
from typing import Any, TypeAlias

import numpy.typing as npt
import scipy.sparse as sp

Matrix: TypeAlias = Any  # SciPy CSR, or a NumPy array for dense features
Arrays: TypeAlias = dict[str, npt.NDArray[Any]]

PARTS = ("Xtrain", "Ytrain", "Xtest", "Ytest")


def load_matrix(folder: Path, part: str) -> Matrix:
    return sp.csr_matrix(sp.load_npz(folder / f"{part}.npz"))


def save_matrix(folder: Path, part: str, matrix: Matrix) -> None:
    sp.save_npz(folder / f"{part}.npz", matrix, compressed=False)


def as_users_hold_it(X: Matrix) -> Matrix:
    """Embeddings as a NumPy array, anything else unchanged."""
    return X.toarray() if X.nnz > 0.9 * X.shape[0] * X.shape[1] else X
