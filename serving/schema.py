"""The bodies of requests and responses, and their limits."""

from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Discriminator, Field, Tag, model_validator

MAX_BODY_BYTES = 16 * 2**20
MAX_INPUTS = 4096
MAX_TOP_K = 1000

_FLOAT32_MAX = 3.4e38


class Features(BaseModel):
    """One sparse row. Indices start at 0."""

    model_config = ConfigDict(extra="forbid", strict=True)

    indices: list[Annotated[int, Field(ge=0)]] = Field(fail_fast=True)
    values: list[Annotated[float, Field(allow_inf_nan=False, ge=-_FLOAT32_MAX, le=_FLOAT32_MAX)]] = Field(
        fail_fast=True
    )

    @model_validator(mode="after")
    def _check_pairs(self) -> Self:
        if len(self.indices) != len(self.values):
            raise ValueError(f"indices has {len(self.indices)} entries and values has {len(self.values)}")
        if len(set(self.indices)) != len(self.indices):
            raise ValueError("indices has a repeated entry")
        return self


class Items(BaseModel):
    """The items that a user has, for a model of an interaction log."""

    model_config = ConfigDict(extra="forbid", strict=True)

    items: list[Annotated[str, Field(pattern=r"^[^\x00]*$")] | int] = Field(fail_fast=True)


def _kind_of(value: object) -> str | None:
    if isinstance(value, dict):
        return "items" if "items" in value else "features"
    return {str: "text", Features: "features", Items: "items"}.get(type(value))


Input = Annotated[
    Annotated[str, Tag("text")] | Annotated[Features, Tag("features")] | Annotated[Items, Tag("items")],
    Discriminator(
        _kind_of,
        custom_error_type="input_type",
        custom_error_message="Input should be a text, or an object with indices and values or with items",
    ),
]


class PredictRequest(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    inputs: list[Input] = Field(max_length=MAX_INPUTS, fail_fast=True)
    top_k: int = Field(default=5, ge=1, le=MAX_TOP_K)
    repeats: bool | None = Field(None, description="Whether a user's own items may be suggested.")


class Prediction(BaseModel):
    """Best first. The lists are empty if the model knows none of the input's features."""

    labels: list[str]
    names: list[str] | None = None
    scores: list[float]
    probabilities: list[float]
    unknown_items: list[str] | None = None
    note: str | None = None


class PredictResponse(BaseModel):
    predictions: list[Prediction]
    model_version: str
