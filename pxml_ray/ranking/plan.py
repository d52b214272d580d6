"""Which views and sources a model is to have, and where its calibrator starts."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..features.base import ViewSpec


@dataclass(frozen=True)
class SourceSpec:
    """A source that is yet to be trained."""

    kind: str  # Its key in `SOURCES`.
    name: str  # Its signals are called "name.signal".
    views: tuple[str, ...] = ()  # The names of those that it reads.
    settings: Mapping[str, Any] = field(default_factory=dict)


class Blend(NamedTuple):
    """The logit that the calibrator starts from, and keeps where it has too few rows to learn better."""

    weights: Mapping[str, float]  # By signal; 0 for the others.
    bias: float
    n_networks: int = 2  # Their mean corrects it. More are steadier where the examples are noisy.
    network_share: float = 1.0  # Of their correction. Less suits examples that differ from later rows.


@dataclass(frozen=True)
class Plan:
    """The first view covers the whole input. The published methods read only the views of the first source."""

    views: tuple[ViewSpec, ...]
    sources: tuple[SourceSpec, ...]
    blend: Blend
    unscaled: tuple[str, ...] = ()  # Views whose values are kept as they are.
    reads_passages: bool = False  # Whether texts unlike the training rows get a second stage.

    @classmethod
    def of_view(cls, view: ViewSpec) -> Plan:
        """A forest with its index, linear scorers and the labels' context and traits, all on one view."""
        sources = (
            SourceSpec("forest", "forest", (view.name,)),
            SourceSpec("linear", "linear", (view.name,), {"candidates": "forest"}),
            SourceSpec("context", "context", (), {"scores": "linear.score"}),
            SourceSpec("traits", "traits", (view.name,)),
        )
        return cls((view,), sources, _ONE_VIEW_BLEND)


_ONE_VIEW_BLEND = Blend({"linear.score": 7.0, "forest.logit": 0.35, "forest.match": 1.5}, bias=-4.3)
