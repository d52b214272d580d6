"""A projection: the jobs of measured trainings, multiplied for more rows and handed out as the scheduler would."""

import heapq
import math
import statistics
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from pxml_ray.ranking.sizing import ENTRY
from pxml_ray.ranking.sources.centroids import FEATURES_PER_LABEL
from pxml_ray.workers import Memory
from pxml_ray.workers.nodes import ACTOR_BYTES, Node, count_slots
from pxml_ray.workers.relay import Relay

from .observed import Observed, StageRun

_CORES_A_NODE, _NODE_BYTES = 16, 64e9
_DISK_BYTES_A_SECOND = 2e9
_TOPS, _ROUTING = "Growing tree tops", "Routing rows"
_LEAVES_OF_A_TOP = 16
_CENTROID_BYTES = 1.25 * ENTRY * FEATURES_PER_LABEL  # with the offsets
_RELAY_TRIALS = 20


class Measured(NamedTuple):
    training: Observed
    n_rows: int
    n_labels: int
    data_bytes: float
    model_bytes: float


class Projection(NamedTuple):
    """Times are in seconds. None of them is taken to overlap with another."""

    n_actors: int
    driver: float
    disk: float
    jobs: float
    link_bytes: float  # what the busiest links carry, one after another

    def network(self, gigabits: float) -> float:
        return self.link_bytes * 8 / 1e9 / gigabits

    def total(self, gigabits: float) -> float:
        return self.driver + self.disk + self.jobs + self.network(gigabits)


class Growth(NamedTuple):
    """Each quantity goes on from its values in two runs: along a line or a power of the rows, whichever is higher."""

    small: Measured
    large: Measured
    n_rows: int

    def factor(self, quantity: Callable[[Measured], float]) -> float:
        before, after = quantity(self.small), quantity(self.large)
        small, large = self.small.n_rows, self.large.n_rows
        if not before or not after:
            return self.n_rows / large
        by_power = (self.n_rows / large) ** math.log(after / before, large / small)
        return float(max(1, by_power, 1 + (1 - before / after) * (self.n_rows - large) / (large - small)))

    def of(self, quantity: Callable[[Measured], float]) -> float:
        return quantity(self.large) * self.factor(quantity)

    def stage(self, run: StageRun) -> StageRun:
        """It has more jobs of the same size, and larger arrays. Only a stage's first round is in both runs."""

        def factor(quantity: Callable[[StageRun], float], name: str = run.name) -> float:
            return self.factor(lambda measured: quantity(measured.training.named(name)[0]))

        # The roots do not multiply, but the tops of later rounds do so with the rows.
        work = factor(lambda stage: sum(stage.jobs_s), _ROUTING if run.name == _TOPS else run.name)
        results, shared = factor(lambda stage: stage.result_bytes), factor(lambda stage: sum(stage.shared_bytes))
        # Centroids have a bounded length, so they stop growing when all labels are common.
        most = _CENTROID_BYTES * self.large.n_labels
        results = min(results, most / run.result_bytes) if run.name == "Finding centroids" else results
        shared = min(shared, most / sum(run.shared_bytes)) if run.name == "Indexing labels" else shared
        return run._replace(
            jobs_s=[run.jobs_s[n % len(run.jobs_s)] for n in range(round(len(run.jobs_s) * work))],
            result_bytes=round(run.result_bytes * results),
            shared_bytes=[round(size * shared) for size in run.shared_bytes],
        )

    def stages(self) -> list[StageRun]:
        """The larger trees need further rounds of tops."""
        last_round = [self.large.training.named(name)[-1] for name in (_TOPS, _ROUTING)]
        n_rounds = math.ceil(math.log(self.n_rows / self.large.n_rows, _LEAVES_OF_A_TOP))
        return list(map(self.stage, [*self.large.training.stages, *last_round * n_rounds]))


def project(growth: Growth, memory: Memory, n_cores: int) -> Projection:
    """On nodes whose object store just holds the shared arrays. The driver is on one of them."""
    n_nodes, stages = math.ceil(n_cores / _CORES_A_NODE), growth.stages()
    resources = {"CPU": _CORES_A_NODE, "memory": _NODE_BYTES - memory.shared, "object_store_memory": memory.shared}
    nodes = [Node.of(resources, number == 0, memory.driver) for number in range(n_nodes)]
    if not (n_actors := count_slots(nodes, ACTOR_BYTES + memory.job)):
        raise SystemExit(memory.refusal("the nodes are too small"))
    start, results = growth.large.training.start_s, sum(stage.result_bytes for stage in stages)
    driver = start + growth.of(lambda run: run.training.serial_driver_s - start)
    # The driver writes the scaled rows, the checkpoints, the joined parts and the model.
    written = results + growth.of(lambda run: run.data_bytes) + 2 * growth.of(lambda run: run.model_bytes)
    jobs = sum(_finish_time(stage.jobs_s, n_actors) for stage in stages)
    relayed = sum(_relayed_bytes(stage.shared_bytes, n_nodes) for stage in stages)
    return Projection(n_actors, driver, written / _DISK_BYTES_A_SECOND, jobs, relayed + results * (1 - 1 / n_nodes))


def _finish_time(jobs: list[float], n_actors: int) -> float:
    """A free actor takes the next job."""
    free_at = [0.0] * n_actors
    for job in jobs:
        heapq.heapreplace(free_at, free_at[0] + job)
    return max(free_at)


def _relayed_bytes(sizes: list[int], n_nodes: int) -> float:
    """A wave lasts until its busiest link is done. Ray takes each object from a random node that holds it."""
    relay, random, total = Relay("0", lambda actor: actor), np.random.default_rng(0), 0.0
    while sizes and len(relay.holders) < n_nodes:
        relay.advance({number: str(number) for number in range(n_nodes)})
        asked = np.tile(sizes, len(relay.fetching))
        loads = (np.bincount(random.integers(len(relay.holders), size=len(asked)), asked) for _ in range(_RELAY_TRIALS))
        total += statistics.fmean(max(sum(sizes), load.max()) for load in loads)
        for call in list(relay.fetching):
            relay.arrived(call)
    return total
