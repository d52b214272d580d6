"""What the methods share."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..jit import F32
from ..sparse import Csr

# Blocks depend on the data alone, never on the number of workers.
_WORK_PER_JOB = 800_000
_MOST_JOBS = 1024

Block = tuple[int, int]


class TrainingRows(NamedTuple):
    """Scaled rows that all have features and labels. Those from `n_fitting` on are held out."""

    X: Csr
    Y: Csr
    n_fitting: int
    weights: F32  # 1/p for each label

    def between(self, start: int, stop: int) -> tuple[Csr, Csr]:
        return self.X.slice(start, stop), self.Y.slice(start, stop)

    @property
    def fitting(self) -> tuple[Csr, Csr]:
        return self.between(0, self.n_fitting)

    @property
    def held_out(self) -> tuple[Csr, Csr]:
        return self.between(self.n_fitting, self.X.n_rows)


class Scored(NamedTuple):
    """Each row's candidate labels. They are ranked by `scores`, times their label's factor if there are any."""

    labels: Csr
    scores: F32
    factors: F32
    probabilities: F32


def even_blocks(cumulative_work: NDArray[Any], least_work: int = 0) -> list[Block]:
    """An even number of ranges of items with about equal work, given the work before each item and after the last."""
    total, n_items = int(cumulative_work[-1]), len(cumulative_work) - 1
    n_jobs = min(2 * (total // (2 * max(_WORK_PER_JOB, least_work)) + 1), _MOST_JOBS)
    cuts = np.searchsorted(cumulative_work, np.arange(1, n_jobs) * (total / n_jobs))
    return list(pairwise(sorted({0, *cuts.tolist(), n_items})))
