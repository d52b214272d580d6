"""A trained model at the level of numbers: rows of features in, label ids out."""

from dataclasses import asdict
from functools import cached_property
from numbers import Integral
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..errors import InputError
from ..features.rows import Rows
from ..kernels.jit import F32, I64, frozen
from ..params import Params, checked_number
from ..runtime.cores import CallLimit
from ..sparse import Csr
from ..storage.schema import Stored
from ..workers.threads import ThreadWorkers
from .data_sizes import left_to_data
from .fused import Fused, fuse, write_answers
from .methods import METHOD_CLASSES
from .methods.base import Method, Shortlist
from .rarity import Rarity, Tail
from .scaling import Scalings, rows_by_length
from .sources.base import Shape
from .sources.shortlist import Scratch, new_scratch
from .tiers import GROWTH, Listed, append_tier, next_tier
from .top_k import Filters, Ranking, checked_filters, write_best

MAX_K = 100_000
# A block is large enough to share the cost of reading each vector, and small enough to stay in the CPU's cache.
_ENTRIES_PER_BLOCK = 2**19
_LEAST_ROWS_PER_THREAD = 128
_FIRST_ROW = frozen(np.zeros(1, np.int64))


class _Question(NamedTuple):
    X: Rows
    tail: Tail
    filters: Filters
    out: Ranking


class Ranker:
    """Safe to share between threads. A ranker with one view takes a bare matrix wherever it takes Rows."""

    def __init__(
        self, params: Params, scalings: Scalings, rarity: Rarity, method: Method, chosen_sizes: tuple[str, ...] = ()
    ) -> None:
        self.chosen_sizes = chosen_sizes  # The parameters that were left to the data.
        self.params, self.scalings, self.rarity, self.method = params, scalings, rarity, method
        self.n_features, self.n_labels = sum(scalings.widths.values()), len(rarity.counts)
        self._idle_scratch: list[Scratch] = []

    @property
    def settings(self) -> dict[str, Any]:
        """The parameters as they were asked for, with None for each size that was left to the data."""
        return asdict(self.params) | dict.fromkeys(self.chosen_sizes)

    def with_params(self, params: Params) -> Ranker:
        """The same trained parts under other values of the parameters that act in prediction."""
        return Ranker(params, self.scalings, self.rarity, self.method, self.chosen_sizes)

    def top_k(
        self, X: Rows | Csr, k: int, tail_weight: float | None = None, n_jobs: int = 1
    ) -> tuple[NDArray[np.int32], NDArray[np.float32]]:
        return self.rank(X, k, tail_weight, n_jobs)[:2]

    def rank(
        self,
        X: Rows | Csr,
        k: int,
        tail_weight: float | None = None,
        n_jobs: int = 1,
        *,
        exclude: Csr | None = None,
        denied: NDArray[np.bool_] | None = None,
        min_probability: float = 0.0,
    ) -> Ranking:
        """Each row's best k labels, among those that the filters allow. `exclude` lists labels for each row."""
        X = self.checked(X)
        n_rows = X.n_rows
        if not isinstance(k, (int, Integral)) or isinstance(k, bool) or not 1 <= k <= MAX_K:
            raise InputError(f"k must be a whole number from 1 to {MAX_K:,}, not {k!r}")
        tail = self.tail(tail_weight)
        filters = checked_filters((n_rows, self.n_labels), exclude, denied, min_probability)
        question = _Question(X, tail, filters, out := Ranking.empty(n_rows, k))
        if n_rows == 1:
            self._answer(question, _FIRST_ROW)
        elif n_rows:
            n_threads = max(min(n_jobs, n_rows // _LEAST_ROWS_PER_THREAD), 1)
            blocks = self._blocks(X, rows_by_length(X.first), self.params.shortlist_size, n_threads)
            ThreadWorkers(n_threads).map("Ranking", self._answer_within, (n_jobs // n_threads, question), blocks)
        return out

    def checked(self, X: Rows | Csr) -> Rows:
        """Kernels check no bounds, so each view must have its trained width."""
        widths = self.scalings.widths
        rows = X if isinstance(X, Rows) else Rows({next(iter(widths)): X})
        for name, width in widths.items():
            if name not in rows.views:
                raise InputError("this model has several views of a row, so give it texts or items, not a matrix")
            if (found := rows.views[name].n_columns) != width:
                raise InputError(f"X has {found:,} features, but the model was trained on {width:,}")
        return rows

    def shortlist(self, X: Rows, rows: I64, size: int, tail: Tail) -> Shortlist:
        """The candidates of some of the checked rows."""
        scratch = self.borrow_scratch()
        shortlist = self.method.shortlist(self.scalings.apply(X, rows), size, tail, scratch)
        self.return_scratch(scratch)
        return shortlist

    def rescored(self, shortlist: Shortlist, k: int, exclude: Csr | None = None) -> Ranking:
        """The best k of candidates that were found under other parameters of prediction."""
        n_rows = shortlist.labels.n_rows
        out, filters = Ranking.empty(n_rows, k), checked_filters((n_rows, self.n_labels), exclude, None, 0)
        write_best(*self.method.score(shortlist, self.tail(), self.params), np.arange(n_rows), filters, out)
        return out

    def tail(self, tail_weight: float | None = None) -> Tail:
        """The labels' factors (1/p)^t."""
        if tail_weight is None or (power := checked_number("tail_weight", tail_weight)) == self.params.tail_weight:
            return self._own_tail
        return Tail(self._weights, power)

    @cached_property
    def _fused(self) -> Fused | None:
        return fuse(self.scalings, self.method)

    @cached_property
    def _weights(self) -> F32:
        return self.rarity.weights(self.params)

    @cached_property
    def _own_tail(self) -> Tail:
        """Raised to its power once, since most calls use it."""
        tail = Tail(self._weights, float(self.params.tail_weight))
        return tail if tail.power in (0, 1) else Tail(frozen(tail.factors(slice(None))), 1.0)

    def _blocks(self, X: Rows, rows: I64, size: int, n_threads: int = 1) -> list[I64]:
        load = len(rows) * max(min(size, self.n_labels), len(X.first.data) / X.n_rows) / _ENTRIES_PER_BLOCK
        if self._fused and size == self.params.shortlist_size:  # It holds no signals for the whole block.
            load /= 2
        n_blocks = min(n_threads * (int(load / n_threads) + 1), len(rows))
        return [rows[first::n_blocks].copy() for first in range(n_blocks)]

    def _answer_within(self, n_cores: int, question: _Question, rows: I64) -> None:
        with CallLimit(n_cores):  # The passages of long texts are encoded here.
            self._answer(question, rows)

    def _answer(self, question: _Question, rows: I64) -> None:
        X, tail, filters, out = question
        size = self.params.shortlist_size
        if self._fused and out.labels.shape[1] <= size and not filters.min_probability:
            scratch = self.borrow_scratch()
            n_short = write_answers(self._fused, X.first, rows, size, tail, filters, scratch, out)
            self.return_scratch(scratch)
            if not n_short:
                return
            rows = rows[out.labels[rows, -1] < 0]
        tier = self.method.score(self.shortlist(X, rows, size, tail), tail, self.params)
        if write_best(*tier, rows, filters, out) and size < self.n_labels:
            self._lengthen(question, rows, size * GROWTH, Listed.of(tier), np.diff(tier.labels.indptr) > 0)

    def _lengthen(self, question: _Question, rows: I64, size: int, listed: Listed, has_more: NDArray[np.bool_]) -> None:
        """Add tiers to those of the rows' answers that are short, while the sources have more to propose."""
        X, tail, filters, out = question
        is_open = has_more & (out.labels[rows, -1] < 0)
        if self.method.is_calibrated:
            is_open &= listed.least_probability >= filters.min_probability
        for places in self._blocks(X, np.flatnonzero(is_open), size):
            block, earlier, scratch = rows[places], listed.take(places), self.borrow_scratch()
            longer = self.method.score(self.shortlist(X, block, size, tail), tail, self.params)
            tier = next_tier(longer, earlier, self.method.is_calibrated, scratch)
            earlier = earlier.followed_by(tier, scratch)
            self.return_scratch(scratch)
            best = Ranking.empty(len(block), out.labels.shape[1])
            n_short = write_best(*tier, np.arange(len(block)), filters.of_rows(block), best)
            append_tier(out, block, best)
            if n_short and size < self.n_labels:
                self._lengthen(question, block, size * GROWTH, earlier, np.diff(tier.labels.indptr) > 0)

    def borrow_scratch(self) -> Scratch:
        """Working arrays for one thread. They are as long as the labels, so they are used again."""
        try:
            return self._idle_scratch.pop()
        except IndexError:
            return new_scratch(self.n_features, self.n_labels)

    def return_scratch(self, scratch: Scratch) -> None:
        self._idle_scratch.append(scratch)

    def stored(self) -> Stored:
        method, scalings, rarity = self.method.stored(), self.scalings.stored(), self.rarity.stored()
        return Stored.of(
            params=asdict(self.params),
            chosen_sizes=list(self.chosen_sizes),
            scalings=scalings,
            rarity=rarity,
            method=method,
        )

    @classmethod
    def restore(cls, stored: Stored, widths: dict[str, int]) -> Self:
        """The inverse of `stored`, for views of these `widths`."""
        params, rarity = Params.resolve(**stored.setting("params", dict)), Rarity.restore(stored.part("rarity"))
        if left_to_data(params):
            raise InputError("its parameters are incomplete")
        method = METHOD_CLASSES[params.method].restore(stored.part("method"), params, Shape(widths, len(rarity.counts)))
        return cls(
            params, Scalings.restore(stored.parts("scalings"), widths), rarity, method, stored.strings("chosen_sizes")
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self.restore, (self.stored(), self.scalings.widths)
