"""The fingerprint by which studies and registries of format 1 name their data. Its values must never change."""

import math
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest, xxh3_128_hexdigest

from ..sparse import as_csr
from .dataset import Dataset
from .identity import hash_matrix_rows, label_hashes
from .logs.log import Log
from .packed_list import AnyList
from .words import tokenize

_ROWS_A_USER, _MOST_LATER, _MOST_EARLIER = 4, 10, 100


def fingerprint_of_format_1(dataset: Dataset) -> str:
    """A digest of the rows with their labels' names, whatever the rows' order and the labels' ids."""
    if dataset.log is None:
        inputs, labels = _input_hashes(dataset), _label_hashes(dataset)
    else:
        rows = list(_rows_of_log(dataset.log, bool(dataset.reading.repeats)))
        inputs = _hashes("\0".join(sorted(earlier)) for earlier, _ in rows)
        labels = np.array([_hashes(set(later)).sum() for _, later in rows], np.uint64)
    return xxh3_128_hexdigest(np.column_stack([inputs, labels])[np.lexsort((labels, inputs))].data)


def _input_hashes(dataset: Dataset) -> NDArray[np.uint64]:
    if not isinstance(dataset.X, AnyList):
        return hash_matrix_rows(as_csr(dataset.X)).view(np.uint64)
    return _hashes("\0".join(sorted(tokenize(row) if isinstance(row, str) else row)) for row in dataset.X)


def _label_hashes(dataset: Dataset) -> NDArray[np.uint64]:
    sums = label_hashes(as_csr(dataset.Y, "Y"), dataset.label_names, lambda names: _hashes(names).view(np.int64))
    return sums.view(np.uint64)


def _rows_of_log(log: Log, repeats: bool) -> Iterator[tuple[list[str], list[str]]]:
    """The earlier and later items of each training row that format 1 cut from these events."""
    events = zip(log.users.tolist(), log.names_of_items(), log.times.tolist(), strict=True)
    for _, of_user in groupby(events, key=lambda event: event[0]):
        items: list[str] = []
        times, known = [], set()
        for _, item, time in of_user:
            if repeats or item not in known:
                items.append(item)
                times.append(time)
                known.add(item)
        size = min(math.ceil(len(items) / _ROWS_A_USER), _MOST_LATER)
        starts: list[int] = []
        for position in range(1, len(items)):
            if times[position] > times[position - 1] and (not starts or position >= starts[-1] + size):
                starts.append(position)
        for start, stop in pairwise([*starts, len(items)]):
            yield items[max(start - _MOST_EARLIER, 0) : start], items[start:stop]


def _hashes(texts: Iterable[str]) -> NDArray[np.uint64]:
    return np.array([xxh3_64_intdigest(text.encode(errors="surrogatepass")) for text in texts], np.uint64)
