"""A set of Ray actors whose number and declared memory follow the cluster and the stage."""

from contextlib import ExitStack, suppress
from importlib import import_module
from typing import Any

import ray
from ray.exceptions import RayError
from ray.util.placement_group import get_current_placement_group, placement_group, remove_placement_group

from ..errors import InputError
from ..kernels.jit import compile_all, kernel_modules
from ..runtime.cores import limited_cores
from .nodes import ACTOR_BYTES, bytes_to_declare, count_slots, live_nodes, this_node
from .records import code_digest
from .stages import Finished, Stage

MAX_ATTEMPTS = 3


@ray.remote(num_cpus=1)
class _Worker:
    """Holds only views of the present stage's arrays, so any actor can take any job."""

    def __init__(self) -> None:
        self._held: tuple[Any, Stage] | None = None
        self._for_life = ExitStack()
        self._for_life.enter_context(limited_cores(1))

    def start(self, modules: list[str]) -> tuple[str, str]:
        """Load the kernels of the modules that the driver has imported. Return this node and the digest of its code."""
        for module in modules:
            with suppress(ModuleNotFoundError):  # The digest will show that this node has other code.
                import_module(module)
        compile_all()
        return this_node(), code_digest()

    def fetch(self, packed: list[Any]) -> None:
        """The stage's reference comes in a list, or Ray would fetch it and its many arrays anew for each job."""
        if self._held is None or self._held[0] != packed[0]:
            self._held = packed[0], ray.get(packed[0]).unpack()

    def run(self, packed: list[Any], position: int, item: Any) -> Finished:
        self.fetch(packed)
        assert self._held is not None
        return self._held[1].run(position, item)

    def release(self) -> None:
        self._held = None


class ActorPool:
    """`n_actors` actors or, with None, as many as the nodes' CPUs and memory hold. Ray places them."""

    def __init__(self, n_actors: int | None) -> None:
        self.n_actors = n_actors
        self.starting: dict[Any, Any] = {}  # Actors, by the call that returns when they are up.
        self.running: dict[Any, str] = {}  # Each actor's node.
        self.needed = ACTOR_BYTES  # by each actor, in the present stage
        self._declared: dict[Any, int] = {}
        self._driver_bytes = self._n_failed_starts = 0
        self._reservation: Any = None
        # A Tune trial's bundles hold only CPUs, so its actors can ask for nothing else.
        self._declares = get_current_placement_group() is None

    def __len__(self) -> int:
        return len(self._declared)

    def reserve(self, driver_bytes: int) -> None:
        """Declare the driver's memory too, or Ray would fill its node with actors."""
        self._end_reservation()
        nodes = live_nodes(0)
        self._driver_bytes = int(min([driver_bytes, *(node.memory for node in nodes if node.has_driver)]))
        if self._declares and self._driver_bytes > ACTOR_BYTES:
            here = {"ray.io/node-id": this_node()}
            self._reservation = group = placement_group([{"memory": self._driver_bytes}], bundle_label_selector=[here])
            if not group.wait(1):
                self._remove_all()  # They hold the memory, and come back in what is left.
                group.wait(5)

    def begin_stage(self, workspace: int, n_jobs: int) -> None:
        """Keep each actor, unless it declared too little or so much that it keeps others out."""
        self.needed, nodes = ACTOR_BYTES + workspace, live_nodes(self._driver_bytes)
        useful = min(count_slots(nodes, self.needed), n_jobs, self.n_actors or n_jobs)
        for actor, declared in list(self._declared.items()):
            if self._declares and (declared < self.needed or count_slots(nodes, declared) < useful):
                self._remove(actor)
        self.grow()

    def grow(self, backlog: int = 0) -> None:
        """Fill the nodes. For a `backlog` of jobs, ask for up to as many again, which makes an autoscaler add nodes."""
        nodes = live_nodes(self._driver_bytes)
        slots = max(count_slots(nodes, self.needed), 1)
        wanted = self.n_actors or slots + min(backlog, slots)
        declared = bytes_to_declare(nodes, self.needed)
        options = {"memory": declared} if self._declares else {}
        actors = [_Worker.options(**options).remote() for _ in range(wanted - len(self))]  # type: ignore[attr-defined]
        self._declared |= dict.fromkeys(actors, declared)
        # Compile here while the actors' processes start, so that they find the kernels in the cache.
        compile_all()
        self.starting |= {actor.start.remote(kernel_modules()): actor for actor in actors}

    def admit(self, call: Any) -> None:
        """Take in the actor whose start has ended. One that died meanwhile, as with its node, is replaced."""
        try:
            node, code = ray.get(call)
        except RayError as error:
            self._n_failed_starts += 1
            if getattr(error, "actor_init_failed", False) or self._n_failed_starts >= MAX_ATTEMPTS * len(self):
                cause = str(error).strip().splitlines()[-1]
                raise InputError(
                    f"a Ray actor could not start; is pxml-ray installed on every node? {cause}"
                ) from error
            self.replace(self.starting[call])
            return
        if code != code_digest():
            raise InputError("a Ray node has another version of pxml-ray than the driver; install the same on each")
        self._n_failed_starts = 0
        self.running[self.starting.pop(call)] = node

    def replace(self, actor: Any) -> None:
        self._remove(actor)
        self.grow()

    def check_alive(self, idle: list[Any]) -> None:
        """These get no job until they answer. They may have died with their node, and a job would take the blame."""
        self.running = {actor: node for actor, node in self.running.items() if actor not in idle}
        self.starting |= {actor.start.remote(kernel_modules()): actor for actor in idle}

    def close(self) -> None:
        self._remove_all()
        self._end_reservation()

    def _remove(self, actor: Any) -> None:
        ray.kill(actor)
        del self._declared[actor]
        self.running.pop(actor, None)
        self.starting = {call: other for call, other in self.starting.items() if other is not actor}

    def _remove_all(self) -> None:
        for actor in list(self._declared):
            self._remove(actor)

    def _end_reservation(self) -> None:
        if self._reservation is not None:
            remove_placement_group(self._reservation)
            self._reservation = None
