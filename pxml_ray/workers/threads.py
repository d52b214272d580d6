"""Jobs on threads of this process. The kernels release the GIL, so they run in parallel."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from numbers import Integral
from typing import Any

from ..errors import InputError
from ..progress import track
from . import Memory, Result, Value


@cache
def _count_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def count_threads(n_jobs: int | None) -> int:
    """`n_jobs` as a positive number: None and -1 mean every core, -2 all but one, and so on."""
    if n_jobs is None:
        return _count_cores()
    if not isinstance(n_jobs, (int, Integral)) or n_jobs == 0:
        raise InputError(f"n_jobs must be a positive whole number, or -1 for every core, not {n_jobs!r}")
    return int(n_jobs) if n_jobs > 0 else max(_count_cores() + 1 + int(n_jobs), 1)


class ThreadWorkers:
    """`Workers` on `n_jobs` threads; with one, jobs run in the caller's thread."""

    def __init__(self, n_jobs: int | None = None, progress: bool = False) -> None:
        self.n_jobs = count_threads(n_jobs)
        self.progress = progress

    def prepare(self, inputs: tuple[Any, ...], memory: Memory) -> None:
        self.memory = memory

    def share(self, value: Value) -> Value:
        return value

    def map(
        self, stage: str, job: Callable[..., Result], shared: tuple[Any, ...], items: Sequence[Any], workspace: int = 0
    ) -> list[Result]:
        run = partial(job, *shared)
        if self.n_jobs == 1 or len(items) <= 1:
            return list(track(map(run, items), stage, len(items), self.progress))
        pool = ThreadPoolExecutor(self.n_jobs)
        try:
            return list(track(pool.map(run, items), stage, len(items), self.progress))
        finally:
            # After Ctrl-C or a failed job, wait only for the jobs in hand.
            pool.shutdown(cancel_futures=True)
