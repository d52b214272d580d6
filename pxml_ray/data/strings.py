"""The kernels of `Names`. A text holds names in UTF-8, each ended by a zero byte, and `starts` says where each is."""

import numpy as np

from ..kernels.intrinsics import prefetch, signed
from ..kernels.jit import I32, I64, U8, U32, entry, inline

ROW_END = b"\0\xff"  # UTF-8 has no such last byte.
_ROW_MARK, _ZERO, _NINE = ROW_END[-1], ord("0"), ord("9")
_MOST_DIGITS = 18
_MOST_SLOTS = 2**31 - 1  # Times a hash, it fits int64.


@inline
def _home(table: I32, text: U8, start: int) -> int:
    """The first slot to try for the name at `start`: its FNV-1a hash, scaled to the table."""
    value = 2166136261
    while text[start] != 0:
        value = ((value ^ text[start]) * 16777619) & 0xFFFFFFFF
        start += 1
    return (((value * 0x61C88647) & 0xFFFFFFFF) * len(table)) >> 32


@inline
def _next_slot(table: I32, slot: int) -> int:
    return slot + 1 if slot + 1 < len(table) else 0


@inline
def _after(text: U8, start: int) -> int:
    """Where the next name starts."""
    while text[start] != 0:
        start += 1
    return start + 1


@inline
def _same_name(text: U8, start: int, other: U8, other_start: int) -> bool:
    while text[start] == other[other_start] and text[start] != 0:
        start += 1
        other_start += 1
    return bool(text[start] == other[other_start])


@inline
def _slot(table: I32, text: U8, starts: I64, wanted: U8, start: int) -> int:
    """The slot of the wanted name at `start`, or the empty one where it would go."""
    slot = _home(table, wanted, start)
    while table[slot] >= 0 and not _same_name(text, starts[table[slot]], wanted, start):
        slot = _next_slot(table, slot)
    return slot


@inline
def _number(text: U8, start: int) -> int:
    """The number that the name at `start` spells with no leading zero, or -1."""
    value, at = 0, start
    while _ZERO <= text[at] <= _NINE and at < start + _MOST_DIGITS:
        value = 10 * value + (text[at] - _ZERO)
        at += 1
    return value if at > start and text[at] == 0 and (text[start] != _ZERO or at == start + 1) else -1


@inline
def _spelled_size(starts: I64, n_numbered: int, position: int) -> int:
    """In bytes, with the zero."""
    if position >= n_numbered:
        return int(starts[position - n_numbered + 1] - starts[position - n_numbered])
    size = 2
    while position >= 10:
        position //= 10
        size += 1
    return size


@entry
def build_table(text: U8, starts: I64) -> I32:
    """An open-addressed hash table of the names' positions, at most half full."""
    n_names = len(starts) - 1
    table, homes = np.full(2 * n_names + 1, -1, np.int32), np.empty(n_names, np.uint32)
    for position in range(n_names):
        homes[position] = _home(table, text, starts[position])
    for position in range(n_names):
        prefetch(table, signed(homes[min(position + 16, n_names - 1)]))
        slot = signed(homes[position])
        while table[slot] >= 0:
            slot = _next_slot(table, slot)
        table[slot] = position
    return table


@entry
def find(table: I32, text: U8, starts: I64, n_numbered: int, wanted: U8, n_wanted: int) -> I64:
    found = np.empty(n_wanted, np.int64)
    start = 0
    for i in range(n_wanted):
        found[i] = _number(wanted, start)
        if not 0 <= found[i] < n_numbered:
            position = table[_slot(table, text, starts, wanted, start)]
            found[i] = position + n_numbered if position >= 0 else -1
        start = _after(wanted, start)
    return found


@entry
def numbers(text: U8, starts: I64) -> I64:
    values = np.empty(len(starts) - 1, np.int64)
    for position in range(len(values)):
        values[position] = _number(text, starts[position])
    return values


@entry
def gather(text: U8, starts: I64, n_numbered: int, positions: I64) -> U8:
    """The text of the names at `positions`, with numbers spelled out."""
    total = 0
    for position in positions:
        total += _spelled_size(starts, n_numbered, position)
    gathered, end = np.zeros(total, np.uint8), 0
    for position in positions:
        size, rest = _spelled_size(starts, n_numbered, position), position
        for k in range(size - 2, -1, -1):
            gathered[end + k] = _ZERO + rest % 10 if position < n_numbered else text[starts[position - n_numbered] + k]
            rest //= 10
        end += size
    return gathered


@entry
def number_rows(text: U8, n_rows: int) -> tuple[U8, I64, U32]:
    """Of rows that each end in ROW_END: the text of their distinct names, the rows' offsets and their entries."""
    most = 0
    for at in range(1, len(text)):
        most += (text[at] == 0) & (text[at - 1] != 0)
    table, starts = np.full(min(2 * most + 1, _MOST_SLOTS), -1, np.int32), np.zeros(most + 1, np.int64)
    distinct, indptr, entries = np.empty(len(text), np.uint8), np.zeros(n_rows + 1, np.int64), np.empty(most, np.uint32)
    at = row = n_entries = n_distinct = 0
    while row < n_rows:
        if text[at] == _ROW_MARK:
            at, row = at + 1, row + 1
            indptr[row] = n_entries
        elif text[at] == 0:
            at += 1
        else:
            slot, end = _slot(table, distinct, starts, text, at), _after(text, at)
            if table[slot] < 0:
                for k in range(end - at):
                    distinct[starts[n_distinct] + k] = text[at + k]
                table[slot], starts[n_distinct + 1] = n_distinct, starts[n_distinct] + end - at
                n_distinct += 1
            entries[n_entries] = table[slot]
            at, n_entries = end, n_entries + 1
    return distinct[: starts[n_distinct]].copy(), indptr, entries[:n_entries]
