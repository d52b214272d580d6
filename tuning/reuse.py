"""Workers that run no stage twice. A trial that changes only the scorers, say, gets an earlier trial's forest."""

import pickle
import time
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from cachetools import LRUCache
from xxhash import xxh3_128

from pxml_ray.workers import Workers
from pxml_ray.workers.actors import RayWorkers
from pxml_ray.workers.memory import usable_memory
from pxml_ray.workers.threads import ThreadWorkers

_SHARE_OF_MEMORY = 0.1


class _Kept(NamedTuple):
    results: list[Any]
    n_bytes: int
    seconds: float


class StageCache:
    """The latest stages' results, by the digest of their inputs. Those of Ray's actors stay in the object store."""

    def __init__(self) -> None:
        self._kept = LRUCache[str, _Kept](_SHARE_OF_MEMORY * usable_memory(), lambda kept: kept.n_bytes)
        self.seconds_saved = 0.0

    def results[Result](self, inputs: tuple[Any, ...], run: Callable[[], list[Result]]) -> list[Result]:
        """What `run` gives, or gave for the same inputs."""
        digest = xxh3_128()
        for part in _as_bytes(inputs):
            digest.update(part)
        if kept := self._kept.get(key := digest.hexdigest()):
            self.seconds_saved += kept.seconds
            return list(kept.results)
        started = time.perf_counter()
        results = run()
        seconds, n_bytes = time.perf_counter() - started, sum(map(len, _as_bytes(results)))
        if n_bytes <= self._kept.maxsize:
            self._kept[key] = _Kept(list(results), n_bytes, seconds)
        return results


class Reusing(Workers):
    """Mixed into a back end. Set `cache` before use."""

    cache: StageCache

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
        feed = super().feed

        def run() -> list[Result]:
            results: list[Result] = []
            feed(results.append, stage, job, shared, items, workspace, resumable)
            return results

        for result in self.cache.results((job, shared, items), run):
            take(result)


class ReusingThreads(Reusing, ThreadWorkers):
    def __init__(self, cache: StageCache, n_jobs: int) -> None:
        super().__init__(n_jobs)
        self.cache = cache


class ReusingActors(Reusing, RayWorkers):
    def __init__(self, cache: StageCache) -> None:
        super().__init__()
        self.cache = cache


def _as_bytes(value: Any) -> list[bytes | memoryview]:
    """Its pickle, and the memory of its arrays, which are not copied."""
    buffers: list[pickle.PickleBuffer] = []
    return [pickle.dumps(value, 5, buffer_callback=buffers.append), *(buffer.raw() for buffer in buffers)]
