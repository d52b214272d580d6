"""What a sweep searches, on which data, and where it is recorded."""

from pathlib import Path
from typing import Annotated, Any, Self

import yaml
from pydantic import BaseModel, ConfigDict, Field, StrictBool, ValidationError, model_validator

from pxml_ray.errors import InputError
from pxml_ray.params import DEFAULT_A, DEFAULT_B, Params
from pxml_ray.reading import Reading

# A string that reads as a number is one, because YAML takes 1e-3 for a string.
_Value = Annotated[StrictBool | int | float | str | None, Field(union_mode="left_to_right")]


class Range(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    low: float
    high: float
    log: bool = False

    @model_validator(mode="after")
    def _check_order(self) -> Self:
        if not self.low < self.high:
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


class SweepConfig(BaseModel):
    """The keys of a sweep's YAML file; docs/tuning.md describes them."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    train: str | None = None
    test: str | None = None
    reading: dict[str, Any] = {}
    name: str = Field("pxml", pattern=r"^\w[\w.-]*$", max_length=200)
    trials: int = Field(25, ge=1, le=100_000)
    params: dict[str, _Value] = {}
    space: dict[str, Range] = {}
    validation_share: float = Field(0.2, gt=0, le=0.5)
    evaluation_a: float = Field(DEFAULT_A, ge=0, le=3)
    evaluation_b: float = Field(DEFAULT_B, gt=0, le=1000)
    seed: int = Field(0, ge=0, lt=2**31)
    workdir: Path | None = None
    tracking_uri: str | None = None

    @classmethod
    def load(cls, file: str | Path | None = None, **settings: Any) -> Self:
        """The settings in `file`, overridden by each of `settings` that is not None."""
        written = _read_yaml(Path(file)) if file else {}
        given = written | {key: value for key, value in settings.items() if value is not None}
        if isinstance(written.get("reading"), dict):
            given["reading"] = written["reading"] | given["reading"]
        try:
            return cls.model_validate(given)
        except ValidationError as error:
            raise InputError(f"{file}: {_describe(error)}" if file else _describe(error)) from error

    @property
    def defaults(self) -> Params:
        """The first trial's parameters."""
        return Params.resolve(**self.params)

    @property
    def ranges(self) -> dict[str, Range]:
        """What is searched: every default range, as changed by `space`, unless `params` fixes its parameter."""
        return {name: span for name, span in (DEFAULT_SPACE | self.space).items() if self.params.get(name) is None}

    @property
    def first_point(self) -> dict[str, float]:
        return {name: getattr(self.defaults, name) for name in self.ranges}

    @model_validator(mode="after")
    def _check_parameters(self) -> Self:
        Params.resolve(**self.params)
        Reading.of(**self.reading)
        for name, span in self.space.items():
            if name not in DEFAULT_SPACE:
                raise ValueError(f"space: {name!r} cannot be searched; choose from {', '.join(DEFAULT_SPACE)}")
            if name not in self.ranges:
                raise ValueError(f"{name} is both fixed in params and searched in space")
            for end in span.low, span.high:
                Params.resolve(**{name: end})
        if not self.ranges:
            raise ValueError("params fixes every parameter, so there is nothing to search")
        return self


def _read_yaml(file: Path) -> dict[str, Any]:
    try:
        settings = yaml.safe_load(file.read_bytes())
    except (OSError, yaml.YAMLError) as error:
        raise InputError(f"{file}: {' '.join(str(error).split())}") from error
    if not isinstance(settings, dict | None):
        raise InputError(f"{file}: expected lines of `key: value`")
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
