"""Ray Tune and Optuna search for the best parameters; MLflow records the trials and registers the winner."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from .config import SweepConfig
    from .space import Range
    from .sweep import SweepResult, tune
    from .trials import Trial

__all__ = ["Range", "SweepConfig", "SweepResult", "Trial", "tune"]

# Imported on first use, so that a trial's actor loads no MLflow.
_MODULES = {"Range": ".space", "SweepConfig": ".config", "SweepResult": ".sweep", "Trial": ".trials", "tune": ".sweep"}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(_MODULES[name], __name__), name)
