"""How many cores this process may keep busy. Every thread pool takes its size from here."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import cache
from itertools import pairwise

from . import overrides

LEAST_THREADED_SIZE = 2**22  # values. A pass over fewer is over before threads would help.
_limits: list[int] = []
_call_limit = ContextVar("call_limit", default=sys.maxsize)


@cache
def granted_cores() -> int:
    """The cores that this process is confined to, or its container's CPU quota rounded up, whichever is less."""
    from joblib import cpu_count

    return int(cpu_count())


def usable_cores() -> int:
    """The granted cores, or fewer inside `limited_cores` or a `CallLimit`."""
    return min([granted_cores(), *_limits, max(_call_limit.get(), 1)])


class CallLimit:
    """In a `with` block, the pools that this thread starts keep to `n_cores`. Other threads' calls are not affected.

    Every prediction enters one, and a class costs a third of what `contextmanager` does.
    """

    def __init__(self, n_cores: int) -> None:
        self._n_cores = n_cores

    def __enter__(self) -> None:
        self._token = _call_limit.set(self._n_cores)

    def __exit__(self, *_: object) -> None:
        _call_limit.reset(self._token)


@contextmanager
def limited_cores(n_cores: int) -> Iterator[None]:
    """Keep the whole process to so many cores: our thread pools and those of BLAS, OpenMP and Arrow."""
    from threadpoolctl import threadpool_limits

    with ExitStack() as on_exit:
        _limits.append(n_cores)
        on_exit.callback(_limits.remove, n_cores)
        asked = os.environ.get("OMP_NUM_THREADS", "")
        if usable_cores() < (int(asked) if asked.isdigit() else os.cpu_count() or 1):
            on_exit.enter_context(threadpool_limits(usable_cores()))
            on_exit.enter_context(overrides.environment(OMP_NUM_THREADS=str(usable_cores())))  # for those loaded later
        yield


def on_cores[Item, Result](work: Callable[[Item], Result], items: Iterable[Item], size: int) -> list[Result]:
    """`map`, on this machine's cores if the items hold many values in all. `work` should release the GIL.

    It is for single passes over the driver's arrays, which would cost more to send to a job than to do.
    """
    if size < LEAST_THREADED_SIZE:
        return list(map(work, items))
    with ThreadPoolExecutor(usable_cores()) as pool:
        return list(pool.map(work, items))


def ranges_for_cores(n_items: int, size: int, most: int = 1024) -> list[tuple[int, int]]:
    """Up to `most` ranges of items for `on_cores`, given the number of values that they hold in all."""
    n_ranges = min(4 * size // LEAST_THREADED_SIZE, most) if size >= LEAST_THREADED_SIZE else 1
    return list(pairwise(n_items * n // n_ranges for n in range(n_ranges + 1)))
