"""The table of views, and the several views of one model."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from ..data.packed_list import AnyList
from ..errors import InputError
from ..sparse import Csr
from ..storage.schema import Stored
from ..workers import Workers
from .base import View, ViewSpec
from .encoder_view import EncoderView
from .field_views import CategoryView, VectorView
from .history_view import HistoryView, LatestItemsView
from .matrix_view import MatrixView
from .rows import Rows
from .table_views import BinView, StandardView
from .term_views import ItemView, PhraseView, TermView, TitleView

# Stored models name these keys.
VIEWS: dict[str, type[View]] = {
    "matrix": MatrixView,
    "standard": StandardView,
    "bins": BinView,
    "terms": TermView,
    "title": TitleView,
    "phrases": PhraseView,
    "categories": CategoryView,
    "vector": VectorView,
    "encoder": EncoderView,
    "items": ItemView,
    "latest items": LatestItemsView,
    "history": HistoryView,
}


class Views(dict[str, View]):
    """A model's fitted views, by name."""

    @classmethod
    def fit(cls, specs: Iterable[ViewSpec], inputs: Any, workers: Workers) -> tuple[Views, Rows]:
        """The views learnt from the training `inputs`, and those rows in each view."""
        fitted = {spec.name: VIEWS[spec.kind].fit(spec.settings, inputs, workers) for spec in specs}
        matrices = {name: X for name, (_, X) in fitted.items()}
        for name, (view, X) in list(fitted.items())[1:]:
            if view.blanked_share:
                matrices[name] = _with_blank_rows(X, view.blanked_share, first=next(iter(matrices.values())))
        rows = Rows(matrices, inputs if isinstance(inputs, AnyList) else None)
        return cls({name: view for name, (view, _) in fitted.items()}), rows

    @property
    def widths(self) -> dict[str, int]:
        return {name: view.n_features for name, view in self.items()}

    def encode(self, inputs: Any) -> Rows:
        blocks = {name: view.encode(inputs) for name, view in self.items()}
        return Rows(blocks, inputs, self.encode) if isinstance(inputs, AnyList) else Rows(blocks)

    def check(self, inputs: Any) -> None:
        """Raise InputError if `encode` would, at far less cost."""
        for view in self.values():
            view.check(inputs)

    def reading_options(self) -> dict[str, Any]:
        """Those of every view. Where two differ, the earlier view decides."""
        return {name: value for view in reversed(self.values()) for name, value in view.reading_options().items()}

    def stored(self) -> list[Stored]:
        kinds = {kind: key for key, kind in VIEWS.items()}
        return [Stored.of(kind=kinds[type(view)], name=name) | view.stored() for name, view in self.items()]

    @classmethod
    def restore(cls, parts: list[Stored]) -> Views:
        views = cls({part.setting("name", str): part.choice("kind", VIEWS).restore(part) for part in parts})
        if not views or len(views) < len(parts):
            raise InputError("its views are missing, or two have one name")
        return views


def _with_blank_rows(X: Csr, share: float, first: Csr) -> Csr:
    """A row with nothing in the `first` view is spared, or it might have nothing left."""
    is_kept = (np.random.default_rng(0).random(X.n_rows) >= share) | (np.diff(first.indptr) == 0)
    return X.where(is_kept[X.row_of_each_entry()])
