"""When two rows are the same row. Holding rows out, splitting, evaluation and the gate all go by this.

Texts are the same if they have the same words, in any case and order; users, the same items; numbers, the same values.
Records with only a few words must also have the same categories, numbers and vectors.
Saved models hold these hashes, so a change to them needs a new model format. Those of matrix rows and the sums over
labels also make format 1's fingerprint, which must keep its values.
"""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_128_hexdigest

from ..kernels.intrinsics import float_bits, mix, unsigned
from ..kernels.jit import I64, U8, entry
from ..runtime.cores import on_cores, ranges_for_cores
from ..runtime.parallel import in_parallel
from ..sparse import Csr, as_csr, entries
from ..workers import Workers
from .kinds import kind_of
from .labels import used_labels
from .names import Names
from .packed_list import AnyList, by_block
from .strings import ROW_END

Hashes = NDArray[np.int64]

_ROWS_PER_BLOCK = 20_000
_ROW_MARK = ROW_END[-1]


def row_hashes(inputs: Any, workers: Workers | None = None) -> Hashes:
    """A hash of each row of a list of texts or items, or of a matrix."""
    if not isinstance(inputs, AnyList):
        X = as_csr(inputs)
        ranges = ranges_for_cores(X.n_rows, len(X.indices))
        return np.concatenate(on_cores(lambda rows: hash_matrix_rows(X.slice(*rows)), ranges, len(X.indices)))
    return np.concatenate(list(by_block("Hashing rows", _hash_list, inputs, workers)))


def _hash_list(inputs: list[Any]) -> Hashes:
    kind = kind_of(inputs)
    blocks = (inputs[start : start + _ROWS_PER_BLOCK] for start in range(0, len(inputs) + 1, _ROWS_PER_BLOCK))
    return np.concatenate(list(in_parallel(lambda block: _hash_contents(kind.content(block)), blocks)))


def are_among(hashes: Hashes, known: Hashes) -> NDArray[np.bool_]:
    """Whether each row is one of the `known`, which are sorted. A row with no content is no copy of another."""
    return np.asarray((known.searchsorted(hashes) < known.searchsorted(hashes, "right")) & (hashes != _empty_row()))


def fingerprint(hashes: Hashes, Y: Any, label_names: Names) -> str:
    """A digest of rows with their labels' names, whatever the rows' order and the labels' ids."""
    labels = label_hashes(as_csr(Y, "Y"), label_names, _hash_contents)
    return xxh3_128_hexdigest(np.column_stack([hashes, labels])[np.lexsort((labels, hashes))].data)


def label_hashes(Y: Csr, label_names: Names, hash_names: Callable[[Names], Hashes]) -> Hashes:
    """For each row, the sum of the hashes of its labels' names."""
    used, names = used_labels(Y, label_names)
    by_label = np.zeros(Y.n_columns, np.int64)
    by_label[used] = hash_names(names)
    return np.diff(np.append(0, by_label[Y.indices].cumsum())[Y.indptr])


def _empty_row() -> int:
    return int(_hash_contents([""])[0])


def _hash_contents(rows: Iterable[str]) -> Hashes:
    encoded: Sequence[bytes] = [row.encode("utf-8", "surrogatepass") for row in rows]
    return _hash_name_lists(np.frombuffer(ROW_END.join([*encoded, b""]), np.uint8), len(encoded))


@entry
def _hash_name_lists(text: U8, n_rows: int) -> I64:
    """Each name gets its FNV-1a hash, and a row the sum of its names', so that their order does not matter."""
    hashes, row, start = np.empty(n_rows, np.int64), 0, unsigned(0xCBF29CE484222325)
    total, name = unsigned(0), start
    for byte in text:
        if byte == _ROW_MARK:
            hashes[row], total, row = mix(total, 0), unsigned(0), row + 1
        elif byte:
            name = (name ^ unsigned(byte)) * unsigned(0x100000001B3)
        elif name != start:
            total, name = total + mix(name, 0), start
    return hashes


@entry
def hash_matrix_rows(X: Csr) -> I64:
    hashes = np.empty(len(X.indptr) - 1, np.int64)
    for row in range(len(hashes)):
        total = unsigned(0)
        for k in entries(X, row):
            total += mix(float_bits(X.data[k]), X.indices[k])
        hashes[row] = mix(total, 0)
    return hashes
