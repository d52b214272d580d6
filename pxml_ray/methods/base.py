"""What the methods share."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..jit import F32
from ..sparse import Csr

# Fixed, so that a model never depends on the number of workers.
_WORK_PER_JOB = 300_000
_MOST_JOBS = 512


class TrainingRows(NamedTuple):
    """Scaled rows that all have features and labels. Those from `n_fitting` on are held out."""

    X: Csr
    Y: Csr
    n_fitting: int
    weights: F32  # 1/p for each label


class Scored(NamedTuple):
    """Each row's candidate labels. They are ranked by `scores` · `factors[label]`."""

    labels: Csr
    scores: F32
    factors: F32
    probabilities: F32


def even_blocks(cumulative_work: NDArray[Any]) -> list[tuple[int, int]]:
    """Ranges of items with about equal work, given the work done before each item and after the last."""
    total, n_items = int(cumulative_work[-1]), len(cumulative_work) - 1
    n_jobs = min(2 * (total // (2 * _WORK_PER_JOB) + 1), _MOST_JOBS)
    cuts = np.searchsorted(cumulative_work, np.arange(1, n_jobs) * (total / n_jobs))
    return list(pairwise(sorted({0, *cuts.tolist(), n_items}))) or [(0, 0)]
