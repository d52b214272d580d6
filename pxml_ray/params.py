"""The parameters that decide what a model learns and how it ranks."""

import math
from dataclasses import dataclass, fields
from numbers import Integral, Real
from typing import Any, Self

from .errors import InputError

DEFAULT_METHOD = "pfastrexml+"
DEFAULT_A = 0.55
DEFAULT_B = 1.5

_PUBLISHED = {"n_trees": 50, "max_leaf_size": 10, "c_delta": 1.0, "c_rank": 1.0, "tail_weight": 1.0}
_METHOD_DEFAULTS: dict[str, dict[str, Any]] = {
    "pfastrexml+": _PUBLISHED | {"n_trees": 4, "max_leaf_size": 20, "shortlist_size": 64},
    "pfastrexml": _PUBLISHED,
    "pfastxml": _PUBLISHED,
    "fastxml": _PUBLISHED | {"tail_weight": 0.0},
}
METHODS = tuple(_METHOD_DEFAULTS)

_FOREST = ("n_trees", "max_leaf_size", "c_delta", "c_rank", "tail_weight", "random_state")
_PROPENSITY = (*_FOREST, "propensity_a", "propensity_b")
_ACTING = {
    "pfastrexml+": (*_PROPENSITY, "shortlist_size", "c_label"),
    "pfastrexml": (*_PROPENSITY, "shortlist_size", "alpha", "gamma"),
    "pfastxml": _PROPENSITY,
    "fastxml": _FOREST,
}

# Inclusive, and far wider than real use: beyond them float32 overflows or a fit never ends.
_LIMITS = {
    "n_trees": (1, 10_000),
    "max_leaf_size": (1, 2**31),
    "c_delta": (1e-4, 1e4),
    "c_rank": (1e-4, 1e4),
    "tail_weight": (0, 8),
    "propensity_a": (0, 3),
    "propensity_b": (1e-3, 1e3),
    "shortlist_size": (1, 10_000),
    "c_label": (1e-4, 1e4),
    "alpha": (0, 1),
    "gamma": (0, 200),
    "min_probability": (0, 1),
    "random_state": (0, 2**32 - 1),
}


def parameters_of(method: str) -> tuple[str, ...]:
    """The parameters that affect a method. (A and B affect "fastxml" too, once its tail weight is above 0.)"""
    return _ACTING[method]


def checked_number(name: str, value: object, whole: bool = False) -> float:
    """`value` as a plain number, if it is within the limits of the parameter `name`."""
    low, high = _LIMITS[name]
    if isinstance(value, bool) or not isinstance(value, Integral if whole else Real) or not low <= float(value) <= high:
        raise InputError(f"{name} must be a {'whole ' if whole else ''}number from {low} to {high}, not {value!r}")
    return math.floor(float(value)) if whole else float(value)


@dataclass(frozen=True)
class Params:
    """A complete, valid set of parameters. Build one with `Params.resolve`."""

    method: str
    n_trees: int
    max_leaf_size: int
    c_delta: float
    c_rank: float
    tail_weight: float
    propensity_a: float = DEFAULT_A
    propensity_b: float = DEFAULT_B
    alpha: float = 0.8
    gamma: float = 30.0
    shortlist_size: int = 100
    c_label: float = 0.3
    random_state: int = 0

    @classmethod
    def resolve(cls, **given: Any) -> Self:
        """Check the given parameters, and take the method's default for each that is missing or None."""
        kinds = {field.name: field.type for field in fields(cls)}
        if unknown := sorted(given.keys() - kinds):
            raise InputError(f"unknown parameter {unknown[0]!r}; the parameters are {', '.join(kinds)}")
        chosen = {name: value for name, value in given.items() if value is not None}
        method = chosen.pop("method", DEFAULT_METHOD)
        if method not in METHODS:
            raise InputError(f"method must be one of {', '.join(METHODS)}, not {method!r}")
        numbers: dict[str, Any] = {
            name: checked_number(name, value, whole=kinds[name] is int) for name, value in chosen.items()
        }
        return cls(method=method, **(_METHOD_DEFAULTS[method] | numbers))
