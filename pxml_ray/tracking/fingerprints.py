"""Hashes by which a row is known again in another file. The registry stores them: a change needs new names there."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest, xxh3_128_hexdigest

from ..data import Dataset
from ..data.words import tokenize
from ..sparse import as_csr

Hashes = NDArray[np.uint64]


def row_hashes(dataset: Dataset) -> Hashes:
    """One for each row's input. Texts with the same words, in any case or order, are the same row."""
    if isinstance(dataset.X, list):
        rows = map(tokenize, dataset.X) if dataset.has_texts else dataset.X
        return _hashes("\0".join(sorted(row)) for row in rows)
    X = as_csr(dataset.X)
    entries = np.column_stack([X.indices, X.data.view(np.uint32)])
    return np.array([xxh3_64_intdigest(entries[a:b].data) for a, b in pairwise(X.indptr.tolist())], np.uint64)


def fingerprint(dataset: Dataset, hashes: Hashes | None = None) -> str:
    """Of the rows with their labels' names, whatever their order and the labels' ids."""
    used, entries = np.unique(dataset.Y.indices, return_inverse=True)
    running = np.concatenate(
        [np.zeros(1, np.uint64), _hashes(dataset.label_names.take(used.tolist()))[entries].cumsum()]
    )
    inputs, labels = row_hashes(dataset) if hashes is None else hashes, np.diff(running[dataset.Y.indptr])
    return xxh3_128_hexdigest(np.column_stack([inputs, labels])[np.lexsort((labels, inputs))].data)


def _hashes(texts: Iterable[str]) -> Hashes:
    return np.array([xxh3_64_intdigest(text.encode(errors="surrogatepass")) for text in texts], np.uint64)
