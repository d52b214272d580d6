"""Tens of millions of distinct strings, held in one flat array and found by hashing."""

import operator
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain, compress, count
from typing import Any, Self, overload

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..jit import I32, I64, U8, entry, kernel

MAX_COLUMNS = 100_000_000


class Names(Sequence[str]):
    """The names of columns. The first `n_numbered` are called "0", "1", ... and take no space.

    `text` holds the others in UTF-8, each ended by a zero byte.
    """

    def __init__(self, n_numbered: int = 0, text: NDArray[np.uint8] | None = None) -> None:
        self.n_numbered = n_numbered
        self.text = np.zeros(0, np.uint8) if text is None else text
        self._starts = np.concatenate(([0], np.flatnonzero(self.text == 0) + 1))

    @classmethod
    def of(cls, names: Collection[str]) -> Self:
        """The given names, which must be distinct, in their order."""
        return names if isinstance(names, cls) else cls(text=_pack(names))

    def find(self, names: Collection[str]) -> NDArray[np.int64]:
        """The position of each name, or -1."""
        found: NDArray[np.int64] = _find(self._table, self.text, self._starts, _pack(names), len(names))
        if self.n_numbered:
            numbers = np.array([as_number(name) for name in names], np.int64)
            return np.where(found >= 0, found + self.n_numbered, np.where(numbers < self.n_numbered, numbers, -1))
        return found

    def ids_of(self, other: "Names") -> NDArray[np.int64]:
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

    def extended(self, names: Sequence[str]) -> "Names":
        """These names, then those of `names` that are new."""
        new = list(compress(names, self.find(names) < 0))
        return Names(self.n_numbered, np.concatenate((self.text, _pack(new)))) if new else self

    def take(self, positions: Iterable[int]) -> list[str]:
        """The names at `positions`, each from 0 to below the length."""
        text, starts, first = self.text.data, self._starts.data, self.n_numbered
        return [
            str(i) if i < first else str(text[starts[i - first] : starts[i - first + 1] - 1], "utf-8", "surrogatepass")
            for i in positions
        ]

    def starts_with(self, other: "Names") -> bool:
        """Whether each of `other`'s names has the same position here."""
        if self.n_numbered == other.n_numbered:
            return np.array_equal(self.text[: len(other.text)], other.text)
        rest = range(min(self.n_numbered, other.n_numbered), len(other))
        return len(self) >= len(other) and self.take(rest) == other.take(rest)

    @cached_property
    def _table(self) -> NDArray[np.int32]:
        table: NDArray[np.int32] = _build_table(self.text, self._starts)
        return table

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
        return chain.from_iterable(self[start : start + 4096] for start in range(0, len(self), 4096))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and len(self) == len(other) and all(map(operator.eq, self, other))

    def __reduce__(self) -> tuple[Any, ...]:
        return Names, (self.n_numbered, self.text)

    def __repr__(self) -> str:
        return f"Names({self[:5]}, {len(self):,} in all)"


def number_names(rows: Iterable[Iterable[str]]) -> tuple[list[str], NDArray[np.int64], NDArray[np.int64]]:
    """The distinct names in `rows`; then the row of every entry, and its position among those names."""
    numbers: dict[str, int] = defaultdict(count().__next__)
    entries: list[int] = []
    ends = []
    for row in rows:
        entries.extend(map(numbers.__getitem__, row))
        ends.append(len(entries))
    row_of_entry = np.array(ends, np.int64).searchsorted(np.arange(len(entries)), side="right")
    return list(numbers), row_of_entry, np.array(entries, np.int64)


def as_number(name: str) -> int:
    """The number whose name this is, or -1: "007" is not 7."""
    return int(name) if name.isdecimal() and len(name) < 19 and str(int(name)) == name else -1


def column_names(names: Names) -> Names:
    """The labels of a score matrix's columns: numbers are their own columns, and other names keep their order."""
    numbers = list(map(as_number, names[names.n_numbered :]))
    if not all(0 <= number < MAX_COLUMNS for number in numbers):
        return names
    return Names(max(names.n_numbered, max(numbers, default=-1) + 1))


def _pack(names: Collection[str]) -> NDArray[np.uint8]:
    text = "\0".join([*names, ""]).encode("utf-8", "surrogatepass")
    if text.count(0) != len(names):
        raise InputError("a name holds a NUL character")
    return np.frombuffer(text, np.uint8)


@kernel
def _hash(text: U8, start: int) -> int:
    """FNV-1a of the name at `start`."""
    value = 2166136261
    while text[start] != 0:
        value = ((value ^ text[start]) * 16777619) & 0xFFFFFFFF
        start += 1
    return value


@kernel
def _same_name(text: U8, start: int, other: U8, other_start: int) -> bool:
    while text[start] == other[other_start] and text[start] != 0:
        start += 1
        other_start += 1
    return bool(text[start] == other[other_start])


@entry
def _build_table(text: U8, starts: I64) -> I32:
    """An open-addressed hash table of the names' positions, at most half full."""
    table = np.empty(2 * len(starts) + 1, np.int32)
    table.fill(-1)
    for position in range(len(starts) - 1):
        slot = _hash(text, starts[position]) % len(table)
        while table[slot] >= 0:
            slot = (slot + 1) % len(table)
        table[slot] = position
    return table


@entry
def _find(table: I32, text: U8, starts: I64, wanted: U8, n_wanted: int) -> I64:
    found = np.empty(n_wanted, np.int64)
    start = 0
    for i in range(n_wanted):
        slot = _hash(wanted, start) % len(table)
        while table[slot] >= 0 and not _same_name(text, starts[table[slot]], wanted, start):
            slot = (slot + 1) % len(table)
        found[i] = table[slot]
        while wanted[start] != 0:
            start += 1
        start += 1
    return found
