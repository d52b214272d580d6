"""Where training's jobs run. A stage is a list of independent jobs over shared read-only arrays."""

from .memory import Memory
from .stages import Workers

__all__ = ["Memory", "Workers"]
