"""Where training's jobs run. A stage is a list of independent jobs over shared read-only arrays."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

Result = TypeVar("Result")
Value = TypeVar("Value")


class Memory(NamedTuple):
    """What a training is estimated to need, in bytes."""

    shared: int  # the arrays that every working node holds once
    job: int  # the largest job's private workspace
    driver: int  # the driver's own arrays


class Workers(Protocol):
    def prepare(self, inputs: tuple[Any, ...], memory: Memory) -> None:
        """Begin a training, or refuse one that cannot fit. `inputs` is everything that decides the model."""
        ...

    def share(self, value: Value) -> Value:
        """`value` with its arrays where the jobs read them, so that the caller can drop its own copy."""
        ...

    def map(
        self, stage: str, job: Callable[..., Result], shared: tuple[Any, ...], items: Sequence[Any], workspace: int = 0
    ) -> list[Result]:
        """`[job(*shared, item) for item in items]`, in parallel, with `stage` naming the progress bar.

        `job` is a module-level function. `shared` holds arrays, named tuples of arrays and small values.
        `workspace` is the estimated private bytes of the largest job.
        """
        ...
