"""Label centroids, and the inverted index that finds labels by their centroids' features."""

import numpy as np

from ...kernels.intrinsics import dense_dot, sealed, span, unsigned
from ...kernels.jit import F32, entry
from ...kernels.select import keep_largest, sort_falling
from ...sparse import Compact, Csr, GrowingCompact, empty_csr, entries, finished, longest_row, row_length, stack_rows
from ...sparse.pieces import Piece, estimated_offsets, gather_columns, piece_of
from ...sparse.tally import ENOUGH_MEMBERS, pruned_means
from ...workers.blocks import Block, even_blocks
from ..label_rows import LabelRows
from ..training_rows import Training
from .shortlist import Index

FEATURES_PER_LABEL = 100
_SHORTEST_LIST, _LONGEST_LIST, _ROWS_PER_PLACE = 48, 128, 3000
_LISTS_READ, _LEAST_DEPTH = 5, 50
# A label that held-out rows have gets a centroid without those rows and one with them. Any other label needs only one.
# They are numbered by label and then by kind, so that ties never depend on what the held-out rows have.
_BEFORE, _UNCHANGED, _AFTER, _N_KINDS = range(4)


@entry
def squared_lengths(vectors: Csr) -> F32:
    squares = np.empty(len(vectors.indptr) - 1, np.float32)
    for vector in range(len(squares)):
        values = vectors.data[vectors.indptr[vector] : vectors.indptr[vector + 1]]
        squares[vector] = dense_dot(values, values)
    return sealed(squares)


def build_indexes(views: tuple[str, ...], training: Training) -> list[Index]:
    """The index of the labels' centroids over the fitting rows and, if any rows are held out, another over all."""
    X, label_rows, workers = training.matrix(views), training.label_rows, training.workers
    # No one feature of a dense row says much about its labels, so its lists are longer and are read further.
    length, depth = (512, 2000) if X.is_full else (list_length(X.n_rows), _depth(X))
    blocks, workspace = even_blocks(label_rows.work * 4, least_work=X.n_columns // 2), training.workspace(views)
    pieces = workers.map("Finding centroids", _centroid_block, (X, label_rows, training.n_fitting), blocks, workspace)
    kinds = [_BEFORE, _AFTER] if training.n_fitting < training.n_rows else [_AFTER]
    lists = [GrowingCompact(workers.spool) for _ in kinds]

    def take(parts: list[Compact]) -> None:
        for whole, part in zip(lists, parts, strict=True):
            whole.append(part)

    blocks = even_blocks(estimated_offsets(pieces, X.n_columns) // 2, least_work=5000 * len(pieces))
    workers.feed(take, "Indexing labels", _index_block, (pieces, kinds, length), blocks, workspace)
    del pieces
    return [Index(whole.finished(), depth) for whole in lists]


def list_length(n_rows: int) -> int:
    """How many labels the index keeps for a feature. The more rows there are, the more labels share each feature."""
    return min(max(n_rows // _ROWS_PER_PLACE, _SHORTEST_LIST), _LONGEST_LIST)


def _depth(X: Csr) -> int:
    """A row of unit length reads about depth · √length labels. A short row depends most on each of its features."""
    length = list_length(X.n_rows)
    depth = _LISTS_READ * length / np.sqrt(max(len(X.indices) / X.n_rows, 1))
    return int(np.clip(depth, _LEAST_DEPTH, 2 * _LEAST_DEPTH * length / _SHORTEST_LIST))


def _centroid_block(X: Csr, label_rows: LabelRows, n_fitting: int, labels: Block) -> Piece:
    every, fitting = label_rows.of(labels), label_rows._replace(n_seen=n_fitting).of(labels)
    changes = np.diff(every.indptr) > np.diff(fitting.indptr)
    by_kind = (fitting, changes), (fitting, ~changes), (every, changes)
    groups = stack_rows([rows.where(np.repeat(has_kind, np.diff(rows.indptr))) for rows, has_kind in by_kind])
    by_label = groups.take(np.arange(groups.n_rows).reshape(_N_KINDS, -1).T.ravel())
    return piece_of(_index_entries(by_label, X), _N_KINDS * labels[0], _N_KINDS * label_rows.n_labels)


def _index_block(pieces: list[Piece], kinds: list[int], length: int, features: Block) -> list[Compact]:
    lists = gather_columns(pieces, *features)
    return [Compact.of(_strongest_first(_labels_with(lists, kind), length)) for kind in kinds]


@entry
def _labels_with(lists: Csr, kind: int) -> Csr:
    """The entries of the centroids that are of this kind or unchanged, with the ids of their labels."""
    n_rows, end = len(lists.indptr) - 1, unsigned(0)
    out = empty_csr(n_rows, len(lists.data) + 1, lists.n_columns // _N_KINDS)
    for row in range(n_rows):
        for k in entries(lists, row):
            out.indices[end], own = divmod(lists.indices[k], np.uint32(_N_KINDS))
            out.data[end] = lists.data[k]
            end += unsigned((own == kind) | (own == _UNCHANGED))
        out.indptr[row + 1] = end
    return finished(out, n_rows)


def _index_entries(label_rows: Csr, X: Csr) -> Csr:
    """Each label's centroid at unit length, scaled to be added to leaf frequencies.

    A rare label's centroid has few entries, so they are large: a power of the count stops them filling the index.
    """
    centroids = pruned_means(label_rows, X, FEATURES_PER_LABEL, most_members=ENOUGH_MEMBERS)
    scales = 0.2 * (np.diff(label_rows.indptr) + 1) ** 0.2 / np.sqrt(squared_lengths(centroids) + 1e-12)
    return centroids.with_data(centroids.data * np.repeat(scales.astype(np.float32), np.diff(centroids.indptr)))


@entry
def _strongest_first(lists: Csr, limit: int) -> Csr:
    """The `limit` entries of greatest magnitude in each row, in falling order."""
    n_rows, width = len(lists.indptr) - 1, longest_row(lists)
    out = empty_csr(n_rows, min(len(lists.data), n_rows * limit), lists.n_columns)
    places, keys = np.empty(width, np.uint32), np.empty(width, np.float32)
    for row in range(n_rows):
        source, target = unsigned(lists.indptr[row]), unsigned(out.indptr[row])
        for k in span(0, row_length(lists, row)):
            places[k], keys[k] = k, abs(lists.data[source + k])
        n_kept = keep_largest(places, keys, row_length(lists, row), limit)
        sort_falling(places, keys, n_kept)
        for k in span(0, n_kept):
            out.indices[target + k] = lists.indices[source + places[k]]
            out.data[target + k] = lists.data[source + places[k]]
        out.indptr[row + 1] = out.indptr[row] + n_kept
    return finished(out, n_rows)
