"""A user's history as features: how lately and how often they took each item, and when they were last seen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, chain
from typing import Any, NamedTuple, Self

import numpy as np

from ..data.inputs import History, Items
from ..data.labels import no_labels
from ..data.logs.log import Log
from ..data.logs.scales import Scales
from ..data.names import Names
from ..kernels.intrinsics import fast_exp, fast_log
from ..kernels.jit import F32, F64, I64, OutF32Table, frozen, hot_entry, inline, loop
from ..sparse import Csr, empty_csr, finished
from ..storage.schema import Stored
from ..workers import Workers
from .base import View
from .term_views import ItemView

# Item i has the columns from i · N_CHANNELS. The first sums (steps back)^-0.7 over its events. The others count its
# events under these half-lives, in spans of the log, going back from the user's last event.
HALF_LIVES = 0.02, 0.1, 0.4
RECENCY, N_CHANNELS = 0, 1 + len(HALF_LIVES)
# After the items' come two columns: 1 if the history has times, and then the place of its last event.
N_TIME_COLUMNS = 2
POPULAR_NOW = "The model knows none of this user's items, so these are the items that are popular now."

_RECENCY_POWER = np.float32(-0.7)
_LEAST_STRENGTH = np.float32(1e-6)  # An event of no weight still shows that the user has the item.
_FOREST_ITEMS = 100


class _Events(NamedTuple):
    """Those of several rows, oldest first."""

    starts: I64
    items: I64  # -1 if unknown.
    places: F64  # NaN in a row without times.
    strengths: F32


@dataclass(frozen=True)
class HistoryView(View):
    """`items` are all that the model knows, starting with its labels."""

    items: Names
    scales: Scales

    @property
    def n_features(self) -> int:
        return len(self.items) * N_CHANNELS + N_TIME_COLUMNS

    @classmethod
    def of(cls, log: Log, label_names: Names) -> Self:
        return cls(label_names.extended(log.item_names), Scales.of(log))

    @classmethod
    def fit(cls, settings: Mapping[str, Any], inputs: Any, workers: Workers) -> tuple[Self, Csr]:
        """The setting `view` is made from the log."""
        return settings["view"], settings["view"].encode_for_training(inputs)

    def encode_for_training(self, inputs: Any) -> Csr:
        """The sources learn from the log itself, so training rows are left empty."""
        return no_labels(len(inputs))._replace(n_columns=self.n_features)

    def encode(self, inputs: Sequence[Items]) -> Csr:
        starts = np.array([0, *accumulate(map(len, inputs))])
        items = self.items.find(list(chain.from_iterable(inputs)))
        events = _Events(starts, items, np.full(len(items), np.nan), np.ones(len(items), np.float32))
        for row, start in zip(inputs, starts.tolist(), strict=False):
            if isinstance(row, History) and row:
                if row.times is not None and (places := self.scales.places(row.times)) is not None:
                    events.places[start : start + len(row)] = places
                if row.weights is not None:
                    events.strengths[start : start + len(row)] = self.scales.strengths(row.weights)
        by_item = np.argsort(
            (np.arange(len(inputs)) * (len(self.items) + 1)).repeat(np.diff(starts)) + items, stable=True
        )
        return _encode(frozen(events), by_item, self.scales.step, self.n_features)

    def stored(self) -> Stored:
        return Stored.of(items=self.items.text, n_numbered=self.items.n_numbered, scales=self.scales.stored())

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        items = Names.stored(stored.path + "items", stored.array("items", "uint8"), stored.whole("n_numbered"))
        return cls(items, Scales.restore(stored.part("scales")))

    def feature_name(self, column: int) -> str:
        item = column // N_CHANNELS
        return self.items[item] if item < len(self.items) else ""

    def remarks(self, inputs: Sequence[Items], label_names: Names) -> list[dict[str, Any]]:
        """The items that neither the log nor the catalogue has, and a note if those are all."""
        distinct = list(set(chain.from_iterable(inputs)))
        unknown = {distinct[at] for at in np.flatnonzero(self.items.find(distinct) < 0).tolist()}
        return [
            {"unknown_items": [item for item in dict.fromkeys(row) if item in unknown] if unknown else []}
            | ({"note": POPULAR_NOW} if unknown.issuperset(row) else {})
            for row in inputs
        ]


class LatestItemsView(ItemView):
    """As many of a user's latest items as a training row has, for the forest."""

    def encode(self, inputs: Sequence[Items]) -> Csr:
        return super().encode([row[-_FOREST_ITEMS:] if len(row) > _FOREST_ITEMS else row for row in inputs])

    def remarks(self, inputs: Any, label_names: Names) -> list[dict[str, Any]]:
        return []


@inline
def item_and_channel(column: int) -> tuple[int, int]:
    return np.int64(column) // N_CHANNELS, np.int64(column) % N_CHANNELS  # type: ignore[return-value]


@inline
def item_entries(histories: Csr, row: int) -> range:
    """The positions of a row's entries, less those of its time columns."""
    start, stop = histories.indptr[row], histories.indptr[row + 1]
    while stop > start and histories.indices[stop - 1] >= histories.n_columns - N_TIME_COLUMNS:
        stop -= 1
    return range(start, stop)


@hot_entry
def _encode(events: _Events, by_item: I64, step: float, n_columns: int) -> Csr:
    """`by_item` has the positions of each row's events, in the order of their items."""
    n_rows, values = len(events.starts) - 1, np.empty((len(by_item), N_CHANNELS), np.float32)
    out = empty_csr(n_rows, values.size + n_rows * N_TIME_COLUMNS, n_columns)
    for row in range(n_rows):
        start, stop = events.starts[row], events.starts[row + 1]
        _weigh_events(events, start, stop, step, values)
        end = _sum_by_item(events.items, by_item[start:stop], values, out, out.indptr[row])
        if end > out.indptr[row] and not np.isnan(events.places[stop - 1]):
            out.indices[end], out.data[end] = n_columns - 2, 1
            out.indices[end + 1], out.data[end + 1] = n_columns - 1, min(max(events.places[stop - 1], -2), 2)
            end += N_TIME_COLUMNS
        out.indptr[row + 1] = end
    return finished(out, n_rows)


@loop
def _weigh_events(events: _Events, start: int, stop: int, step: float, values: OutF32Table) -> None:
    """Events of one moment are equally far back. Without times, each is a usual `step` before the next."""
    first = start
    while first < stop:
        end = first + 1
        while end < stop and events.places[end] == events.places[first]:
            end += 1
        age = events.places[stop - 1] - events.places[first]
        age = (stop - end) * step if np.isnan(age) else age
        recency = fast_exp(_RECENCY_POWER * fast_log(np.float32(stop - (first + end - 1) / 2)))
        for event in range(first, end):
            strength = max(events.strengths[event], _LEAST_STRENGTH)
            values[event, RECENCY] = strength * recency
            for channel, half_life in enumerate(HALF_LIVES, 1):
                values[event, channel] = strength * fast_exp(-np.log(2) * age / half_life)
        first = end


@loop
def _sum_by_item(items: I64, order: I64, values: OutF32Table, out: Csr, end: int) -> int:
    previous = -1
    for event in order:
        item = items[event]
        if item < 0:
            continue
        if item != previous:
            for channel in range(N_CHANNELS):
                out.indices[end + channel], out.data[end + channel] = item * N_CHANNELS + channel, 0
            previous = item
            end += N_CHANNELS
        for channel in range(N_CHANNELS):
            out.data[end - N_CHANNELS + channel] += values[event, channel]
    return end
