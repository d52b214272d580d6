"""Two kinds of input that the public sets lack, made from the demo's real text with a fixed seed."""

from typing import Any

import numpy as np
import numpy.typing as npt
import scipy.sparse as sp
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.preprocessing import normalize

from .storage import Matrix

Split = tuple[Matrix, Matrix, Matrix, Matrix]  # in the order of storage.PARTS


def long_documents(texts: list[str], Y: Matrix, n_train: int = 15_000, n_test: int = 3_800) -> Split:
    """Like EURLex: 4,000 long-tailed labels, about 5 a document, and about 250 to 700 distinct words.

    A document is a few phrases of each of its labels (sometimes none), among many phrases on anything else.
    """
    rng = np.random.default_rng(0)
    words = CountVectorizer(dtype=np.float32).fit_transform(texts)
    phrases_of = _specific_labels(Y, 4_000).T.tocsr()
    topics = normalize(phrases_of @ TfidfTransformer().fit_transform(words))
    label_sets = _related_label_sets(topics, n_train + n_test, rng)
    documents = []
    for labels in label_sets:
        evidence = [rng.choice(phrases_of[label].indices, rng.poisson(3.5)) for label in labels]
        documents.append(np.concatenate([*evidence, rng.integers(len(texts), size=rng.integers(32, 150))]))
    counts = _indicator(documents, len(texts)) @ words
    X = TfidfTransformer(sublinear_tf=True).fit(counts[:n_train]).transform(counts)
    return _split(X, _indicator(label_sets, phrases_of.shape[0]), n_train)


def dense_embeddings(texts: list[str], Y: Matrix, n_train: int = 20_000, n_test: int = 5_000) -> Split:
    """Like sentence embeddings: 384 signed columns of like variance, and an offset that all rows share."""
    rng = np.random.default_rng(0)
    rows = rng.permutation(len(texts))[: n_train + n_test]
    encoder = TfidfVectorizer(analyzer="char_wb", ngram_range=(4, 4), min_df=3, sublinear_tf=True, dtype=np.float32)
    latent = TruncatedSVD(384, n_iter=2, random_state=0).fit_transform(encoder.fit_transform(texts[r] for r in rows))
    rotation = np.linalg.qr(rng.standard_normal((384, 384))).Q
    X = normalize(latent) @ rotation + normalize(rng.standard_normal((1, 384)))
    return _split(sp.csr_matrix(X), Y[rows][:, np.unique(Y[rows].indices)], n_train)


def _specific_labels(Y: Matrix, count: int) -> Matrix:
    """The `count` columns with the most rows, short of those too broad to be one topic."""
    sizes = Y.getnnz(axis=0)
    return Y[:, np.argsort(-np.where(sizes <= 200, sizes, 0), kind="stable")[:count]]


def _related_label_sets(topics: Matrix, count: int, rng: np.random.Generator) -> list[npt.NDArray[Any]]:
    """Sets of labels with Zipf's frequencies: a few drawn freely, the rest from the first one's nearest topics."""
    popularity = rng.permutation(1 / (np.arange(topics.shape[0]) + 4.0) ** 1.1)
    nearest = np.argsort(-(topics @ topics.T).toarray(), axis=1, kind="stable")[:, 1:13]

    def draw(labels: npt.NDArray[Any], size: int) -> npt.NDArray[Any]:
        return rng.choice(labels, size, p=popularity[labels] / popularity[labels].sum())

    free = draw(np.arange(topics.shape[0]), 3 * count).reshape(count, 3)
    return [
        np.union1d(labels[: rng.integers(2, 4)], draw(nearest[labels[0]], int(rng.integers(2, 7)))) for labels in free
    ]


def _indicator(rows: list[npt.NDArray[Any]], width: int) -> Matrix:
    columns = np.concatenate(rows)
    offsets = np.cumsum([0, *map(len, rows)])
    return sp.csr_matrix((np.ones(len(columns), np.float32), columns, offsets), shape=(len(rows), width))


def _split(X: Matrix, Y: Matrix, n_train: int) -> Split:
    return X[:n_train], Y[:n_train], X[n_train:], Y[n_train:]
