"""Ray actors that run a stage's jobs over one copy of its arrays in the object store."""

from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, Self

import ray

from ..runtime.spool import ON_DISK
from .checkpoints import Checkpoints
from .demand import START_TIMEOUT
from .dispatch import Dispatch
from .memory import Memory
from .nodes import check_fit
from .pool import ActorPool
from .sharing import SharedArrays, unshared
from .stages import Finished, Stage, Workers


class RayWorkers(Workers):
    """`Workers` on the running Ray. Use it in a `with` block, which starts and stops the actors.

    `n_jobs` is the number of actors; None means as many as the cluster's CPUs and memory hold. Work begins as soon as
    one is up, and fails after `start_timeout` seconds without any. Shared arrays become read-only, since later stages
    reuse their stored copy.
    """

    spool = ON_DISK

    def __init__(
        self,
        n_jobs: int | None = None,
        progress: bool = False,
        checkpoints: Checkpoints | None = None,
        start_timeout: float = START_TIMEOUT,
    ) -> None:
        super().__init__(progress, checkpoints)
        self.n_jobs, self.start_timeout = n_jobs, start_timeout
        self._arrays = SharedArrays()

    def __enter__(self) -> Self:
        if not ray.is_initialized():
            raise RuntimeError("RayWorkers needs a running Ray: use it inside pxml_ray.runtime.ray_session()")
        self._pool = ActorPool(self.n_jobs)
        self._pool.grow()
        return self

    def __exit__(self, *_: object) -> None:
        self._pool.close()
        self._arrays.clear()

    def share[Value](self, value: Value) -> Value:
        return self._arrays.share(value)

    def unshare[Value](self, value: Value) -> Value:
        return unshared(value, self.spool)

    def stream[Result](
        self, stage: str, job: Callable[..., Result], shared: tuple[Any, ...], items: Iterable[Any]
    ) -> Iterator[Result]:
        with self._dispatch(Stage(stage, job, shared), len(self._pool)) as dispatch:
            yield from dispatch.in_order(items)

    def _make_room(self, memory: Memory) -> None:
        check_fit(memory._replace(model=0), self.start_timeout)
        self._pool.reserve(memory.driver)

    def _run(self, stage: Stage, items: list[tuple[int, Any]]) -> Generator[Finished]:
        if items:
            with self._dispatch(stage, len(items)) as dispatch:
                yield from dispatch.as_finished(items)

    @contextmanager
    def _dispatch(self, stage: Stage, n_jobs: int) -> Iterator[Dispatch]:
        self._pool.begin_stage(stage.workspace, n_jobs)
        yield Dispatch(self._pool, stage, self._arrays, self.start_timeout)
        for actor in self._pool.running:
            actor.release.remote()
