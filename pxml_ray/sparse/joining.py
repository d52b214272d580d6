"""One matrix from blocks of rows."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..runtime.cores import on_cores, ranges_for_cores
from ..runtime.spool import IN_MEMORY, GrowingArray, Spool
from .compact import Compact
from .matrix import Csr

Offsets = NDArray[np.int64]


def stack_rows(blocks: Sequence[Csr], spool: Spool = IN_MEMORY) -> Csr:
    offsets = _GrowingOffsets(spool)
    for block in blocks:
        offsets.append(block.indptr)
    indices, data = spool.joined([block.indices for block in blocks]), spool.joined([block.data for block in blocks])
    return Csr(offsets.finished(), indices, data, blocks[0].n_columns)


def stack_compact(blocks: Sequence[Compact], spool: Spool = IN_MEMORY) -> Compact:
    whole = GrowingCompact(spool)
    for block in blocks:
        whole.append(block)
    return whole.finished()


class GrowingCompact:
    """A matrix made of blocks of rows in turn. There is at least one, and all have one width and one size of value."""

    def __init__(self, spool: Spool) -> None:
        self._offsets, self._content = _GrowingOffsets(spool), GrowingArray(np.uint8, spool)

    def append(self, block: Compact) -> None:
        self._offsets.append(block.indptr)
        self._content.append(block.content)
        self._sizes = block.n_columns, block.entry_size, block.value_size

    def finished(self) -> Compact:
        return Compact(self._offsets.finished(), self._content.finished(), *self._sizes)


class _GrowingOffsets(GrowingArray):
    """The `indptr` of blocks that are put one under another."""

    def __init__(self, spool: Spool) -> None:
        super().__init__(np.int64, spool)
        super().append(np.zeros(1, np.int64))
        self._n_entries = 0

    def append(self, part: Offsets) -> None:
        super().append(part[1:] + self._n_entries)
        self._n_entries += int(part[-1])


def made_in_blocks(
    make: Callable[[NDArray[np.int64]], Csr],
    rows: NDArray[np.int64],
    most_entries: NDArray[np.int64],
    spool: Spool = IN_MEMORY,
) -> Csr:
    """`make(rows)` on several cores, given the most entries that each row may get. Full blocks are not held twice."""
    starts = np.zeros(len(rows) + 1, np.int64)
    size = int(np.cumsum(most_entries, out=starts[1:])[-1])
    writers, ranges = (spool.writer(size, np.uint32), spool.writer(size, np.float32)), ranges_for_cores(len(rows), size)

    def put(some: tuple[int, int]) -> tuple[Offsets, int]:
        block = make(rows[slice(*some)])
        for writer, values in zip(writers, (block.indices, block.data), strict=True):
            writer.write(starts[some[0]], values)
        return block.indptr, block.n_columns

    indptrs, widths = zip(*on_cores(put, ranges, size), strict=True)
    indices, data = (writer.finished() for writer in writers)
    if sum(indptr[-1] for indptr in indptrs) == size:
        return Csr(spool.joined([starts]), indices, data, widths[0])
    places = [slice(starts[row], starts[row] + indptr[-1]) for (row, _), indptr in zip(ranges, indptrs, strict=True)]
    blocks = [Csr(indptr, indices[at], data[at], widths[0]) for indptr, at in zip(indptrs, places, strict=True)]
    return stack_rows(blocks, spool)


def with_new_values(X: Csr, change: Callable[[Csr], Csr], spool: Spool = IN_MEMORY) -> Csr:
    """`change(X)` on several cores, if it changes only the values, and those of each row by themselves."""
    writer = spool.writer(size := len(X.data), np.float32)

    def put(rows: tuple[int, int]) -> None:
        writer.write(int(X.indptr[rows[0]]), change(X.slice(*rows)).data)

    on_cores(put, ranges_for_cores(X.n_rows, size), size)
    return X.with_data(writer.finished())
