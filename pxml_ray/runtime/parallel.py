"""Working through a stream on threads, in order and in bounded memory."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import chain, islice

from .cores import usable_cores

# One thread draws the items and takes the results. It cannot keep more than these busy.
_MOST_THREADS = 16


def in_parallel[Item, Result](work: Callable[[Item], Result], items: Iterable[Item]) -> Iterator[Result]:
    """`map(work, items)`. Unlike `Executor.map`, it draws only a few items ahead."""
    items = iter(items)
    first = list(islice(items, 2))
    if len(first) < 2 or (n_threads := min(usable_cores(), _MOST_THREADS)) == 1:
        yield from map(work, chain(first, items))
        return
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(n_threads) as pool:
        for item in chain(first, items):
            pending.append(pool.submit(work, item))
            if len(pending) > n_threads + 1:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
