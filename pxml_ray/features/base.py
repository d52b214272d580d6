"""The first seam: a view turns some fields of each row into a block of features."""

from collections.abc import Mapping
from typing import Any, ClassVar, NamedTuple, Protocol, Self

from ..data.names import Names
from ..kernels.jit import F32
from ..sparse import Csr
from ..storage.schema import Stored
from ..workers import Workers


class ViewSpec(NamedTuple):
    """A view that is yet to be fitted."""

    kind: str  # Its key in `VIEWS`.
    name: str  # By which sources ask for it.
    settings: Mapping[str, Any]


class View(Protocol):
    """Subclass it, and add the class to `features.views.VIEWS`. `inputs` is a list of texts or items, or a matrix."""

    # Explanations leave out each word, field or item of an input. With this, also each of the view's own features.
    has_own_features: ClassVar[bool] = False
    # The share of the training rows that are blanked in this view, unless it is a model's first. The calibrator then
    # learns what its signals mean when an input lacks these fields, even if every training row has them.
    blanked_share: ClassVar[float] = 0.0

    @property
    def n_features(self) -> int: ...

    @property
    def input_width(self) -> int | None:
        """The columns of the matrix that it reads; None if it reads texts or items."""
        return None

    @property
    def idf(self) -> F32 | None:
        """The inverse document frequencies in its values, if it weighs terms by them."""
        return None

    @classmethod
    def fit(cls, settings: Mapping[str, Any], inputs: Any, workers: Workers) -> tuple[Self, Csr]:
        """The view learnt from the training rows, and what `encode` gives for them."""

    def encode(self, inputs: Any) -> Csr:
        """A (rows, n_features) matrix with rising ids in each row."""

    def encode_for_training(self, inputs: Any) -> Csr:
        """What `fit` would give for these rows."""
        return self.encode(inputs)

    def stored(self) -> Stored:
        """All that `restore` needs."""

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        """The inverse of `stored`. It raises InputError for anything malformed."""

    def check(self, inputs: Any) -> None:
        """Raise InputError for texts or items that `encode` would refuse."""
        return None

    def feature_name(self, column: int) -> str:
        """What an explanation calls this feature."""
        return str(column)

    def reading_options(self) -> dict[str, Any]:
        """Those that would give this view again from another training file."""
        return {}

    def remarks(self, inputs: Any, label_names: Names) -> list[dict[str, Any]]:
        """For each row, further keys for its answer; or an empty list if this view has none."""
        return []
