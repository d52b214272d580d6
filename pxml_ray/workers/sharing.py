"""Sending any value to Ray's workers so that each array in it is stored once, and read in place."""

import io
import pickle
import weakref
from typing import Any, NamedTuple

import numpy as np
import ray
from ray import cloudpickle

from ..runtime.spool import Spool
from .records import arrays_in

_LEAST_STORED_BYTES = 2**14  # Copying a smaller array costs less than storing and fetching it.


class Packed(NamedTuple):
    """A value pickled with each large array replaced by its place in one of `objects`, a list of object references."""

    pickled: bytes
    objects: list[Any]

    def unpack(self) -> Any:
        """The value, with read-only views of the object store for arrays."""
        return _Unpickler(self).load()


class _Place(NamedTuple):
    reference: Any
    number: int  # among the arrays of that object


class SharedArrays:
    """A driver's arrays that are in the object store. An object is released when the driver drops all of its arrays."""

    def __init__(self) -> None:
        self._stored: dict[int, tuple[_Place, weakref.ref[Any]]] = {}

    def pack(self, value: object) -> Packed:
        file = io.BytesIO()
        pickler = _Pickler(file, self)
        pickler.dump(value)  # type: ignore[no-untyped-call]
        return Packed(file.getvalue(), list(pickler.positions))

    def share[Value](self, value: Value) -> Value:
        """`value` with views of the object store for arrays. Packing them, or slices of them, stores nothing again."""
        packed = self.pack(value)
        unpickler = _Unpickler(packed)
        for reference, arrays in zip(packed.objects, unpickler.arrays, strict=True):
            self.adopt(reference, arrays)
        shared: Value = unpickler.load()
        return shared

    def adopt(self, reference: Any, fetched: object) -> None:
        """Note that the arrays of an object, such as a job's result, are in the store already."""
        for number, array in enumerate(arrays_in(fetched)):
            if _is_worth_storing(array) and array.flags.c_contiguous:
                self._remember(_owner(array), _Place(reference, number))

    def locate(self, array: np.ndarray) -> tuple[_Place, int]:
        """The place of a stored array that holds this one's bytes, and their offset in it."""
        owner = _owner(array)
        if id(owner) in self._stored and array.flags.c_contiguous and owner.flags.c_contiguous:
            return self._stored[id(owner)][0], array.ctypes.data - owner.ctypes.data
        if id(array) not in self._stored:
            array.flags.writeable = False  # A change would not reach the stored copy.
            self._remember(array, _Place(ray.put(np.asarray(array, order="C")), 0))
        return self._stored[id(array)][0], 0

    def clear(self) -> None:
        self._stored.clear()

    def _remember(self, array: np.ndarray, place: _Place) -> None:
        key = id(array)
        self._stored[key] = place, weakref.ref(array, lambda _: self._stored.pop(key, None))


def unshared[Value](value: Value, spool: Spool) -> Value:
    """`value` with copies in place of its views of the object store, whose memory is reused once the driver leaves."""
    arrays: list[np.ndarray] = []

    class Pickler(cloudpickle.CloudPickler):
        def persistent_id(self, part: Any) -> int | None:
            if type(part) is not np.ndarray:
                return None
            arrays.append(spool.joined([part.ravel()]).reshape(part.shape) if _is_fetched(part) else part)
            return len(arrays) - 1

    class Unpickler(pickle.Unpickler):
        def persistent_load(self, number: int) -> Any:
            return arrays[number]

    Pickler(file := io.BytesIO()).dump(value)  # type: ignore[no-untyped-call]
    copy: Value = Unpickler(io.BytesIO(file.getvalue())).load()
    return copy


def _is_fetched(array: np.ndarray) -> bool:
    buffer = _owner(array).base
    return type(getattr(buffer, "obj", buffer)).__module__.startswith("ray.")


def _is_worth_storing(value: Any) -> bool:
    """Other subclasses and arrays of objects have state of their own, which only their own pickling keeps."""
    return type(value) in (np.ndarray, np.memmap) and not value.dtype.hasobject and value.nbytes >= _LEAST_STORED_BYTES


def _owner(array: np.ndarray) -> np.ndarray:
    """The array that this one is a view of, or itself."""
    return _owner(array.base) if isinstance(array.base, np.ndarray) else array


class _Pickler(cloudpickle.CloudPickler):
    def __init__(self, file: io.BytesIO, shared: SharedArrays) -> None:
        super().__init__(file)  # type: ignore[no-untyped-call]
        self.shared = shared
        self.positions: dict[Any, int] = {}  # of the objects' references

    def persistent_id(self, value: Any) -> tuple[Any, ...] | None:
        if not _is_worth_storing(value):
            return None
        (reference, number), offset = self.shared.locate(value)
        return self.positions.setdefault(reference, len(self.positions)), number, value.shape, value.dtype, offset


class _Unpickler(pickle.Unpickler):
    def __init__(self, packed: Packed) -> None:
        super().__init__(io.BytesIO(packed.pickled))
        self.arrays = list(map(arrays_in, ray.get(packed.objects)))

    def persistent_load(self, place: tuple[Any, ...]) -> Any:
        position, number, shape, dtype, offset = place
        return np.ndarray(shape, dtype, self.arrays[position][number], offset)
