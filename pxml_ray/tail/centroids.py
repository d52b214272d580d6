"""Label centroids, and the inverted index that finds labels by their centroids' features."""

import numpy as np

from ..jit import F32, frozen
from ..sparse import Csr
from ..tally import pruned_means

K = dict(ix=64, ixp=0.2, lam=0.3, ccap=100)


def squared_lengths(vectors: Csr) -> F32:
    totals = np.concatenate([[0], np.cumsum(np.square(vectors.data), dtype=np.float64)])
    return frozen(np.diff(totals[vectors.indptr]).astype(np.float32))


def index_entries(label_rows: Csr, X: Csr, counts: F32) -> Csr:
    """Each label's centroid at unit length, scaled to be summed with leaf frequencies.

    A rare label's centroid has few entries, so they are large: a power of the count stops them filling the index.
    """
    centroids = pruned_means(label_rows, X, K["ccap"])
    scales = K["lam"] * (counts + 1) ** K["ixp"] / np.sqrt(squared_lengths(centroids) + 1e-12)
    return centroids.with_data(centroids.data * np.repeat(scales.astype(np.float32), np.diff(centroids.indptr)))


def inverted_index(entries: Csr) -> Csr:
    """For each feature, the labels in whose entries it is strongest."""
    n_features = entries.n_columns
    each_alone = Csr(np.arange(n_features + 1), np.arange(n_features, dtype=np.uint32), entries.data[:0], n_features)
    return pruned_means(frozen(each_alone), entries.transposed(), K["ix"])
