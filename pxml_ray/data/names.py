"""Tens of millions of distinct strings, held in one flat array and found by hashing."""

import operator
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, pairwise
from typing import Any, NamedTuple, Self, overload

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from . import strings

MAX_COLUMNS = 100_000_000
_LEAST_MERGED_BYTES = 2**24
_FIRST_START = np.ones(1, bool)


class Names(Sequence[str]):
    """The names of columns. The first `n_numbered` are called "0", "1", ... and take no space.

    `text` holds the others in UTF-8, each ended by a zero byte.
    """

    def __init__(self, n_numbered: int = 0, text: NDArray[np.uint8] | None = None) -> None:
        self.n_numbered = n_numbered
        self.text = np.zeros(0, np.uint8) if text is None else text
        self._starts = np.concatenate((_FIRST_START, self.text == 0)).nonzero()[0]

    @classmethod
    def of(cls, names: Collection[str]) -> Self:
        """The given names in their order. They must be distinct if they are to be found."""
        return names if isinstance(names, cls) else cls(text=_spelled(names))

    @classmethod
    def stored(cls, what: str, text: NDArray[np.uint8], n_numbered: int = 0) -> Self:
        """Names from a file's array, which may be malformed."""
        try:
            str(text.data, "utf-8", "surrogatepass")
        except UnicodeDecodeError:
            raise InputError(f"{what} is not UTF-8") from None
        if np.any(text[-1:]):
            raise InputError(f"{what} ends inside a name")
        return cls(n_numbered, text)

    def find(self, names: Collection[str]) -> NDArray[np.int64]:
        """The position of each name, or -1."""
        if not len(names):
            return np.zeros(0, np.int64)
        return strings.find(self._table, self.text, self._starts, self.n_numbered, _spelled(names), len(names))

    def ids_of(self, other: Names) -> NDArray[np.int64]:
        """`find`, with no search if one list starts with the other."""
        if not (self.starts_with(other) or other.starts_with(self)):
            return self.find(other)
        ids = np.arange(len(other))
        return np.where(ids < len(self), ids, -1)

    def mask(self, names: Collection[str]) -> NDArray[np.bool_]:
        """True at the position of each of `names` that is here."""
        mask = np.zeros(len(self) + 1, bool)
        mask[self.find(names)] = True
        return mask[:-1]

    def extended(self, names: Sequence[str]) -> Names:
        """These names, then those of `names` that are new."""
        others = Names.of(names)
        if others.starts_with(self):
            return max(self, others, key=len)
        new = others.subset(np.flatnonzero(self.ids_of(others) < 0))
        return Names(self.n_numbered, np.concatenate((self.text, new.text))) if len(new) else self

    def take(self, positions: Iterable[int]) -> list[str]:
        """The names at `positions`, each from 0 to below the length."""
        text, starts, first = self.text.data, self._starts.data, self.n_numbered
        return [
            str(i) if i < first else str(text[starts[i - first] : starts[i - first + 1] - 1], "utf-8", "surrogatepass")
            for i in positions
        ]

    def subset(self, positions: NDArray[np.integer[Any]]) -> Names:
        """`take`, with no Python object for each name."""
        if len(positions) and not 0 <= positions.min() <= positions.max() < len(self):
            raise IndexError("a name's position is out of range")
        return Names(text=strings.gather(self.text, self._starts, self.n_numbered, positions.astype(np.int64)))

    def numbers(self) -> NDArray[np.int64]:
        """The number that each name spells, or -1: "007" is not 7."""
        return np.concatenate((np.arange(self.n_numbered), strings.numbers(self.text, self._starts)))

    def sorted_order(self) -> NDArray[np.int64]:
        """The positions of the names as Python would sort them, which is also the order of their bytes."""
        import pyarrow.compute

        own = Names(text=_spelled(self)) if self.n_numbered else self
        buffers = [None, pyarrow.py_buffer(own._starts), pyarrow.py_buffer(own.text)]
        values = pyarrow.Array.from_buffers(pyarrow.large_binary(), len(own), buffers)
        return np.array(pyarrow.compute.sort_indices(values), np.int64)

    def starts_with(self, other: Names) -> bool:
        """Whether each of `other`'s names has the same position here."""
        shared = min(self.n_numbered, other.n_numbered)
        if other is self or len(other) == shared:
            return True
        if len(self) < len(other) or self[shared] != other[shared]:
            return False
        if self.n_numbered == other.n_numbered:
            return np.array_equal(self.text[: len(other.text)], other.text)
        rest = np.arange(shared, len(other))
        return np.array_equal(self.subset(rest).text, other.subset(rest).text)

    @cached_property
    def _table(self) -> NDArray[np.int32]:
        return strings.build_table(self.text, self._starts)

    def __len__(self) -> int:
        return self.n_numbered + len(self._starts) - 1

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        chosen = range(len(self))[index]
        return self.take(chosen) if isinstance(chosen, range) else self.take([chosen])[0]

    def __iter__(self) -> Iterator[str]:
        bounds = [*self._starts[::4096].tolist(), len(self.text)]
        pieces = (str(self.text[start:stop].data, "utf-8", "surrogatepass") for start, stop in pairwise(bounds))
        return chain(map(str, range(self.n_numbered)), chain.from_iterable(piece.split("\0")[:-1] for piece in pieces))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Sequence) or len(self) != len(other):
            return False
        return self.starts_with(other) if isinstance(other, Names) else all(map(operator.eq, self, other, strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        return Names, (self.n_numbered, self.text)

    def __repr__(self) -> str:
        return f"Names({self[:5]}, {len(self):,} in all)"


class NameLists(NamedTuple):
    """Rows of names: the distinct ones, in order of appearance, and each entry's position among them."""

    names: Names
    indptr: NDArray[np.int64]
    entries: NDArray[np.uint32]

    @classmethod
    def of(cls, rows: Iterable[Iterable[str]]) -> Self:
        return cls.of_joined(map("\0".join, rows))

    @classmethod
    def of_joined(cls, rows: Iterable[str]) -> Self:
        """Each row is one string, with NULs between its names. Empty names are left out."""
        encoded = [row.encode("utf-8", "surrogatepass") for row in rows]
        text = np.frombuffer(strings.ROW_END.join([*encoded, b""]), np.uint8)
        distinct, indptr, entries = strings.number_rows(text, len(encoded))
        return cls(Names(text=distinct), indptr, entries)

    @classmethod
    def stacked(cls, blocks: Sequence[Self]) -> Self:
        """The rows of each block in turn."""
        if len(blocks) == 1:
            return blocks[0]
        names, positions = merged([block.names for block in blocks])
        entries = np.concatenate([own[block.entries] for block, own in zip(blocks, positions, strict=True)])
        return cls(names, np.concatenate([[0], *(np.diff(block.indptr) for block in blocks)]).cumsum(), entries)

    def row_of_each_entry(self) -> NDArray[np.int64]:
        return np.arange(len(self.indptr) - 1).repeat(self.indptr[1:] - self.indptr[:-1])


def merged(lists: Sequence[Names]) -> tuple[Names, list[NDArray[np.uint32]]]:
    """The distinct names in `lists`, in order of appearance, and the positions of each list's among them."""
    distinct, start, size = Names(), 0, 0
    positions: list[NDArray[np.uint32]] = []
    for stop, names in enumerate(lists, 1):
        size += len(names.text)
        # In rounds, since lists that share most of their names are far larger together than the result.
        if size >= max(len(distinct.text), _LEAST_MERGED_BYTES) or stop == len(lists):
            distinct, (_, *found) = _merged_at_once([distinct, *lists[start:stop]])
            positions, start, size = positions + found, stop, 0
    return distinct, positions


def _merged_at_once(lists: Sequence[Names]) -> tuple[Names, list[NDArray[np.uint32]]]:
    end = np.frombuffer(strings.ROW_END, np.uint8)
    text = np.concatenate([piece for names in lists for piece in (_spelled(names), end)])
    distinct, indptr, entries = strings.number_rows(text, len(lists))
    return Names(text=distinct), np.split(entries, indptr[1:-1])


def column_names(names: Names) -> Names:
    """The labels of a score matrix's columns: numbers are their own columns, and other names keep their order."""
    if len(names) == names.n_numbered or not names[-1].isdecimal():
        return names
    numbers = names.numbers()
    return Names(int(numbers.max()) + 1) if 0 <= numbers.min() <= numbers.max() < MAX_COLUMNS else names


def _spelled(names: Collection[str]) -> NDArray[np.uint8]:
    if isinstance(names, Names):
        return names.subset(np.arange(len(names))).text if names.n_numbered else names.text
    text = "\0".join([*names, ""]).encode("utf-8", "surrogatepass")
    if text.count(0) != len(names):
        raise InputError("a name holds a NUL character")
    return np.frombuffer(text, np.uint8)
