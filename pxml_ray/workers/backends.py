"""Choosing between threads and Ray actors."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from ..errors import InputError
from .checkpoints import Checkpoints
from .stages import Workers
from .threads import ThreadWorkers, count_threads


@contextmanager
def open_workers(
    backend: str | None,
    n_jobs: int | None,
    address: str | None = None,
    progress: bool = False,
    checkpoints: Checkpoints | None = None,
) -> Iterator[Workers]:
    """Workers for a block of code. With no `backend`, Ray if this process has started or joined it, else threads."""
    if backend not in (None, "ray", "threads"):
        raise InputError(f'backend must be "ray" or "threads", not {backend!r}')
    if backend == "threads" or (backend is None and not _drives_ray()):
        yield ThreadWorkers(n_jobs, progress, checkpoints)
        return
    from ..runtime import ray_session
    from .actors import RayWorkers

    with ray_session(address, metrics=False), RayWorkers(count_actors(n_jobs), progress, checkpoints) as workers:
        yield workers


def count_actors(n_jobs: int | None) -> int | None:
    """None, for as many as the cluster holds, if `n_jobs` asks for every core."""
    return None if n_jobs in (None, -1) else count_threads(n_jobs)


def _drives_ray() -> bool:
    """False inside a Ray task or trial, whose own CPU may be the one that new actors would wait for."""
    ray = sys.modules.get("ray")
    return bool(ray and ray.is_initialized() and ray.get_runtime_context().worker.mode != ray.WORKER_MODE)
