"""What a training needs of memory, and what this machine has."""

from pathlib import Path
from typing import NamedTuple

import psutil

from ..errors import InputError

_CONTAINER_LIMITS = Path("/sys/fs/cgroup/memory.max"), Path("/sys/fs/cgroup/memory/memory.limit_in_bytes")


class Memory(NamedTuple):
    """What a training is estimated to need, in bytes."""

    shared: int  # the arrays that every working node holds once
    job: int  # the largest job's private workspace
    driver: int  # the driver's own arrays
    model: int = 0  # its parts of the model, which on Ray are files

    def refusal(self, shortage: str) -> InputError:
        return InputError(
            f"this training needs about {gigabytes(sum(self))} of memory ({gigabytes(self.shared)} of shared arrays, "
            f"{gigabytes(self.job)} for its largest job and {gigabytes(self.driver + self.model)} for the driver), "
            f"but {shortage}; use a larger machine or fewer rows"
        )


def usable_memory() -> int:
    """The bytes that this process could take, besides those that it holds now."""
    limits = [path.read_text().strip() for path in _CONTAINER_LIMITS if path.exists()]
    held = psutil.Process().memory_info()
    # Pages of mapped files count as available already.
    private = held.rss - getattr(held, "shared", 0)
    return min([psutil.virtual_memory().available, *(int(limit) - private for limit in limits if limit != "max")])


def gigabytes(n_bytes: float) -> str:
    return f"{n_bytes / 1e9:,.1f} GB"
