"""Transposing a matrix that no one job holds: jobs turn blocks of rows into pieces, and others gather columns."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..kernels.intrinsics import sealed, signed, span
from ..kernels.jit import F32, I64, U32, ScratchF32, ScratchI64, ScratchU32, entry, frozen, hot_loop, inline
from .matrix import Csr, entries

_MOST_SAMPLED_PIECES = 8
_MOST_BAND_BITS = 5  # A job that wants one column reads its whole band.


class Piece(NamedTuple):
    """A block of rows, sorted by band. A band is 2 ** `band_bits` columns, which share one offset to save space."""

    indptr: I64  # by band
    keys: U32  # a row of the whole matrix, followed by the `band_bits` lowest bits of a column
    data: F32
    band_bits: int
    n_rows: int  # of the whole matrix


def piece_of(block: Csr, first_row: int, n_rows: int) -> Piece:
    """`block` begins at `first_row` of a matrix with `n_rows`."""
    return _piece_of(block, first_row, min(32 - n_rows.bit_length(), _MOST_BAND_BITS), n_rows)


def column_offsets(pieces: Sequence[Piece], start: int, stop: int) -> I64:
    """The number of entries before each column from `start` to `stop`, and after the last."""
    counts = np.zeros(stop - start + 1, np.int64)
    for piece in pieces:
        _count_entries(piece, start, stop, counts[1:])
    return np.cumsum(counts, out=counts)


def estimated_offsets(pieces: Sequence[Piece], n_columns: int) -> I64:
    """`column_offsets` of all columns, from a few of the pieces. That is close enough for cutting even blocks."""
    offsets = column_offsets(pieces[:: len(pieces) // _MOST_SAMPLED_PIECES + 1], 0, n_columns)
    n_entries = sum(len(piece.keys) for piece in pieces)
    return np.multiply(offsets, n_entries / max(offsets[-1], 1), out=offsets, casting="unsafe")


def gather_columns(pieces: Sequence[Piece], start: int, stop: int) -> Csr:
    """A row for each column from `start` to `stop`, with the entries of each piece in turn."""
    indptr = column_offsets(pieces, start, stop)
    has_data = any(len(piece.data) for piece in pieces)
    slots, rows, data = indptr.copy(), np.empty(indptr[-1], np.uint32), np.empty(indptr[-1] * has_data, np.float32)
    for piece in pieces:
        _place_entries(piece, start, stop, slots, rows, data)
    return frozen(Csr(indptr, rows, data, pieces[0].n_rows))


@entry
def _piece_of(block: Csr, first_row: int, band_bits: int, n_rows: int) -> Piece:
    slots = np.zeros((block.n_columns >> band_bits) + 3, np.int64)
    for k in span(block.indptr[0], block.indptr[-1]):
        slots[(block.indices[k] >> band_bits) + 2] += 1
    for band in range(1, len(slots)):
        slots[band] += slots[band - 1]
    keys, data = np.empty(slots[-1], np.uint32), np.empty(slots[-1] if len(block.data) else 0, np.float32)
    for row in range(len(block.indptr) - 1):
        for k in entries(block, row):
            band = block.indices[k] >> band_bits
            slot, slots[band + 1] = slots[band + 1], slots[band + 1] + 1
            keys[slot] = (first_row + row << band_bits) + block.indices[k] - (band << band_bits)
            if len(data):
                data[slot] = block.data[k]
    return Piece(sealed(slots[:-1]), sealed(keys), sealed(data), band_bits, n_rows)


@hot_loop
def _count_entries(piece: Piece, start: int, stop: int, counts: ScratchI64) -> None:
    for band in _bands(piece, start, stop):
        for k in entries(piece, band):
            column = _column(piece, band, k)
            if start <= column < stop:
                counts[column - start] += 1


@hot_loop
def _place_entries(piece: Piece, start: int, stop: int, slots: ScratchI64, rows: ScratchU32, data: ScratchF32) -> None:
    """`slots` has the place of each column's next entry."""
    for band in _bands(piece, start, stop):
        for k in entries(piece, band):
            column = _column(piece, band, k)
            if start <= column < stop:
                slot, slots[column - start] = slots[column - start], slots[column - start] + 1
                rows[slot] = piece.keys[k] >> piece.band_bits
                if len(data):
                    data[slot] = piece.data[k]


@inline
def _bands(piece: Piece, start: int, stop: int) -> range:
    return range(start >> piece.band_bits, (stop - 1 >> piece.band_bits) + 1)


@inline
def _column(piece: Piece, band: int, k: int) -> int:
    return (band << piece.band_bits) + signed(piece.keys[k] & (1 << piece.band_bits) - 1)
