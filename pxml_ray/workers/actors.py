"""Ray actors that run a stage's jobs over one copy of its arrays in the object store."""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from typing import Any, Self

import ray
from ray.exceptions import OutOfMemoryError, RayActorError, RayTaskError

from ..errors import InputError
from ..jit import compile_all
from ..progress import track
from ..runtime import cluster_cpus
from . import Memory, Result, Value
from .sharing import SharedArrays

MAX_ATTEMPTS = 3


def _load_kernels() -> None:
    import_module("pxml_ray.training")
    compile_all()


@ray.remote(num_cpus=1)
class _Worker:
    """Holds only views of the present stage's arrays, so any actor can take any job."""

    def start(self) -> None:
        self._stage: Any = None
        _load_kernels()

    def run(self, stage: list[Any], item: Any) -> Any:
        """The stage's reference comes in a list, or Ray would fetch it and its many arrays anew for each job."""
        if stage[0] != self._stage:
            self._job, self._shared = ray.get(stage[0]).unpack()
            self._stage = stage[0]
        return self._job(*self._shared, item)


class RayWorkers:
    """`Workers` on the running Ray. Use it in a `with` block, which starts and stops the actors.

    `n_jobs` is the number of actors; None means one for each of the cluster's CPUs. Work begins as soon as one
    is up, and fails if none is within `start_timeout` seconds.
    """

    def __init__(self, n_jobs: int | None = None, progress: bool = False, start_timeout: float = 120) -> None:
        self.n_jobs, self.progress, self.start_timeout = n_jobs, progress, start_timeout
        self._starting: dict[Any, Any] = {}  # Actors, by the call that returns when they are up.
        self._running: list[Any] = []
        self._arrays = SharedArrays()

    def __enter__(self) -> Self:
        if not ray.is_initialized():
            raise RuntimeError("RayWorkers needs a running Ray: use it inside pxml_ray.runtime.ray_session()")
        _load_kernels()  # Here first, so that the actors find the kernels in the cache.
        for _ in range(cluster_cpus() if self.n_jobs is None else self.n_jobs):
            self._add_actor()
        return self

    def __exit__(self, *_: object) -> None:
        for actor in [*self._starting.values(), *self._running]:
            ray.kill(actor)
        self._starting, self._running = {}, []
        self._arrays.clear()

    def prepare(self, inputs: tuple[Any, ...], memory: Memory) -> None:
        self.memory = memory

    def share(self, value: Value) -> Value:
        return self._arrays.share(value)

    def map(
        self, stage: str, job: Callable[..., Result], shared: tuple[Any, ...], items: Sequence[Any], workspace: int = 0
    ) -> list[Result]:
        """See `Workers.map`. Arrays in `shared` become read-only, since later stages reuse their stored copy."""
        finished = self._run(stage, ray.put(self._arrays.pack((job, shared))), items)
        results = dict(track(finished, stage, len(items), self.progress))
        return [results[index] for index in range(len(items))]

    def _run(self, name: str, stage: Any, items: Sequence[Any]) -> Iterator[tuple[int, Any]]:
        """Each item's position and result, as they finish."""
        waiting = deque(range(len(items)))
        sent: dict[Any, tuple[Any, int]] = {}
        deaths: Counter[int] = Counter()
        while waiting or sent:
            for actor in self._next_actors(Counter(actor for actor, _ in sent.values()), len(waiting)):
                index = waiting.popleft()
                sent[actor.run.remote([stage], items[index])] = actor, index
            call = self._next_finished(list(sent))
            if call in self._starting:
                self._admit(call)
                continue
            actor, index = sent.pop(call)
            try:
                result = ray.get(call)
            except RayTaskError as error:
                raise error.cause from error
            except (RayActorError, OutOfMemoryError) as error:
                waiting.appendleft(index)
                if actor in self._running:
                    self._replace(actor)
                    deaths[index] += 1
                if deaths[index] == MAX_ATTEMPTS:
                    raise InputError(
                        f"{name}: {MAX_ATTEMPTS} Ray actors died on the same job; if memory ran out, lower n_jobs"
                    ) from error
            else:
                yield index, result

    def _next_actors(self, load: Counter[Any], n_waiting: int) -> list[Any]:
        """The actors to send a job to now.

        Each has a second job queued, so that it never waits for the driver. The last jobs are held back for
        whichever actor is free first.
        """
        idle = [actor for actor in self._running if load[actor] == 0][:n_waiting]
        n_spare = max(0, n_waiting - len(idle) - len(self._running) - len(self._starting))
        return idle + [actor for actor in self._running if load[actor] < 2][:n_spare]

    def _next_finished(self, jobs: list[Any]) -> Any:
        done, _ = ray.wait([*self._starting, *jobs], timeout=None if jobs else self.start_timeout)
        if not done:
            raise InputError(
                f"Ray could not place an actor within {self.start_timeout:g} s: "
                "each needs one free CPU (`ray status` shows what holds them)"
            )
        return done[0]

    def _add_actor(self) -> None:
        actor = _Worker.remote()  # type: ignore[attr-defined]
        self._starting[actor.start.remote()] = actor

    def _admit(self, call: Any) -> None:
        try:
            ray.get(call)
        except RayActorError as error:
            cause = str(error).strip().splitlines()[-1]
            raise InputError(f"a Ray actor could not start; is pxml-ray installed on every node? {cause}") from error
        self._running.append(self._starting.pop(call))

    def _replace(self, actor: Any) -> None:
        ray.kill(actor)
        self._running.remove(actor)
        self._add_actor()
