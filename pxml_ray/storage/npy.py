"""Arrays to and from the bytes of NumPy's .npy format, with no copy and no pickle."""

import io
import mmap
from typing import Any

import numpy as np
from numpy.lib import format
from numpy.typing import NDArray

_PREAMBLE = 10  # bytes, the last two of which give the length of the header


def npy_parts(array: NDArray[Any]) -> tuple[bytes, memoryview]:
    """The header and the data. `np.save` is no use for files: it can hide a full disk, and never names one."""
    if array.dtype.hasobject:
        raise ValueError("an array of objects cannot be stored")
    array, header = np.asarray(array, order="C"), io.BytesIO()
    format.write_array_header_1_0(header, format.header_data_from_array_1_0(array))
    return header.getvalue(), array.reshape(-1).view(np.uint8).data


def mapped_array(content: mmap.mmap, dtype: Any, shape: Any) -> NDArray[Any]:
    """A view of a mapped file's array, or a ValueError if it does not have this type and shape.

    The header is not parsed, since the manifest has what it says.
    """
    start = _PREAMBLE + int.from_bytes(content[_PREAMBLE - 2 : _PREAMBLE], "little")
    try:
        if np.dtype(dtype).kind in "buif" and min(shape, default=0) >= 0:
            return np.frombuffer(content, dtype, offset=start).reshape(shape)
    except TypeError, ValueError, OverflowError, SyntaxError:
        pass
    raise ValueError("its content does not have the manifest's type and shape")
