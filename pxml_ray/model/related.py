"""Items that go with given ones, read straight from the tables of a model for a log."""

from collections.abc import Mapping
from typing import Any, NotRequired, TypedDict

import numpy as np
from numpy.typing import NDArray

from ..data.inputs import label_names_of
from ..errors import InputError
from ..features.history_view import HistoryView
from ..params import checked
from ..ranking.methods.plus import Plus
from ..ranking.ranker import MAX_K
from ..ranking.sources.logs.events import HISTORY
from ..ranking.sources.logs.neighbours import NeighbourSource
from ..ranking.top_k import Ranking
from ..sparse import Csr
from .answers import named_answers
from .serialisation import StoredModel

# By source, its weight. The catalogue decides where the events say little.
SIMILAR = {"similar": 1.0, "catalogue": 0.1, "new": 0.1}
TOGETHER = {"together": 1.0}


class Related(TypedDict):
    """Best first. The given items are never among them."""

    labels: list[str]
    names: NotRequired[list[str]]  # Titles, if the model has a catalogue.
    scores: list[float]
    unknown_items: list[str]


def related_items(
    model: StoredModel, weights: Mapping[str, float], items: Any, k: int, denied: NDArray[np.bool_] | None
) -> Related:
    """The `k` items with the largest weighted sum of these sources' scores, as a mean over the given `items`."""
    view, method = model.views.get(HISTORY), model.ranker.method
    if not isinstance(view, HistoryView) or not isinstance(method, Plus):
        raise InputError("this model knows no related items; train one on an interaction log, with the default method")
    names = list(dict.fromkeys(label_names_of([items] if np.isscalar(items) else items)))
    ids = view.items.find(names)
    known = ids[ids >= 0]
    sources = {name: each for name, each in method.sources.members.items() if isinstance(each, NeighbourSource)}
    labels, scores = _mean_of_rows([(sources[name].table, weights[name]) for name in weights if name in sources], known)
    allowed = np.flatnonzero(~np.isin(labels, known) & (True if denied is None else ~denied[labels]))
    best = allowed[np.argsort(-scores[allowed], kind="stable")][None, : checked("k", k, int, (1, MAX_K))]
    ranking = Ranking(labels[best], scores[best], scores[best])
    answer: Any = named_answers(ranking, model.label_names, model.display_names)[0]
    del answer["probabilities"]
    answer["unknown_items"] = [name for name, item in zip(names, ids, strict=True) if item < 0]
    return answer  # type: ignore[no-any-return]


def _mean_of_rows(tables: list[tuple[Csr, float]], rows: NDArray[np.int64]) -> tuple[NDArray[Any], NDArray[Any]]:
    """The columns that these rows have in any of the weighted tables, and their values."""
    parts = [(table.slice(row, row + 1), weight / len(rows)) for table, weight in tables for row in rows]
    columns = np.concatenate([np.zeros(0, np.int64), *(part.indices for part, _ in parts)])
    values = np.concatenate([np.zeros(0), *(part.data * share for part, share in parts)])
    distinct, places = np.unique(columns, return_inverse=True)
    return distinct, np.bincount(places, values).astype(np.float32)
