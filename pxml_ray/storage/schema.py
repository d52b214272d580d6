"""The stored form of anything: JSON settings and flat arrays, under names that each class spells out.

Kernels check no bounds, so whatever is read back is checked here first, whoever wrote it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..kernels.jit import frozen
from ..sparse import MAX_IDS, Compact, Csr, check_compact, check_csr


@dataclass(frozen=True)
class Stored:
    """Build one with `Stored.of`. Each reading method raises InputError unless it finds what it is asked for."""

    settings: dict[str, Any] = field(default_factory=dict)
    arrays: dict[str, NDArray[Any]] = field(default_factory=dict)
    path: str = ""  # Where it lies in the whole, for messages.

    @classmethod
    def of(cls, **values: Any) -> Stored:
        """Arrays, matrices, other Stored and lists of Stored are nested by name. Any other value must suit JSON."""
        whole = cls()
        for name, value in values.items():
            if isinstance(value, Csr | Compact):
                value = cls.of(**value._asdict())
            if isinstance(value, np.ndarray):
                whole.arrays[name] = value
            elif isinstance(value, list):
                whole.settings[name] = [whole._take_in(f"{name}.{place}", each) for place, each in enumerate(value)]
            else:
                whole.settings[name] = whole._take_in(name, value)
        return whole

    def __or__(self, other: Stored) -> Stored:
        return Stored(self.settings | other.settings, self.arrays | other.arrays)

    def has(self, name: str) -> bool:
        return name in self.arrays or self.settings.get(name) is not None

    def setting[Choice](self, name: str, kind: type[Choice]) -> Choice:
        if type(value := self.settings.get(name)) is not kind:
            raise InputError(f"{self.path}{name} is missing, or is not of type {kind.__name__}")
        return value

    def whole(self, name: str, low: int = 0, high: int = MAX_IDS) -> int:
        if not low <= (value := self.setting(name, int)) <= high:
            raise InputError(f"{self.path}{name} is not a whole number from {low} to {high}")
        return value

    def number(self, name: str, low: float = -1e30, high: float = 1e30) -> float:
        if type(value := self.settings.get(name)) not in (int, float) or not low <= value <= high:  # type: ignore[operator]
            raise InputError(f"{self.path}{name} is not a number from {low:g} to {high:g}")
        return float(value)  # type: ignore[arg-type]

    def strings(self, name: str) -> tuple[str, ...]:
        if not all(isinstance(each, str) for each in self.setting(name, list)):
            raise InputError(f"{self.path}{name} is not a list of strings")
        return tuple(self.settings[name])

    def choice[Choice](self, name: str, table: Mapping[str, Choice]) -> Choice:
        """The entry of `table` that the setting names."""
        if (key := self.setting(name, str)) not in table:
            raise InputError(f"{self.path}{name} is {key!r:.40}, which this release does not know")
        return table[key]

    def array(self, name: str, dtype: str, *shape: int | None) -> NDArray[Any]:
        """A read-only array of finite values. None in `shape` allows any length. By default it has one dimension."""
        array = self._typed(name, dtype, len(shape) or 1)
        if any(wanted not in (None, length) for wanted, length in zip(shape, array.shape, strict=False)):
            raise InputError(f"{self.path}{name} has the shape {array.shape}, not {shape}")
        if array.dtype.kind == "f" and not np.isfinite(array).all():
            raise InputError(f"{self.path}{name} holds NaN or infinity")
        return array

    def matrix(self, name: str, n_rows: int | None = None, n_columns: int | None = None) -> Csr:
        """A matrix with a value for each entry, of this shape where one is given."""
        part = self.part(name)
        arrays = part._typed("indptr", "int64"), part._typed("indices", "uint32"), part._typed("data", "float32")
        matrix = Csr(*arrays, part.whole("n_columns"))
        check_csr(matrix, self.path + name, _wanted_shape(matrix, n_rows, n_columns))
        return matrix

    def compact(self, name: str, n_rows: int | None = None, n_columns: int | None = None) -> Compact:
        """Like `matrix`."""
        part = self.part(name)
        sizes = map(part.whole, ("n_columns", "entry_size", "value_size"))
        matrix = Compact(part._typed("indptr", "int64"), part._typed("content", "uint8"), *sizes)
        check_compact(matrix, self.path + name, _wanted_shape(matrix, n_rows, n_columns))
        return matrix

    def part(self, name: str) -> Stored:
        return self._nested(name, self.settings.get(name))

    def parts(self, name: str) -> list[Stored]:
        return [self._nested(f"{name}.{place}", each) for place, each in enumerate(self.setting(name, list))]

    def _take_in(self, name: str, value: Any) -> Any:
        """What stands for `value` among the settings."""
        if not isinstance(value, Stored):
            return value
        self.arrays.update({f"{name}.{inner}": array for inner, array in value.arrays.items()})
        return value.settings

    def _nested(self, name: str, settings: Any) -> Stored:
        if not isinstance(settings, dict):
            raise InputError(f"{self.path}{name} is missing")
        prefix = name + "."
        arrays = {path.removeprefix(prefix): array for path, array in self.arrays.items() if path.startswith(prefix)}
        return Stored(settings, arrays, self.path + prefix)

    def _typed(self, name: str, dtype: str, ndim: int = 1) -> NDArray[Any]:
        array = self.arrays.get(name)
        if array is None or array.dtype != dtype or array.ndim != ndim:
            raise InputError(f"{self.path}{name} is missing, or is not a {ndim}-dimensional array of {dtype}")
        return frozen(np.require(array, requirements=["C", "A"]))


def _wanted_shape(matrix: Csr | Compact, n_rows: int | None, n_columns: int | None) -> tuple[int, int]:
    return matrix.n_rows if n_rows is None else n_rows, matrix.n_columns if n_columns is None else n_columns
