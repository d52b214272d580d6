"""Arrays to and from the bytes of NumPy's .npy format, with no copy and no pickle."""

import io
import math
import mmap
from typing import Any

import numpy as np
from numpy.lib import format
from numpy.typing import NDArray


def npy_parts(array: NDArray[Any]) -> tuple[bytes, memoryview]:
    """The header and the data. `np.save` is no use for files: it can hide a full disk, and never names one."""
    if array.dtype.hasobject:
        raise ValueError("an array of objects cannot be stored")
    array, header = np.asarray(array, order="C"), io.BytesIO()
    format.write_array_header_1_0(header, format.header_data_from_array_1_0(array))
    return header.getvalue(), array.reshape(-1).view(np.uint8).data


def mapped_array(content: mmap.mmap) -> NDArray[Any]:
    """A view of a mapped file's array, or a ValueError."""
    try:
        format.read_magic(content)
        shape, fortran_order, dtype = format.read_array_header_1_0(content)
    except Exception as error:  # The header is Python source, and a damaged one fails in many ways.
        raise ValueError("its header is damaged") from error
    if fortran_order or dtype.kind not in "buif" or content.tell() + math.prod(shape) * dtype.itemsize != len(content):
        raise ValueError("its header does not describe its content")
    return np.frombuffer(content, dtype, offset=content.tell()).reshape(shape)
