"""Ray Tune and Optuna search for the best parameters; MLflow records the trials and registers the winner."""

from .config import Range, SweepConfig
from .sweep import SweepResult, tune
from .trials import Trial

__all__ = ["Range", "SweepConfig", "SweepResult", "Trial", "tune"]
