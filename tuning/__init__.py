"""Ray Tune and Optuna search for the best parameters; MLflow records the trials and registers the winner."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .config import Range, SweepConfig

if TYPE_CHECKING:
    from .sweep import SweepResult, tune
    from .trials import Trial

__all__ = ["Range", "SweepConfig", "SweepResult", "Trial", "tune"]


def __getattr__(name: str) -> Any:
    """Imported on first use, so that a trial's actor loads no MLflow."""
    if name in __all__:
        return getattr(import_module(".sweep", __name__), name)
    raise AttributeError(name)
