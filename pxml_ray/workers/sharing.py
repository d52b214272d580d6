"""Sending any value to Ray's workers so that each array in it is stored once, and read in place."""

import io
import pickle
import weakref
from typing import Any, NamedTuple

import numpy as np
import ray
from ray import cloudpickle

from . import Value


class Packed(NamedTuple):
    """A value pickled with each of its arrays replaced by a position in `arrays`, a list of object references."""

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
        """`value` with views of the object store for arrays. Packing them stores nothing again."""
        packed = self.pack(value)
        unpickler = _Unpickler(packed)
        for reference, view in zip(packed.arrays, unpickler.arrays, strict=True):
            self._remember(view, reference)
        return unpickler.load()  # type: ignore[no-any-return]

    def _remember(self, array: np.ndarray, reference: Any) -> None:
        key = id(array)
        self._stored[key] = reference, weakref.ref(array, lambda _: self._stored.pop(key, None))

    def reference(self, array: np.ndarray) -> Any:
        key = id(array)
        if key not in self._stored:
            array.flags.writeable = False  # A change would not reach the stored copy.
            self._remember(array, ray.put(np.asarray(array)))
        return self._stored[key][0]

    def clear(self) -> None:
        self._stored.clear()


class _Pickler(cloudpickle.CloudPickler):
    def __init__(self, file: io.BytesIO, shared: SharedArrays) -> None:
        super().__init__(file)  # type: ignore[no-untyped-call]
        self.shared = shared
        self.arrays: list[Any] = []

    def persistent_id(self, value: object) -> int | None:
        # Other subclasses have state of their own, which only their own pickling keeps.
        if type(value) not in (np.ndarray, np.memmap):
            return None
        self.arrays.append(self.shared.reference(value))  # type: ignore[arg-type]
        return len(self.arrays) - 1


class _Unpickler(pickle.Unpickler):
    def __init__(self, packed: Packed) -> None:
        super().__init__(io.BytesIO(packed.pickled))
        self.arrays = ray.get(packed.arrays)

    def persistent_load(self, position: int) -> Any:
        return self.arrays[position]
