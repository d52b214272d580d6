"""Running a stage on any back end: its checkpoints, its progress and its timing."""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import closing, nullcontext
from functools import partial
from time import perf_counter, thread_time
from typing import Any, NamedTuple

from ..runtime.parallel import in_parallel
from ..runtime.spool import IN_MEMORY
from .checkpoints import Checkpoints
from .memory import Memory
from .progress import track
from .records import arrays_in

_log = logging.getLogger("pxml_ray.stages")


class Stage(NamedTuple):
    name: str
    job: Callable[..., Any]
    shared: tuple[Any, ...]
    workspace: int = 0

    def run(self, position: int, item: Any) -> Finished:
        started = thread_time()
        result = self.job(*self.shared, item)
        return Finished(position, result, thread_time() - started)


class Finished(NamedTuple):
    position: int
    result: Any
    cpu_seconds: float


class Timing(NamedTuple):
    """Of the jobs that a stage ran. It is the `timing` of a debug record of the logger "pxml_ray.stages"."""

    stage: str
    wall_seconds: float
    cpu_seconds: list[float]  # of each job, as they finished
    result_bytes: int

    @property
    def n_jobs(self) -> int:
        return len(self.cpu_seconds)


class _InOrder[Result]:
    """Passes results on by position. It holds only those that came before their turn."""

    def __init__(self, take: Callable[[Result], object]) -> None:
        self._take, self._due = take, 0
        self._early: dict[int, Result] = {}

    def __contains__(self, position: int) -> bool:
        return position < self._due or position in self._early

    def add(self, position: int, result: Result) -> None:
        self._early[position] = result
        while self._due in self._early:
            self._take(self._early.pop(self._due))
            self._due += 1


class Workers(ABC):
    spool = IN_MEMORY  # Makes the large arrays that the driver keeps, such as the joined results of a stage.

    def __init__(self, progress: bool = False, checkpoints: Checkpoints | None = None) -> None:
        self.progress, self._checkpoints = progress, checkpoints

    def prepare(self, inputs: tuple[Any, ...], memory: Memory) -> None:
        """Begin a training, or refuse one that cannot fit. `inputs` is everything that decides the model."""
        self._make_room(memory)
        if self._checkpoints:
            self._checkpoints.begin_training(inputs)

    def share[Value](self, value: Value) -> Value:
        """`value` with its arrays where the jobs read them, so that the caller can drop its own copy."""
        return value

    def unshare[Value](self, value: Value) -> Value:
        """`value` with its own copy of any shared array or job's result, which may not outlast the workers."""
        return value

    def map[Result](
        self,
        stage: str,
        job: Callable[..., Result],
        shared: tuple[Any, ...],
        items: Sequence[Any],
        workspace: int = 0,
        resumable: bool = True,
    ) -> list[Result]:
        """`[job(*shared, item) for item in items]`, in parallel, with `stage` naming the progress bar.

        `job` is a module-level function. `shared`, the items and the results are arrays, small values and (named)
        tuples of them. `workspace` is the estimated private bytes of the largest job. Checkpoints belong to a training,
        so a stage that comes before `prepare` is not `resumable`.
        """
        results: list[Result] = []
        self.feed(results.append, stage, job, shared, items, workspace, resumable)
        return results

    def feed[Result](
        self,
        take: Callable[[Result], object],
        stage: str,
        job: Callable[..., Result],
        shared: tuple[Any, ...],
        items: Sequence[Any],
        workspace: int = 0,
        resumable: bool = True,
    ) -> None:
        """Like `map`, but `take` gets each result in order while later jobs run, so that they need not all be held."""
        started, seconds, checkpoints = perf_counter(), [], self._checkpoints if resumable else None
        results, n_bytes = _InOrder(take), 0
        for position, result in checkpoints.begin_stage(stage, items) if checkpoints else ():
            results.add(position, self.share(result))  # Or one that a later stage reads would be held twice.
        left = [(position, item) for position, item in enumerate(items) if position not in results]
        with (
            checkpoints.saving() if checkpoints else nullcontext() as save,
            closing(self._run(Stage(stage, job, shared, workspace), left)) as finishing,
        ):
            for finished in track(finishing, stage, len(items), self.progress, completed=len(items) - len(left)):
                if save:
                    save(finished.position, finished.result)
                results.add(finished.position, finished.result)
                seconds.append(finished.cpu_seconds)
                n_bytes += sum(array.nbytes for array in arrays_in(finished.result))
        timing = Timing(stage, perf_counter() - started, seconds, n_bytes)
        _log.debug("%s: %d jobs in %.2f s", stage, timing.n_jobs, timing.wall_seconds, extra={"timing": timing})

    def stream[Result](
        self, stage: str, job: Callable[..., Result], shared: tuple[Any, ...], items: Iterable[Any]
    ) -> Iterator[Result]:
        """Like `map`, for any number of items: it holds only a few for each worker, and keeps no checkpoints."""
        return in_parallel(partial(job, *shared), items)

    def in_turn[Value, Result](
        self, name: str, step: Callable[[Value], Result], items: Sequence[Value]
    ) -> list[Result]:
        """`step` of each item, in this process. One progress bar stands for all the stages that the steps run."""
        is_shown, self.progress = self.progress, False
        try:
            return [step(item) for item in track(items, name, len(items), is_shown and bool(items))]
        finally:
            self.progress = is_shown

    @abstractmethod
    def _make_room(self, memory: Memory) -> None:
        """Set aside what the stages do not declare, or raise `memory.refusal`."""

    @abstractmethod
    def _run(self, stage: Stage, items: list[tuple[int, Any]]) -> Generator[Finished]:
        """The jobs of these items, each given with its position, as they finish."""
