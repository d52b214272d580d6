"""The nodes of the running Ray, and how many actors they hold."""

import os
from math import inf
from typing import NamedTuple

import ray

from ..runtime import compat
from .demand import has_or_gets
from .memory import Memory, gigabytes

ACTOR_BYTES = 2**28  # Python, Ray and the kernels
_USUAL_BYTES = 2**30
_SET_BY_KUBERAY = "RAY_USAGE_STATS_KUBERAY_IN_USE"


class Node(NamedTuple):
    cpus: int
    memory: float  # what Ray lets actors declare, less the driver's own
    object_store: float
    has_driver: bool = False

    @classmethod
    def of(cls, resources: dict[str, float], has_driver: bool = False, driver_bytes: int = 0) -> Node:
        memory, object_store = resources.get("memory", inf), resources.get("object_store_memory", 0)
        if _SET_BY_KUBERAY in os.environ:  # It gives Ray the whole pod's memory, of which the object store is a part.
            memory -= object_store
        return cls(int(resources.get("CPU", 0)), memory - driver_bytes * has_driver, object_store, has_driver)

    def room(self, shared: int) -> float:
        """For actors. Shared arrays that overflow the object store take their room from them."""
        return self.memory - max(shared - self.object_store, 0)


def this_node() -> str:
    return ray.get_runtime_context().get_node_id()


def live_nodes(driver_bytes: int) -> list[Node]:
    here = this_node()
    return [Node.of(node["Resources"], node["NodeID"] == here, driver_bytes) for node in ray.nodes() if node["Alive"]]


def count_slots(nodes: list[Node], declared: int) -> int:
    """How many actors that declare so many bytes the nodes hold."""
    return sum(int(min(node.cpus, max(node.memory, 0) / declared)) for node in nodes)


def bytes_to_declare(nodes: list[Node], needed: int) -> int:
    """More than a small stage needs, where that costs no actor, so that the next stage can keep the same ones."""
    shares = [node.memory / slots for node in nodes if (slots := count_slots([node], needed))]
    return max(needed, int(min([_USUAL_BYTES, *shares])))


def check_fit(memory: Memory, timeout: float) -> None:
    """Refuse a training unless the driver fits, and the largest job on a node that is here or comes when asked for."""
    for node in live_nodes(memory.driver):
        if node.has_driver and node.memory + node.object_store < memory.shared:
            raise memory.refusal(f"the driver's node has {gigabytes(node.memory + node.object_store + memory.driver)}")

    def rooms() -> list[float]:
        return [node.room(memory.shared) for node in live_nodes(memory.driver) if node.cpus]

    if not rooms() and not compat.started_ray_here():
        return  # Its nodes may be on their way, with or without an autoscaler. The actors wait for them.
    needed = ACTOR_BYTES + memory.job
    asked = needed + memory.shared  # The size of a new node's object store is not known.
    request: list[dict[str, float]] = [{"CPU": 1, "memory": asked}]
    if not has_or_gets(lambda: max(rooms(), default=0) >= needed, request, f"a node with {gigabytes(asked)}", timeout):
        largest = f"no node has more than {gigabytes(max([ACTOR_BYTES, *rooms()]) - ACTOR_BYTES)} left for a job"
        raise memory.refusal(largest if rooms() else "no node has a CPU")
