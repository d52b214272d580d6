"""Jobs on threads of this process. The kernels release the GIL, so they run in parallel."""

import sys
from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor, as_completed
from itertools import starmap
from numbers import Integral
from typing import Any

from ..errors import InputError
from ..runtime.cores import granted_cores, usable_cores
from .checkpoints import Checkpoints
from .memory import Memory, gigabytes, usable_memory
from .stages import Finished, Stage, Workers


def count_threads(n_jobs: int | None) -> int:
    """`n_jobs` as a positive number: None and -1 mean every core, -2 all but one, and so on."""
    if n_jobs is None:
        return usable_cores()
    if not isinstance(n_jobs, (int, Integral)) or n_jobs == 0:
        raise InputError(f"n_jobs must be a positive whole number, or -1 for every core, not {n_jobs!r}")
    return int(n_jobs) if n_jobs > 0 else max(min(granted_cores() + 1 + int(n_jobs), usable_cores()), 1)


class ThreadWorkers(Workers):
    """Up to `n_jobs` threads, and fewer while memory is short. With one, jobs run in the caller's thread."""

    def __init__(
        self, n_jobs: int | None = None, progress: bool = False, checkpoints: Checkpoints | None = None
    ) -> None:
        super().__init__(progress, checkpoints)
        self.n_jobs = count_threads(n_jobs)
        self._room = sys.maxsize  # for the jobs' workspaces

    def _make_room(self, memory: Memory) -> None:
        usable = usable_memory()
        if sum(memory) > usable:
            raise memory.refusal(f"this machine has {gigabytes(usable)} free")
        self._room = usable - memory.shared - memory.driver - memory.model

    def _run(self, stage: Stage, items: list[tuple[int, Any]]) -> Generator[Finished]:
        n_threads = min(self.n_jobs, len(items), self._room // max(stage.workspace, 1))
        if n_threads <= 1:
            yield from starmap(stage.run, items)
            return
        pool = ThreadPoolExecutor(n_threads)
        try:
            for future in as_completed([pool.submit(stage.run, *item) for item in items]):
                yield future.result()
        finally:
            # After Ctrl-C or a failed job, wait only for the jobs in hand.
            pool.shutdown(cancel_futures=True)
