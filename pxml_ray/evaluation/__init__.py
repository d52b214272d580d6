"""Comparing systems fairly, reporting on them, and fitting propensities."""

from .comparison import Comparison
from .fitting import PropensityFit, fit_from_audit, fit_from_counts, fit_from_hierarchy, read_hierarchy
from .scores import read_scores
from .simulation import drop_labels, simulated_propensities

__all__ = [
    "Comparison",
    "PropensityFit",
    "drop_labels",
    "fit_from_audit",
    "fit_from_counts",
    "fit_from_hierarchy",
    "read_hierarchy",
    "read_scores",
    "simulated_propensities",
]
