"""The sparse matrices that kernels take. Their offsets have 64 bits, so no size overflows them."""

from .checks import as_csr, check_compact, check_csr
from .compact import Compact
from .joining import GrowingCompact, made_in_blocks, stack_compact, stack_rows, with_new_values
from .matrix import (
    MAX_IDS,
    NO_ROWS,
    NO_VALUES,
    Csr,
    empty_csr,
    entries,
    finished,
    longest_row,
    row_length,
    row_numbers,
    transpose,
    with_room,
)

__all__ = [
    "MAX_IDS",
    "NO_ROWS",
    "NO_VALUES",
    "Compact",
    "Csr",
    "GrowingCompact",
    "as_csr",
    "check_compact",
    "check_csr",
    "empty_csr",
    "entries",
    "finished",
    "longest_row",
    "made_in_blocks",
    "row_length",
    "row_numbers",
    "stack_compact",
    "stack_rows",
    "transpose",
    "with_new_values",
    "with_room",
]
