"""Handing one stage's jobs to a pool of actors, and again to others when one dies."""

import logging
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from itertools import islice
from time import monotonic
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from ..errors import InputError
from .memory import gigabytes
from .nodes import this_node
from .pool import MAX_ATTEMPTS, ActorPool
from .relay import Relay
from .sharing import SharedArrays
from .stages import Finished, Stage

_SECONDS_BETWEEN_LOOKS = 1  # at the cluster, for nodes that have joined
_SECONDS_BEFORE_MORE_NODES = 10  # A shorter stage would be over before they came.
_SECONDS_BEFORE_NOTICE = 30
_MANY_CALLS = 16

_log = logging.getLogger("pxml_ray")


class Dispatch:
    """It fails after `patience` seconds with no actor up."""

    def __init__(self, pool: ActorPool, stage: Stage, arrays: SharedArrays, patience: float) -> None:
        self._pool, self._name, self._arrays, self._patience = pool, stage.name, arrays, patience
        self._packed = packed = [ray.put(arrays.pack(stage))]
        self._relay = Relay(this_node(), lambda actor: actor.fetch.remote(packed))
        self._waiting: deque[tuple[int, Any]] = deque()
        self._sent: dict[Any, tuple[Any, tuple[int, Any]]] = {}  # Each call's actor and item.
        self._deaths: Counter[int] = Counter()
        self._began = self._looked = self._had_actors = monotonic()
        self._noticed = False

    def as_finished(self, items: Iterable[tuple[int, Any]]) -> Iterator[Finished]:
        self._waiting.extend(items)
        while self._waiting or self._sent:
            yield from self._step()

    def in_order(self, items: Iterable[Any]) -> Iterator[Any]:
        """The results. Only a few items for each actor are drawn ahead of the one that is due."""
        numbered, due = enumerate(items), 0
        early: dict[int, Any] = {}
        while True:
            n_ahead = len(self._waiting) + len(self._sent) + len(early)
            drawn = list(islice(numbered, int(n_ahead < 4 * max(len(self._pool.running), 1))))
            self._waiting.extend(drawn)
            if not drawn and not n_ahead:
                return
            early |= {finished.position: finished.result for finished in self._step(wait=not drawn)}
            while due in early:
                yield early.pop(due)
                due += 1

    def _step(self, wait: bool = True) -> Iterator[Finished]:
        """Send what can be sent, and deal with the calls that have ended."""
        for actor in self._free_actors():
            item = self._waiting.popleft()
            self._sent[actor.run.remote(self._packed, *item)] = actor, item
        if self._waiting:
            self._relay.advance(self._pool.running)
        for call in _ended([*self._pool.starting, *self._relay.fetching, *self._sent], wait):
            if call in self._pool.starting:
                self._pool.admit(call)
            elif call in self._relay.fetching:
                self._relay.arrived(call)
            elif finished := self._collect(call):
                yield finished
        self._look_at_cluster()

    def _free_actors(self) -> list[Any]:
        """Each has a second job queued, so that it never waits for the driver.

        The last jobs are held back for whichever actor is free first.
        """
        load = Counter(actor for actor, _ in self._sent.values())
        running = [actor for actor, node in self._pool.running.items() if node in self._relay.holders]
        idle = [actor for actor in running if load[actor] == 0][: len(self._waiting)]
        n_spare = max(0, len(self._waiting) - len(idle) - len(self._pool))
        return idle + [actor for actor in running if load[actor] < 2][:n_spare]

    def _collect(self, call: Any) -> Finished | None:
        actor, item = self._sent.pop(call)
        try:
            finished: Finished = ray.get(call)
        except RayError as error:
            # A job can also fail in Ray's own code, as when its node's object store has just died.
            if isinstance(error, RayTaskError) and not isinstance(error.cause, RayError):
                raise error.cause from error
            self._retry(actor, item, error)
            return None
        self._arrays.adopt(call, finished)
        return finished

    def _retry(self, actor: Any, item: tuple[int, Any], error: RayError) -> None:
        self._waiting.appendleft(item)
        # Only an actor's first lost job was in hand, and may be to blame.
        if actor not in self._pool.running:
            return
        self._deaths[item[0]] += 1
        if self._deaths[item[0]] == MAX_ATTEMPTS:
            raise InputError(
                f"{self._name}: {MAX_ATTEMPTS} Ray actors died on the same job ({type(error).__name__}); "
                "if memory ran out, lower n_jobs"
            ) from error
        self._pool.replace(actor)
        busy = {other for other, _ in self._sent.values()}
        self._pool.check_alive([other for other in self._pool.running if other not in busy])

    def _look_at_cluster(self) -> None:
        now = monotonic()
        if self._pool.running:
            self._had_actors, self._noticed = now, False
        if now - self._looked < _SECONDS_BETWEEN_LOOKS:
            return
        self._looked = now
        self._pool.grow(len(self._waiting) if now - self._began > _SECONDS_BEFORE_MORE_NODES else 0)
        wanted = f"one free CPU and {gigabytes(self._pool.needed)} (`ray status` shows what is free)"
        if now - self._had_actors > self._patience:
            raise InputError(f"Ray could not place an actor within {self._patience:g} s: each needs {wanted}")
        if now - self._had_actors > _SECONDS_BEFORE_NOTICE and not self._noticed:
            _log.info(f"Waiting for Ray to start an actor, which needs {wanted}.")
            self._noticed = True


def _ended(calls: list[Any], wait: bool) -> list[Any]:
    """`ray.get` fetches their results: unlike `ray.wait`, it can do so when the object store is full."""
    ended, _ = ray.wait(calls, timeout=_SECONDS_BETWEEN_LOOKS if wait else 0, fetch_local=False)
    if ended and len(calls) > _MANY_CALLS:  # A look takes longer among more calls, so each must find all that it can.
        ended, _ = ray.wait(calls, num_returns=len(calls), timeout=0, fetch_local=False)
    return ended
