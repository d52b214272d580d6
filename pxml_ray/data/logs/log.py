"""An interaction log as flat arrays of events."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_intdigest

from ...errors import InputError
from ...kernels.jit import F32, F64, I64, U32, entry, frozen
from ...runtime.spool import Spool
from ...sparse import Csr
from ...storage.schema import Stored
from ..inputs import History
from ..labels import ones_at
from ..names import NameLists, Names
from .times import Times, parse_times, ticks_a_second

_BY_EVENT = "users", "items", "times", "weights"


class Column(NamedTuple):
    """A name for each event, as its position among the distinct ones."""

    names: Names
    ids: U32

    @classmethod
    def of(cls, values: Sequence[str]) -> Self:
        names, _, ids = NameLists.of([values])
        if len(ids) < len(values):
            raise InputError("a user or an item has no name")
        return cls(names, ids)

    def sorted(self) -> Column:
        order = self.names.sorted_order()
        return Column(self.names.subset(order), np.argsort(order).astype(np.uint32)[self.ids])

    def compact(self) -> Column:
        """Without the names that no event has."""
        used = np.bincount(self.ids, minlength=len(self.names)) > 0
        return Column(self.names.subset(np.flatnonzero(used)), (np.cumsum(used) - 1).astype(np.uint32)[self.ids])


@dataclass(frozen=True, eq=False)
class Log:
    """Events sorted by user, then time. Without real times, `are_dates` is None and `times` are places in an order.

    An event of weight 0, such as a low rating, shows that the user has the item, and is no evidence for it.
    """

    user_names: Names
    item_names: Names
    users: U32
    items: U32
    times: F64
    weights: F32
    are_dates: bool | None

    @classmethod
    def of(
        cls, users: Column, items: Column, times: Times | None, order: str | None = None, weights: F32 | None = None
    ) -> Self:
        """From events in any order. Without `times`, `order` is "any", or "rows" if they are in time order."""
        if not len(users.ids):
            raise InputError("the log has no events")
        # With times, the order of the file's rows changes nothing.
        users, items = users.sorted() if times or order == "any" else users, items.sorted()
        when = times.values if times else _random_places(users, items) if order == "any" else _places(users.ids)
        weights = np.ones(len(when), np.float32) if weights is None else weights
        by_user = np.lexsort((weights, items.ids, when, users.ids))
        events = users.ids[by_user], items.ids[by_user], when[by_user], weights[by_user]
        return cls(users.names, items.names, *events, times and times.are_dates)

    def __len__(self) -> int:
        return len(self.times)

    @cached_property
    def starts(self) -> I64:
        """Where each user's events start, and where the last user's end."""
        return np.append(0, np.bincount(self.users, minlength=len(self.user_names)).cumsum())

    @cached_property
    def is_first(self) -> NDArray[np.bool_]:
        """Whether each event is its user's first with its item."""
        return _mark_firsts(frozen(self.users), frozen(self.items), len(self.item_names))

    @cached_property
    def ages(self) -> F32:
        """For each event, the share of all events that came later. Unlike time, it ignores pauses and wrong dates."""
        _, moments, sizes = np.unique(self.times, return_inverse=True, return_counts=True)
        return np.asarray(1 - sizes.cumsum() / len(self), np.float32)[moments]

    @property
    def starts_moment(self) -> NDArray[np.bool_]:
        """Whether each event is its user's first at its time."""
        return np.append(True, (self.users[1:] != self.users[:-1]) | (self.times[1:] != self.times[:-1]))

    @property
    def has_times(self) -> bool:
        return self.are_dates is not None

    def take(self, events: NDArray[Any]) -> Self:
        """The events that a mask marks, or those at these positions. Users and items keep their ids."""
        return replace(self, **{name: getattr(self, name)[events] for name in _BY_EVENT})

    def moved(self, spool: Spool) -> Self:
        """With its events where `spool` keeps large arrays."""
        return replace(self, **{name: spool.moved(getattr(self, name)) for name in _BY_EVENT})

    def until(self, time: float) -> Self:
        """The log as it stood at that time, with no trace of later users and items."""
        past = self.take(self.times <= time)
        user_names, users = Column(past.user_names, past.users).compact()
        item_names, items = Column(past.item_names, past.items).compact()
        return replace(past, user_names=user_names, users=users, item_names=item_names, items=items)

    def matrix(self, users: I64 | None = None) -> Csr:
        """1 for each item that a user has, with a row for each of `users` or for all."""
        matrix = ones_at(
            self.users.astype(np.int64), self.items.astype(np.int64), len(self.user_names), len(self.item_names)
        )
        return matrix if users is None else matrix.take(users)

    def names_of_items(self) -> list[str]:
        """For each event. Events with one item share one string."""
        return np.array(list(self.item_names), object)[self.items].tolist()  # type: ignore[no-any-return]

    def histories(self, users: I64 | None = None) -> list[History]:
        """The events of these users, or of all."""
        names, is_weighted = self.names_of_items(), bool((self.weights != 1).any())
        users = np.arange(len(self.user_names)) if users is None else users
        return [
            History.of(
                names[start:stop],
                self.times[start:stop] if self.has_times else None,
                self.weights[start:stop] if is_weighted else None,
            )
            for start, stop in zip(self.starts[users].tolist(), self.starts[users + 1].tolist(), strict=True)
        ]

    def last_before(self, share: float) -> float:
        """The latest time that leaves at least `share` of the events after it, if any does."""
        if not share:
            return float(self.times.max())
        return self._last_below(float(np.quantile(self.times, 1 - share, method="higher")))

    def last_before_cut(self, cut: str, time_format: str | None) -> float:
        """The latest time before `cut`. A date will also do for times that count from 1970."""
        is_iso = not time_format or (cut[:4].isdecimal() and not cut.isdecimal())
        (time,), is_date = parse_times([cut], None if is_iso else time_format)
        ticks = ticks_a_second(float(self.times.max())) if self.are_dates is False else None
        if is_date and ticks:
            return self._last_below(time * ticks)
        if is_date != self.are_dates:
            kinds = {True: "dates", False: "numbers", None: "not given, so use --test-share"}
            raise InputError(f"cannot cut at {cut!r}: the log's times are {kinds[self.are_dates]}")
        return self._last_below(time)

    def stored(self) -> Stored:
        events = Stored.of(users=self.users, items=self.items, times=self.times, weights=self.weights)
        return events | Stored.of(
            user_names=self.user_names.text, item_names=self.item_names.text, are_dates=self.are_dates
        )

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        user_names, item_names = (
            Names.stored(name, stored.array(name, "uint8")) for name in ("user_names", "item_names")
        )
        times = stored.array("times", "float64")
        users, items = (stored.array(name, "uint32", len(times)) for name in ("users", "items"))
        if (
            not len(times)
            or (users[1:] < users[:-1]).any()
            or users[-1] >= len(user_names)
            or items.max() >= len(item_names)
        ):
            raise InputError("its arrays do not fit each other")
        if (weights := stored.array("weights", "float32", len(times))).min() < 0:
            raise InputError("an event has a negative weight")
        return cls(user_names, item_names, users, items, times, weights, stored.settings["are_dates"])

    def _last_below(self, time: float) -> float:
        return float(self.times.max(where=self.times < time, initial=-np.inf))


def _places(user_ids: U32) -> F64:
    """Row numbers. A file that lists one user after another has no shared clock: each history runs from 0 to 1."""
    rows = np.arange(len(user_ids), dtype=np.float64)
    if (user_ids[1:] < user_ids[:-1]).any():
        return rows
    sizes = np.bincount(user_ids)
    return np.asarray((rows + 1 - (np.cumsum(sizes) - sizes)[user_ids]) / sizes[user_ids])


def _random_places(users: Column, items: Column) -> F64:
    """From 0 to 1, by a hash of the two names. Models store a place as their cut, so it must never change."""
    pairs = zip(*(np.array(list(column.names), object)[column.ids] for column in (users, items)), strict=True)
    return np.fromiter((xxh3_64_intdigest(ascii(pair).encode()) / 2**64 for pair in pairs), np.float64, len(users.ids))


@entry
def _mark_firsts(users: U32, items: U32, n_items: int) -> NDArray[np.bool_]:
    last_user, is_first = np.full(n_items, -1, np.int64), np.empty(len(items), np.bool_)
    for event, item in enumerate(items):
        is_first[event] = last_user[item] != users[event]
        last_user[item] = users[event]
    return is_first
