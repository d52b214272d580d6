"""Large sparse matrices with no second copy: built a block of rows at a time, and shared with SciPy."""

import io
import mmap
from collections.abc import Iterable
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from ..kernels.jit import frozen
from ..runtime.spool import IN_MEMORY, Spool
from ..sparse import Csr

_MAX_INT32 = 2**31 - 1
_TYPES = np.int64, np.uint32, np.float32


def stacked(blocks: Iterable[tuple[Csr, ...]], n_matrices: int, spool: Path | None = None) -> list[Csr]:
    """Each block has the next rows of every matrix. With `spool` they grow in nameless files there, not in memory."""
    with ExitStack() as files:

        def new_file() -> IO[bytes]:
            # BytesIO grows by realloc, which moves a large buffer's pages and does not copy them.
            return io.BytesIO() if spool is None else files.enter_context(TemporaryFile(dir=spool))

        stacks = [_Stack([new_file() for _ in _TYPES]) for _ in range(n_matrices)]
        for block in blocks:
            for stack, rows in zip(stacks, block, strict=True):
                stack.append(rows)
        return [stack.matrix() for stack in stacks]


def folder_of(spool: Spool) -> Path | None:
    """What makes `stacked` keep its arrays where `spool` keeps large ones."""
    return None if spool == IN_MEMORY else Path(gettempdir())


class _Stack:
    """A matrix that grows at its end, and is as wide as its widest block."""

    def __init__(self, files: list[IO[bytes]]) -> None:
        self.files, self.n_entries, self.n_columns = files, 0, 0
        files[0].write(np.int64(0).tobytes())

    def append(self, rows: Csr) -> None:
        arrays = rows.indptr[1:] + self.n_entries, rows.indices, rows.data
        for file, array, dtype in zip(self.files, arrays, _TYPES, strict=True):
            file.write(np.ascontiguousarray(array, dtype).data)
        self.n_entries += len(rows.indices)
        self.n_columns = max(self.n_columns, rows.n_columns)

    def matrix(self) -> Csr:
        indptr, indices, data = map(_content, self.files, _TYPES, strict=True)
        return frozen(Csr(indptr, indices, data, self.n_columns))


def _content(file: IO[bytes], dtype: Any) -> NDArray[Any]:
    if not file.tell():
        return np.empty(0, dtype)
    file.flush()
    buffer = file.getbuffer() if isinstance(file, io.BytesIO) else mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    return np.frombuffer(buffer, dtype)


def as_scipy(rows: Csr, kind: type = csr_matrix) -> Any:
    """A SciPy matrix over the same ids and values, which its user may change unless they are a file's."""
    # The constructor would copy the ids to int64 whenever the offsets need it.
    matrix = kind((rows.n_rows, rows.n_columns), dtype=np.float32)
    matrix.indptr = rows.indptr.astype(np.int32) if len(rows.indices) <= _MAX_INT32 else rows.indptr.view()
    matrix.indices, matrix.data = rows.indices.view(np.int32), rows.data.view()
    for array in matrix.indptr, matrix.indices, matrix.data:
        with suppress(ValueError):
            array.flags.writeable = True
    return matrix
