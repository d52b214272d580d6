"""What a sweep searches, on which data, towards what goal, and where it is recorded."""

from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any, Self

import fsspec
import yaml
from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError, model_validator

from pxml_ray import metrics
from pxml_ray.errors import InputError
from pxml_ray.params import DEFAULT_A, DEFAULT_B, METHODS, Params, parameters_of
from pxml_ray.places import NAME_PATTERN, without_password
from pxml_ray.reading import Reading

DEFAULT_TRIALS = 25

Point = dict[str, Any]  # Values of the searched parameters.
Scores = dict[str, float]

# A string that reads as a number is one, because YAML takes 1e-3 for a string.
_Value = Annotated[StrictBool | int | float | str | None, Field(union_mode="left_to_right")]
_KINDS = {field.name: field.type for field in fields(Params)}


class Range(BaseModel):
    """From `low` to `high`, or one of `choices`, which YAML gives as a plain list."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    low: float = 0
    high: float = 0
    log: bool = False
    choices: tuple[_Value, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _from_list(cls, given: Any) -> Any:
        return {"choices": given} if isinstance(given, list | tuple) else given

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.model_fields_set - {"log"} not in ({"choices"}, {"low", "high"}) or None in self.choices:
            raise ValueError("give low and high, or a list of values")
        if not self.choices and not self.low < self.high:
            raise ValueError("low must be below high")
        if self.log and self.low <= 0:
            raise ValueError("a log scale needs low above 0")
        return self


DEFAULT_SPACE = {
    "propensity_a": Range(low=0.2, high=1.2),
    "propensity_b": Range(low=0.1, high=20, log=True),
    "c_delta": Range(low=0.3, high=30, log=True),
    "c_rank": Range(low=0.1, high=100, log=True),
}
# These act only at prediction, so they are searched on stored scores.
PREDICTION_SPACE = {
    "tail_weight": Range(low=0, high=2),
    "alpha": Range(low=0.1, high=1),
    "gamma": Range(low=3, high=100, log=True),
}


class SweepConfig(BaseModel):
    """The keys of a sweep's YAML file; docs/tuning.md describes them."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, allow_inf_nan=False)

    train: str | None = None
    validation: str | None = None
    test: str | None = None
    promotion: str | None = None
    reading: dict[str, Any] = {}
    name: str = Field("pxml", pattern=NAME_PATTERN)
    trials: int | None = Field(None, ge=1, le=100_000)
    minutes: float | None = Field(None, gt=0)
    finalists: int = Field(3, ge=1)
    workers_per_trial: int = Field(1, ge=1)
    objective: str = metrics.DEFAULT_OBJECTIVE
    floor: dict[str, Annotated[float, Field(gt=0)]] = {}
    params: dict[str, _Value] = {}
    space: dict[str, Range] = {}
    validation_share: float = Field(0.2, gt=0, le=0.5)
    evaluation_a: float = Field(DEFAULT_A, ge=0, le=3)
    evaluation_b: float = Field(DEFAULT_B, ge=1e-3, le=1000)
    propensities: str | None = None  # A file of the user's own 1/p, which replaces both pairs of A and B.
    seed: int = Field(0, ge=0, lt=2**31)
    promote: bool = True
    workdir: Path | None = None
    tracking_uri: str | None = None

    @classmethod
    def load(cls, file: str | Path | None = None, **settings: Any) -> Self:
        """The settings in `file`, overridden by each of `settings` that is not None."""
        written = _read_yaml(str(file)) if file else {}
        given = written | {key: value for key, value in settings.items() if value is not None}
        if isinstance(written.get("reading"), dict):
            given["reading"] = written["reading"] | given["reading"]
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(without_password(f"{file}: " * bool(file)) + _describe(error)) from error

    @property
    def most_trials(self) -> int:
        return self.trials or (100_000 if self.minutes else DEFAULT_TRIALS)

    @property
    def goal_ks(self) -> list[int]:
        return sorted(set(map(metrics.cutoff, [self.objective, *self.floor])))

    @property
    def ks(self) -> list[int]:
        """The cut-offs that are reported."""
        return sorted({1, 3, 5, *self.goal_ks})

    @property
    def ranges(self) -> dict[str, Range]:
        """What is searched: `space`, and each default range whose parameter acts and is not fixed by `params`."""
        usual = (DEFAULT_SPACE | PREDICTION_SPACE).items()
        free = {name: span for name, span in usual if self.params.get(name) is None and self._acts(name)}
        return free | self.space

    @property
    def training_ranges(self) -> dict[str, Range]:
        return {name: span for name, span in self.ranges.items() if name not in PREDICTION_SPACE}

    @property
    def prediction_ranges(self) -> dict[str, Range]:
        return {name: span for name, span in self.ranges.items() if name in PREDICTION_SPACE}

    @property
    def defaults(self) -> Params:
        """The first trial's parameters."""
        return self.params_at({})

    def params_at(self, point: Point) -> Params:
        return Params.resolve(**self.params | point)

    def point_of(self, params: Params) -> Point:
        return {name: getattr(params, name) for name in self.ranges}

    def merit(self, scores: Mapping[str, float], floor: Mapping[str, float] | None = None) -> float:
        """The objective if every floor is met. Otherwise it is negative, and nearer to 0 the nearer they are."""
        shortfall = sum(max(least - scores[name], 0) for name, least in (floor or self.floor).items())
        return -shortfall if shortfall else scores[self.objective]

    def _acts(self, name: str) -> bool:
        if self.propensities and name in ("propensity_a", "propensity_b"):
            return False
        methods = {self.defaults.method, *(self.space["method"].choices if "method" in self.space else ())}
        if name in ("propensity_a", "propensity_b", "tail_weight") and methods == {"fastxml"}:
            # FastXML has no propensities unless a tail weight is asked for.
            return "tail_weight" in self.space or self.defaults.tail_weight > 0
        return name == "method" or any(name in parameters_of(method) for method in METHODS if method in methods)

    @model_validator(mode="after")
    def _check(self) -> Self:
        Reading.of(**self.reading)
        for name in self.objective, *self.floor:
            metrics.cutoff(name)
        if high := [name for name, least in self.floor.items() if least > 1 and "_raw" not in name]:
            raise ValueError(f"floor: {high[0]} is a fraction, from 0 to 1")
        for name, span in self.space.items():
            if name not in _KINDS:
                raise ValueError(f"space: {name!r} cannot be searched; choose from {', '.join(_KINDS)}")
            if self.params.get(name) is not None:
                raise ValueError(f"{name} is both fixed in params and searched in space")
            if not self._acts(name):
                own = " with your own propensities" * bool(self.propensities)
                raise ValueError(f"space: {name} cannot affect the method {self.defaults.method}{own}")
            for value in span.choices or (span.low, span.high):
                self.params_at({name: int(value) if isinstance(value, float) and value.is_integer() else value})
        if not self.ranges:
            raise ValueError("params fixes every parameter, so there is nothing to search")
        return self


def is_whole(parameter: str) -> bool:
    return _KINDS[parameter] is int


def _read_yaml(file: str) -> dict[str, Any]:
    try:
        with fsspec.open(file, expand=False) as stream:
            settings = yaml.safe_load(stream.read())
    except (OSError, ImportError, ValueError, yaml.YAMLError) as error:
        raise InputError(without_password(f"{file}: {' '.join(str(error).split())}")) from error
    if not isinstance(settings, dict | None):
        raise InputError(f"{without_password(file)}: expected lines of `key: value`")
    return settings or {}


def _describe(error: ValidationError) -> str:
    # A misspelt key explains a missing one, so it goes first.
    first = min(error.errors(), key=lambda problem: problem["type"] != "extra_forbidden")
    key = ".".join(map(str, first["loc"]))
    if first["type"] == "extra_forbidden":
        known = SweepConfig if len(first["loc"]) == 1 else Range
        return f"unknown key {key!r}; the keys are {', '.join(known.model_fields)}"
    cause = first["msg"].removeprefix("Value error, ")
    return f"{key}: {cause}" if key else cause
