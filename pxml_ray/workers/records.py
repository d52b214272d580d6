"""Arrays, small values and (named) tuples of them: their digest, and a file format that needs no pickle."""

import json
import sys
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64

from ..kernels.jit import frozen
from ..storage.npy import npy_parts

_PACKAGE = Path(__file__).parents[1]
_UPPER_LAYERS = {"cli", "demo", "evaluation", "serving", "tracking", "tuning"}


def digest(value: Any) -> str:
    """16 hexadecimal digits that follow from the content alone. Small values count by their `repr`."""
    arrays: list[NDArray[Any]] = []
    hasher = xxh3_64(repr(_layout(value, arrays)).encode())
    for array in arrays:
        hasher.update(np.ascontiguousarray(array).data)
    return hasher.hexdigest()


def arrays_in(value: Any) -> list[NDArray[Any]]:
    """Each of its arrays, always in the same order."""
    arrays: list[NDArray[Any]] = []
    _layout(value, arrays)
    return arrays


@cache
def code_digest() -> str:
    """Of the code that decides a model. A version number would miss the changes between two releases."""
    paths = sorted(path for path in _PACKAGE.rglob("*.py") if path.relative_to(_PACKAGE).parts[0] not in _UPPER_LAYERS)
    return digest([path.read_text("utf-8") for path in paths])


def write_record(path: Path, value: Any) -> None:
    """A line of JSON, then each array as in a .npy file."""
    arrays: list[NDArray[Any]] = []
    with path.open("wb") as file:
        file.write(json.dumps(_layout(value, arrays)).encode() + b"\n")
        for array in arrays:
            file.writelines(npy_parts(array))


def read_record(path: Path) -> Any:
    def restore(layout: Any) -> Any:
        match layout:
            case ["array" | "number" as kind, _, _]:
                array = np.load(file, allow_pickle=False)
                return frozen(array) if kind == "array" else array[()]
            case ["list", parts]:
                return list(map(restore, parts))
            case ["tuple", module, name, parts]:
                # Nothing is imported or called, and tuple.__new__ refuses any class but a tuple's.
                return tuple.__new__(vars(sys.modules[module])[name], map(restore, parts))
        return layout

    with path.open("rb") as file:
        return restore(json.loads(file.readline()))


def _layout(value: Any, arrays: list[NDArray[Any]]) -> Any:
    """`value` as nested lists, with its arrays moved to `arrays`."""
    if isinstance(value, np.ndarray | np.generic):
        arrays.append(np.asarray(value))
        return ["array" if isinstance(value, np.ndarray) else "number", value.dtype.str, value.shape]
    if isinstance(value, list):
        return ["list", [_layout(part, arrays) for part in value]]
    if isinstance(value, tuple):
        return ["tuple", type(value).__module__, type(value).__name__, [_layout(part, arrays) for part in value]]
    return value
