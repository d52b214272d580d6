"""Large arrays in nameless files. The system can drop their pages at will, so they take none of a process's memory."""

import mmap
import os
from collections import deque
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cached_property
from itertools import accumulate
from tempfile import TemporaryFile, gettempdir
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .cores import on_cores, ranges_for_cores, usable_cores


class ArrayWriter:
    """A flat array in memory, which several threads may fill at once."""

    def __init__(self, size: int, dtype: DTypeLike) -> None:
        self._array = np.empty(size, dtype)

    def write(self, start: int, values: NDArray[Any]) -> None:
        self._array[start : start + len(values)] = values

    def finished(self) -> NDArray[Any]:
        """The array, read-only."""
        self._array.flags.writeable = False
        return self._array


class _FileWriter(ArrayWriter):
    """It does not write through the map, which is slower, and which would crash on a full disk."""

    def __init__(self, size: int, dtype: DTypeLike) -> None:
        self._dtype, self._file = np.dtype(dtype), TemporaryFile()  # noqa: SIM115
        self._file.truncate(size * self._dtype.itemsize)

    def write(self, start: int, values: NDArray[Any]) -> None:
        left, offset = np.ascontiguousarray(values, self._dtype).view(np.uint8), start * self._dtype.itemsize
        try:
            while len(left):
                n_written = os.pwrite(self._file.fileno(), left.data, offset)
                left, offset = left[n_written:], offset + n_written
        except OSError as error:
            raise OSError(error.errno, f"{error.strerror}; set TMPDIR to a larger disk", gettempdir()) from error

    def finished(self) -> NDArray[Any]:
        with self._file:
            return np.frombuffer(mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ), self._dtype)


class Spool(NamedTuple):
    """Makes read-only arrays: in the temporary folder from `least_bytes` on, and in memory below that."""

    least_bytes: float

    def writer(self, size: int, dtype: DTypeLike) -> ArrayWriter:
        is_large = size * np.dtype(dtype).itemsize >= self.least_bytes
        return (_FileWriter if is_large else ArrayWriter)(size, dtype)

    def joined(self, arrays: Sequence[NDArray[Any]]) -> NDArray[Any]:
        """`np.concatenate` of flat arrays, on several cores."""
        starts = list(accumulate(map(len, arrays), initial=0))
        writer = self.writer(size := starts[-1], np.result_type(*{array.dtype for array in arrays}))

        def copy(some: tuple[int, int]) -> None:
            for number in range(*some):
                writer.write(starts[number], arrays[number])

        on_cores(copy, ranges_for_cores(len(arrays), size), size)
        return writer.finished()

    def moved[Array: NDArray[Any]](self, array: Array) -> Array:
        """A large array's copy in a file, or a small array itself."""
        if array.nbytes < self.least_bytes:
            return array
        return self.joined([array.reshape(-1)]).reshape(array.shape)  # type: ignore[return-value]


class GrowingArray:
    """A flat array made of parts in turn. Once it is large enough for a file, no part is held after it is written."""

    def __init__(self, dtype: DTypeLike, spool: Spool) -> None:
        self._dtype, self._spool, self._size = np.dtype(dtype), spool, 0
        self._held: dict[int, NDArray[Any]] = {}  # by where they start
        self._writes: deque[Future[None]] = deque()

    def append(self, part: NDArray[Any]) -> None:
        """It does not wait for the disk, but raises the error of an earlier write."""
        self._held[self._size] = part
        self._size += len(part)
        if self._is_large:
            file, threads = self._output
            self._writes += [threads.submit(file.write, *placed) for placed in self._held.items()]
            self._held.clear()
        while self._writes and self._writes[0].done():
            self._writes.popleft().result()

    def finished(self) -> NDArray[Any]:
        """The array, read-only. Nothing can be appended afterwards."""
        if not self._is_large:
            parts, self._held = [np.empty(0, self._dtype), *self._held.values()], {}
            return IN_MEMORY.joined(parts)
        file, threads = self._output
        with threads:
            for write in self._writes:
                write.result()
        return file.finished()

    @property
    def _is_large(self) -> bool:
        return self._size * self._dtype.itemsize >= self._spool.least_bytes

    @cached_property
    def _output(self) -> tuple[ArrayWriter, ThreadPoolExecutor]:
        return _FileWriter(0, self._dtype), ThreadPoolExecutor(usable_cores())


IN_MEMORY = Spool(float("inf"))
ON_DISK = Spool(2**22)
