"""The second seam: a source proposes labels for a row, and gives named signals for any label that was proposed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from ...errors import InputError
from ...features.rows import Rows
from ...kernels.jit import F32, OutF32Table
from ...sparse import NO_VALUES, Csr
from ...storage.schema import Stored
from ..plan import SourceSpec
from ..training_rows import Training
from .shortlist import Scratch


class Proposal(NamedTuple):
    """The labels that one source puts forward for each row, each once and in any order."""

    labels: Csr  # With the source's own score for each.
    more: Any = NO_VALUES  # Whatever else `measure` needs.


class Evidence(NamedTuple):
    """Each row's shortlist, which joins all proposals, and a column of signals for each of its entries."""

    labels: Csr
    table: OutF32Table  # A row for each signal. Columns past the entries are padding.
    places: Mapping[str, int]  # The row of each "source.signal".

    def signal(self, name: str) -> F32:
        return self.table[self.places[name], : len(self.labels.indices)]


@dataclass
class Reasons:
    """Why one label scored as it did for one row."""

    stages: dict[str, float] = field(default_factory=dict)
    parts: dict[tuple[str, int], float] = field(default_factory=dict)  # By view and column: its term in a score.
    details: dict[str, Any] = field(default_factory=dict)  # Further keys for the explanation.


class Shape(NamedTuple):
    """What a stored source must fit."""

    widths: Mapping[str, int]  # Of each view.
    n_labels: int
    earlier_signals: tuple[str, ...] = ()

    def width(self, views: tuple[str, ...]) -> int:
        if not views or len(self.widths.keys() & set(views)) < len(views):
            raise InputError(f"a source reads the views {views!r:.80}, of which one is repeated or the model lacks it")
        return sum(self.widths[name] for name in views)


class Witness(Protocol):
    """What is asked of a source, whether trained or still in training. Rows come scaled, a block at a time."""

    @property
    def signals(self) -> tuple[str, ...]: ...

    def propose(self, rows: Rows, size: int, scratch: Scratch) -> Proposal | None:
        """About `size` labels for each row, or fewer. None if this source only gives signals."""
        return None

    def measure(
        self, rows: Rows, proposal: Proposal | None, evidence: Evidence, out: OutF32Table, scratch: Scratch
    ) -> None:
        """Write `out[signal, entry]` for each entry of `evidence.labels`. `evidence` has earlier sources' signals."""


class Trainer(Witness, Protocol):
    """A source in training. It is asked once, about the held-out rows, which it must not have learnt from yet."""

    def finish(self) -> Source:
        """The source that has learnt from all rows."""


class Source(Witness, Protocol):
    """Subclass it, and add the class to `sources.table.SOURCES`. It must be safe to share between threads."""

    reads_inputs: ClassVar[bool] = False  # Whether it needs `Rows.inputs`, which training otherwise drops.

    @classmethod
    def trainer(cls, spec: SourceSpec, training: Training, earlier: Mapping[str, Trainer]) -> Trainer:
        """Begin its training. `earlier` has the sources before it, by name. `SimpleSource` needs only a `fit`."""

    def stored(self) -> Stored:
        """All that `restore` needs. The settings "kind", "name" and "feature_power" are taken."""

    @classmethod
    def restore(cls, stored: Stored, shape: Shape) -> Self:
        """The inverse of `stored`. It raises InputError for anything that could lead a kernel astray."""

    def explain(self, name: str, row: Rows, label: int, signals: Mapping[str, float], reasons: Reasons) -> None:
        """Add to `reasons`, given this source's `name` and its `signals` for the label, if that is shortlisted."""
        if signals:
            reasons.stages[name] = signals[self.signals[0]]

    def regrown(self, training: Training) -> Self:
        """With its forest grown anew from `training`, if it has one."""
        return self


class SimpleSource(Source, Protocol):
    """A source that is cheap enough to fit twice: without the held-out rows, and then with them."""

    @classmethod
    def fit(cls, spec: SourceSpec, training: Training) -> Self:
        """The source learnt from all rows of `training`."""

    @classmethod
    def trainer(cls, spec: SourceSpec, training: Training, earlier: Mapping[str, Trainer]) -> Trainer:
        return _FittedTwice(cls.fit(spec, training.fitting), spec, training)


@dataclass
class _FittedTwice(Trainer):
    first: SimpleSource
    spec: SourceSpec
    training: Training

    @property
    def signals(self) -> tuple[str, ...]:
        return self.first.signals

    def propose(self, rows: Rows, size: int, scratch: Scratch) -> Proposal | None:
        return self.first.propose(rows, size, scratch)

    def measure(
        self, rows: Rows, proposal: Proposal | None, evidence: Evidence, out: OutF32Table, scratch: Scratch
    ) -> None:
        self.first.measure(rows, proposal, evidence, out, scratch)

    def finish(self) -> Source:
        has_held_out = self.training.n_fitting < self.training.n_rows
        return self.first.fit(self.spec, self.training) if has_held_out else self.first


def add_parts(reasons: Reasons, row: Rows, views: tuple[str, ...], vector: Csr) -> None:
    """Add each feature's term in the product of one row with one vector over these views."""
    weights, X = dict(zip(vector.indices.tolist(), vector.data.tolist(), strict=True)), row.joined(views)
    for feature, column, value in zip(row.features(views), X.indices.tolist(), X.data.tolist(), strict=True):
        reasons.parts[feature] = reasons.parts.get(feature, 0.0) + value * weights.get(column, 0.0)
