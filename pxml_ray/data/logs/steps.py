"""Rows from a log. Each is a step from some of a user's events to the items that came next."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ...kernels.intrinsics import mix
from ...kernels.jit import F64, I64, U32, entry, frozen, kernel
from ...sparse import Csr
from ..inputs import Items
from ..labels import ones_at
from ..packed_list import LazyList, Positions
from .log import Log

# A history gives about this many training rows, each with at most this many later and earlier items.
_ROWS_A_USER, _MAX_LATER, _MAX_EARLIER = 4, 10, 100
_ROWS_AT_ONCE = 2**14


@dataclass(frozen=True, eq=False, repr=False)
class _ItemRuns(LazyList):
    """Rows of Items, each a run of a log's events. As tuples they would take several times the log's memory."""

    names: NDArray[np.object_]  # By item.
    items: U32  # By event.
    runs: NDArray[np.int64]  # By row, its first event and the one after its last.

    def part(self, positions: Positions | slice) -> Self:
        return replace(self, runs=self.runs[positions])

    def __len__(self) -> int:
        return len(self.runs)

    def __iter__(self) -> Iterator[Items]:
        for row in range(0, len(self), _ROWS_AT_ONCE):
            starts, stops = self.runs[row : row + _ROWS_AT_ONCE].T
            names = self.names[self.items[_events_of(starts, stops)]].tolist()
            yield from (Items(names[start:stop]) for start, stop in pairwise([0, *(stops - starts).cumsum().tolist()]))


class Steps(NamedTuple):
    """One entry for each row."""

    users: I64
    earlier: Sequence[Items]
    later: Csr  # By the log's item ids.


class Split(NamedTuple):
    """A log's events in two parts, of which the first is to predict the second."""

    earlier: Log
    later: Log

    @classmethod
    def of(cls, log: Log, is_earlier: NDArray[np.bool_], repeats: bool) -> Split:
        return cls(log.take(is_earlier), log.take(~is_earlier & is_wanted(log, repeats)))

    @property
    def users(self) -> I64:
        """Those with events in both parts."""
        return np.flatnonzero((np.diff(self.earlier.starts) > 0) & (np.diff(self.later.starts) > 0))

    def steps(self, users: I64) -> Steps:
        return Steps(users, list(self.earlier.histories(users)), self.later.matrix(users))


def is_wanted(log: Log, repeats: bool) -> NDArray[np.bool_]:
    """The events that a suggestion should have foreseen."""
    return (log.weights > 0) & (repeats | log.is_first)


def training_steps(log: Log, repeats: bool, most_rows: int | None = None) -> Steps:
    """Each event after a user's first is a label in one row only. Of too many rows, the latest are kept."""
    log = with_baskets_shuffled(log.take(is_wanted(log, repeats)))
    spans = _training_spans(frozen(log.starts), frozen(log.times), _mostly_baskets(log))
    if most_rows is not None and len(spans) > most_rows:
        spans = spans[np.sort(np.argsort(log.times[spans[:, 1]], kind="stable")[-most_rows:])]
    earlier = _ItemRuns(np.array(list(log.item_names), object), log.items, spans[:, :2].copy())
    rows, events = np.repeat(np.arange(len(spans)), spans[:, 2] - spans[:, 1]), _events_of(spans[:, 1], spans[:, 2])
    later = ones_at(rows, log.items[events].astype(np.int64), len(spans), len(log.item_names))
    return Steps(log.users[spans[:, 1]].astype(np.int64), earlier, later)


def split_at(log: Log, until: float, repeats: bool) -> Split:
    """Users with events up to the cut are split there. The others, such as sessions, half way through their items."""
    log = with_baskets_shuffled(log, after=until)
    is_new = log.times[log.starts[log.users]] > until
    n_items = np.bincount(log.users[log.is_first], minlength=len(log.user_names))
    n_so_far = log.is_first.cumsum() - np.append(0, n_items.cumsum())[log.users]
    in_first_half = whole_moments(log, n_so_far <= n_items[log.users] // 2)
    return Split.of(log, np.where(is_new, in_first_half, log.times <= until), repeats)


def whole_moments(log: Log, is_earlier: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """`is_earlier`, with each user's split moved to the end of its moment, unless nothing would be left after it."""
    last = np.full(len(log.user_names), -np.inf)
    np.maximum.at(last, log.users[is_earlier], log.times[is_earlier])
    has_more = last[log.users] < log.times[log.starts[log.users + 1] - 1]
    return np.where(has_more, log.times <= last[log.users], is_earlier)


def with_baskets_shuffled(log: Log, after: float = -np.inf) -> Log:
    """A basket is a user with one moment. Its items are put in a random order, so that any part can stand for it."""
    return log.take(shuffled_order(log, _is_basket(log) & (log.times > after)))


def shuffled_order(log: Log, among: NDArray[np.bool_] | bool = True) -> I64:
    """The events' positions, with those that `among` marks in a random order within their moments."""
    starts = log.starts_moment
    order, events = np.arange(len(log)), np.flatnonzero(among & ~(starts & np.append(starts[1:], True)))
    keys = _random_keys(frozen(log.users[events]), frozen(log.items[events]))
    order[events] = events[np.lexsort((keys, starts[events].cumsum()))]
    return order


def _events_of(starts: I64, stops: I64) -> I64:
    """The positions in each run in turn."""
    sizes = stops - starts
    return np.asarray(np.arange(sizes.sum()) + np.repeat(stops - sizes.cumsum(), sizes))


def _is_basket(log: Log) -> NDArray[np.bool_]:
    """For each event, whether all of its user's events share its time."""
    return np.asarray(log.times[log.starts[log.users]] == log.times[log.starts[log.users + 1] - 1])


def _mostly_baskets(log: Log) -> bool:
    """Whether most events that have a companion are in baskets, so that there is little else to learn from."""
    return bool(2 * (_is_basket(log) & (has_others := np.diff(log.starts)[log.users] > 1)).sum() > has_others.sum())


@entry
def _random_keys(users: U32, items: U32) -> NDArray[np.uint64]:
    keys = np.empty(len(users), np.uint64)
    for event in range(len(users)):
        keys[event] = mix(mix(0, users[event]), items[event])
    return keys


@entry
def _training_spans(starts: I64, times: F64, split_moments: bool) -> NDArray[np.int64]:
    """For each row, where its earlier events start, where its later ones start, and where those end."""
    spans, n_rows = np.empty((len(times), 3), np.int64), 0
    for user in range(len(starts) - 1):
        n_rows = _add_spans(spans, n_rows, starts[user], starts[user + 1], times, split_moments)
    return spans[:n_rows].copy()


@kernel
def _add_spans(spans: NDArray[np.int64], n_rows: int, first: int, end: int, times: F64, split_moments: bool) -> int:
    size, start = min((end - first + _ROWS_A_USER - 1) // _ROWS_A_USER, _MAX_LATER), first
    for event in range(first + 1, end):
        if (split_moments or times[event] > times[event - 1]) and (start == first or event >= start + size):
            if start > first:
                spans[n_rows - 1, 2] = event
            start = event
            spans[n_rows, 0], spans[n_rows, 1], spans[n_rows, 2] = max(start - _MAX_EARLIER, first), start, end
            n_rows += 1
    return n_rows
