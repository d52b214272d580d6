"""What is popular now, and what was before. It is the same for every user, so it also answers an unknown one."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Self

import numpy as np

from ....errors import InputError
from ....features.history_view import item_and_channel, item_entries
from ....features.rows import Rows
from ....kernels.jit import F32, U32, F32Table, OutF32Table, frozen, hot_entry, loop
from ....sparse import Csr, empty_csr, finished
from ....storage.schema import Stored
from ...plan import SourceSpec
from ...training_rows import Training
from ..base import Evidence, Proposal, Reasons, Shape, SimpleSource
from ..shortlist import Scratch
from .events import HISTORY, Events, n_items_of

# By signal, a half-life as a share of the log's events.
_HALF_LIVES = {"now": 0.003, "short": 0.01, "medium": 0.04, "long": 0.15, "ever": np.inf}


@dataclass(frozen=True, eq=False)
class TrendSource(SimpleSource):
    """Given room, it proposes every label that a user lacks. So an answer is filled to k whatever the filters."""

    table: F32Table  # Labels by signals.
    order: U32  # The labels, the most popular first.
    signals = (*_HALF_LIVES, "age")  # Logarithms of an item's popularity over the mean, and of its time in the log.

    @classmethod
    def fit(cls, spec: SourceSpec, training: Training) -> Self:
        events = Events.of(spec, training)
        ages = np.zeros(events.n_items, np.float32)
        np.maximum.at(ages, events.items, events.log.ages)
        columns = [_popularity(events, half_life, spec.settings["repeats"]) for half_life in _HALF_LIVES.values()]
        table = np.log(np.column_stack([*columns, ages + 0.003])[: events.n_labels]).astype(np.float32)
        order = np.argsort(-table[:, 1] - table[:, 2], kind="stable").astype(np.uint32)
        return cls(frozen(table), frozen(order))

    def propose(self, rows: Rows, size: int, scratch: Scratch) -> Proposal:
        return Proposal(_first_not_owned(rows.views[HISTORY], self.order, size, scratch))

    def measure(
        self, rows: Rows, proposal: Proposal | None, evidence: Evidence, out: OutF32Table, scratch: Scratch
    ) -> None:
        _copy_signals(self.table, evidence.labels.indices, out)

    def explain(self, name: str, row: Rows, label: int, signals: Mapping[str, float], reasons: Reasons) -> None:
        """Its stage is the item's recent popularity over that of the mean item."""
        reasons.stages[name] = float(np.exp(self.table[label, self.signals.index("medium")]))

    def stored(self) -> Stored:
        return Stored.of(table=self.table, order=self.order)

    @classmethod
    def restore(cls, stored: Stored, shape: Shape) -> Self:
        n_items_of(shape)
        order = stored.array("order", "uint32", shape.n_labels)
        if not np.array_equal(np.sort(order), np.arange(shape.n_labels)):
            raise InputError(f"{stored.path}order does not list each label once")
        return cls(stored.array("table", "float32", shape.n_labels, len(cls.signals)), order)


def _popularity(events: Events, half_life: float, repeats: bool) -> F32:
    """Over that of the mean item. A busy user's events count less, since each user gets one answer."""
    log = events.log
    values = events.decayed(half_life) * (repeats | log.is_first)
    n_events = values.sum(dtype=np.float64) + 1
    values /= np.sqrt(np.bincount(log.users, values) + 1).astype(np.float32)[log.users]
    counts = events.by_item(values)
    # Half an event more for each item keeps the rare ones apart from zero.
    return np.asarray((counts / np.maximum(counts.sum(), 1e-30) + 0.5 / n_events) * np.count_nonzero(events.by_item()))


@hot_entry
def _first_not_owned(histories: Csr, order: U32, size: int, scratch: Scratch) -> Csr:
    n_rows, is_owned, end = len(histories.indptr) - 1, scratch.slots, 0
    out = empty_csr(n_rows, n_rows * min(size, len(order)), len(order))
    for row in range(n_rows):
        _mark_owned(histories, row, is_owned, 1)
        for label in order:
            if end - out.indptr[row] == size:
                break
            if not is_owned[label]:
                out.indices[end], out.data[end] = label, 1
                end += 1
        _mark_owned(histories, row, is_owned, 0)
        out.indptr[row + 1] = end
    return finished(out, n_rows)


@loop
def _mark_owned(histories: Csr, row: int, marks: U32, mark: int) -> None:
    for k in item_entries(histories, row):
        item, _ = item_and_channel(histories.indices[k])
        if item < len(marks):
            marks[item] = mark


@hot_entry
def _copy_signals(table: F32Table, labels: U32, out: OutF32Table) -> None:
    for k, label in enumerate(labels):
        for signal in range(table.shape[1]):
            out[signal, k] = table[label, signal]
