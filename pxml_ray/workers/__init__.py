"""Where training's jobs run. A stage is a list of independent jobs over shared read-only arrays."""

from collections.abc import Callable, Sequence
from typing import Any, Protocol, TypeVar

Result = TypeVar("Result")


class Workers(Protocol):
    def map(
        self, stage: str, job: Callable[..., Result], shared: tuple[Any, ...], items: Sequence[Any]
    ) -> list[Result]:
        """`[job(*shared, item) for item in items]`, in parallel, with `stage` naming the progress bar.

        `job` is a module-level function. `shared` holds arrays, named tuples of arrays and small values.
        """
        ...
