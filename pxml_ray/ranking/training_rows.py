"""A training set made ready for the methods and sources: scaled, in order, and where the workers can read it."""

import logging
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Self

import numpy as np

from ..errors import InputError
from ..features.rows import Rows, powered_rows
from ..kernels.jit import F32, I64
from ..params import Params
from ..sparse import Csr, made_in_blocks, with_new_values
from ..workers import Workers
from .label_rows import LabelRows
from .rarity import Rarity
from .scaling import Scalings
from .sizing import Size
from .training_set import TrainingSet

_log = logging.getLogger("pxml_ray")


@dataclass(frozen=True, eq=False)
class Training:
    """The rows of `data` are scaled, and all have features and labels. Those from `n_fitting` on are held out."""

    data: TrainingSet
    n_fitting: int
    label_rows: LabelRows
    scalings: Scalings
    rarity: Rarity
    params: Params
    workers: Workers

    @classmethod
    def of(
        cls,
        data: TrainingSet,
        order: I64,
        n_fitting: int,
        scalings: Scalings,
        given_weights: F32,
        params: Params,
        workers: Workers,
    ) -> Self:
        """From the rows of `data` that `order` lists."""
        # One at a time, so that the driver never holds two of them.
        rows = scalings.apply(data.rows, order, workers.spool).with_each(workers.share)
        Y = workers.share(made_in_blocks(partial(_ones, data.Y), order, np.diff(data.Y.indptr)[order], workers.spool))
        label_rows = LabelRows(workers.share(Y.pattern().transposed()), Y.n_rows)
        rarity = Rarity.of(data.all_labels or Y, given_weights)
        rarity, data = rarity._replace(counts=workers.spool.moved(rarity.counts)), data.with_rows(order, rows, Y)
        data = replace(data, groups=workers.spool.moved(data.groups))
        return cls(data, n_fitting, label_rows, scalings, rarity, params, workers)

    @property
    def Y(self) -> Csr:
        return self.data.Y

    @property
    def n_rows(self) -> int:
        return self.Y.n_rows

    @cached_property
    def weights(self) -> F32:
        """Each label's 1/p."""
        return self.rarity.weights(self.params)

    def powered(self, power: float) -> Training:
        """With the rows as a source reads them under this `feature_power`."""
        if power == 1:
            return self

        def raised(X: Csr) -> Csr:
            return self.workers.share(with_new_values(X, lambda block: powered_rows(block, power), self.workers.spool))

        return replace(self, data=replace(self.data, rows=self.data.rows.with_each(raised)))

    def matrix(self, views: tuple[str, ...]) -> Csr:
        """All rows in these views, side by side."""
        return self.data.rows.joined(views)

    def workspace(self, views: tuple[str, ...]) -> int:
        """The bytes that a job on a block of `matrix(views)` needs."""
        return Size.of(self.matrix(views), self.Y).block_workspace()

    @property
    def held_out(self) -> tuple[Rows, Csr]:
        return self.data.rows.slice(self.n_fitting, self.n_rows), self.Y.slice(self.n_fitting, self.n_rows)

    @property
    def fitting(self) -> Training:
        """Without the held-out rows."""
        stop = self.n_fitting
        if stop == self.n_rows:
            return self
        data = self.data.with_rows(slice(stop), self.data.rows.slice(0, stop), self.Y.slice(0, stop))
        return replace(self, data=data, label_rows=self.label_rows._replace(n_seen=stop))


def _ones(Y: Csr, rows: I64) -> Csr:
    chosen = Y.pattern().take(rows)
    return chosen.with_data(np.ones(len(chosen.indices), np.float32))


def usable_rows(data: TrainingSet, announce: bool = False) -> I64:
    """Rows without labels would act as negatives for every label, and rows without features teach nothing."""
    if (n_rows := data.rows.n_rows) != data.Y.n_rows:
        raise InputError(f"X has {n_rows:,} rows but Y has {data.Y.n_rows:,}")
    usable = (data.rows.lengths() > 0) & (np.diff(data.Y.indptr) > 0)
    if not usable.any():
        raise InputError("no training row has both features and labels")
    if announce and not (own := usable[~data.is_name]).all():
        _log.info(f"Left out {(~own).sum():,} of {len(own):,} rows, which have no labels or no features.")
    return np.flatnonzero(usable)
