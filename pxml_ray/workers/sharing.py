"""Sending any value to Ray's workers so that each array in it is stored once, and read in place."""

import io
import pickle
import weakref
from typing import Any, NamedTuple

import numpy as np
import ray
from ray import cloudpickle

from .stages import Value

_LEAST_STORED_BYTES = 2**14  # Copying a smaller array costs less than storing and fetching it.


class Packed(NamedTuple):
    """A value pickled with each large array replaced by its place in one of `arrays`, a list of object references."""

    pickled: bytes
    arrays: list[Any]

    def unpack(self) -> Any:
        """The value, with read-only views of the object store for arrays."""
        return _Unpickler(self).load()


class SharedArrays:
    """The arrays that a driver has put in the object store. Each is released when the driver drops the original."""

    def __init__(self) -> None:
        self._stored: dict[int, tuple[Any, weakref.ref[Any]]] = {}

    def pack(self, value: object) -> Packed:
        file = io.BytesIO()
        pickler = _Pickler(file, self)
        pickler.dump(value)  # type: ignore[no-untyped-call]
        return Packed(file.getvalue(), pickler.arrays)

    def share(self, value: Value) -> Value:
        """`value` with views of the object store for arrays. Packing them, or slices of them, stores nothing again."""
        packed = self.pack(value)
        unpickler = _Unpickler(packed)
        for reference, view in zip(packed.arrays, unpickler.arrays, strict=True):
            self._remember(_owner(view), reference)
        shared: Value = unpickler.load()
        return shared

    def locate(self, array: np.ndarray) -> tuple[Any, int]:
        """The reference of a stored array that holds this one's bytes, and their offset in it."""
        owner = _owner(array)
        if id(owner) in self._stored and array.flags.c_contiguous and owner.flags.c_contiguous:
            return self._stored[id(owner)][0], array.ctypes.data - owner.ctypes.data
        if id(array) not in self._stored:
            array.flags.writeable = False  # A change would not reach the stored copy.
            self._remember(array, ray.put(np.asarray(array, order="C")))
        return self._stored[id(array)][0], 0

    def clear(self) -> None:
        self._stored.clear()

    def _remember(self, array: np.ndarray, reference: Any) -> None:
        key = id(array)
        self._stored[key] = reference, weakref.ref(array, lambda _: self._stored.pop(key, None))


def _owner(array: np.ndarray) -> np.ndarray:
    """The array that this one is a view of, or itself."""
    return _owner(array.base) if isinstance(array.base, np.ndarray) else array


class _Pickler(cloudpickle.CloudPickler):
    def __init__(self, file: io.BytesIO, shared: SharedArrays) -> None:
        super().__init__(file)  # type: ignore[no-untyped-call]
        self.shared = shared
        self.arrays: list[Any] = []

    def persistent_id(self, value: Any) -> tuple[Any, ...] | None:
        # Other subclasses and arrays of objects have state of their own, which only their own pickling keeps.
        if type(value) not in (np.ndarray, np.memmap) or value.dtype.hasobject or value.nbytes < _LEAST_STORED_BYTES:
            return None
        reference, offset = self.shared.locate(value)
        self.arrays.append(reference)
        return len(self.arrays) - 1, value.shape, value.dtype, offset


class _Unpickler(pickle.Unpickler):
    def __init__(self, packed: Packed) -> None:
        super().__init__(io.BytesIO(packed.pickled))
        self.arrays = ray.get(packed.arrays)

    def persistent_load(self, place: tuple[Any, ...]) -> Any:
        position, shape, dtype, offset = place
        return np.ndarray(shape, dtype, self.arrays[position], offset)
