"""The views and sources of a model for an interaction log, and the windows in time that its calibrator learns from."""

from collections.abc import Iterator

import numpy as np

from ..data import Dataset
from ..data.inputs import History, Items
from ..data.logs.cuts import Side
from ..data.logs.log import Log
from ..data.logs.steps import Split, Steps, split_at, training_steps
from ..features.base import ViewSpec
from ..features.history_view import HistoryView
from ..params import Params
from ..ranking.plan import Blend, Plan, SourceSpec
from ..ranking.sources.logs.events import HISTORY
from ..runtime.spool import IN_MEMORY, Spool
from ..sparse import stack_rows
from .design import Design, Probe

_LEAST_WINDOWS, _MOST_WINDOWS = 2, 5
_ENOUGH_ROWS, _MOST_ROWS_A_WINDOW = 1500, 4000
_MOST_FOREST_ROWS = 100_000
_ITEMS_A_LAUNCH = 30
# One row in so many is shown without its times, as a request may be; and there is one unknown user for so many rows.
_WITHOUT_TIMES, _UNKNOWN = 4, 10

_BLEND = Blend(
    weights={
        **{"ease.score": 0.35, "similar.score": 0.25, "lately.score": 0.05, "next.score": 0.25, "together.score": 0.1},
        **{"catalogue.score": 0.1, "new.score": 0.3, "forest.logit": 0.05, "forest.match": 3.0, "user.long": 0.5},
        **{"trend.now": 0.1, "trend.short": 0.3, "trend.medium": 0.4, "trend.long": -0.3},
    },
    bias=-6.0,
    n_networks=6,
    network_share=0.7,
)


def log_design(
    dataset: Dataset, log: Log, seed: int, window_share: float = Params.window_share, spool: Spool = IN_MEMORY
) -> Design:
    """For the training rows of `log`. `spool` keeps the events before each window."""
    settings = {"view": HistoryView.of(log, dataset.label_names), "repeats": bool(dataset.reading.repeats)}
    relations = ["ease", "similar", "lately", "next", "together"]
    relations += [] if dataset.concepts is None else ["catalogue", "new"]
    sources = (
        SourceSpec("forest", "forest", ("items",)),
        SourceSpec("trend", "trend", (HISTORY,), settings),
        SourceSpec("user", "user", (HISTORY,), settings),
        *(SourceSpec("neighbours", name, (HISTORY,), settings) for name in relations),
    )
    views = ViewSpec("latest items", "items", {}), ViewSpec("history", HISTORY, settings)
    # Held-out rows would not do in place of windows: the sources learn from their events. So with no window, the
    # calibrator gets no rows and keeps its blend.
    probes = tuple(_windows(log, dataset, window_share, seed, spool)) or (Probe(dataset.take(slice(0))),)
    sample = _latest_rows(log, dataset) if len(dataset) > _MOST_FOREST_ROWS else None
    return Design(Plan(views, sources, _BLEND, (HISTORY,)), probes, sample=sample)


def _windows(log: Log, dataset: Dataset, share: float, seed: int, spool: Spool) -> Iterator[Probe]:
    """Each is the latest share of the events before the next. A log with few users gets more of them."""
    n_rows, random = 0, np.random.default_rng(seed)
    n_unsold = int((log.item_names.ids_of(dataset.label_names) < 0).sum())
    for number in range(1, _MOST_WINDOWS + 1):
        past = log.until(until := log.last_before(share)).moved(spool)
        if not len(past):
            return
        shown = _with_launches(past, min(n_unsold, len(past.item_names) // _ITEMS_A_LAUNCH), log, random)
        if not (earlier := _latest_rows(shown, dataset)).Y.nnz:
            return
        if (later := _later_steps(log, until, bool(dataset.reading.repeats), random)).earlier:
            yield Probe(_as_dataset(later, log, dataset).replace(log=None), earlier)
        log, n_rows = past, n_rows + len(later.users)
        if number >= _LEAST_WINDOWS and n_rows >= _ENOUGH_ROWS:
            return


def _with_launches(past: Log, n_wanted: int, whole: Log, random: np.random.Generator) -> Log:
    """`past` without the events of some random items, if the window after it has too few new ones of its own.

    A catalogue's unsold items are ranked by how such items fared. With none, it would seem that they never sell.
    """
    n_hidden = n_wanted - (len(whole.item_names) - len(past.item_names))
    if n_hidden <= 0:
        return past
    return past.take(random.permutation(len(past.item_names))[past.items] >= n_hidden)


def _latest_rows(log: Log, like: Dataset) -> Dataset:
    """The forest learns from these. The other sources learn from all of the log."""
    return _as_dataset(training_steps(log, bool(like.reading.repeats), _MOST_FOREST_ROWS), log, like)


def _as_dataset(steps: Steps, log: Log, like: Dataset) -> Dataset:
    return Dataset.from_side(Side(steps, log.user_names, log.item_names, like.reading, log)).with_vocabulary_of(like)


def _later_steps(log: Log, until: float, repeats: bool, random: np.random.Generator) -> Steps:
    """Rows like the requests that follow a training: users who come back, sessions under way, and unknown users."""
    split = split_at(log, until, repeats)
    users, histories, later = split.steps(random.permutation(split.users)[:_MOST_ROWS_A_WINDOW])
    for history in histories[::_WITHOUT_TIMES]:
        assert isinstance(history, History)
        history.times = None
    is_new = log.times[log.starts[:-1]] > until
    new = random.permutation(np.flatnonzero(is_new))[: len(users) // _UNKNOWN + 1]
    first_items = Split.of(log, log.times <= until, repeats).later.matrix(new)
    return Steps(np.append(users, new), [*histories, *[Items()] * len(new)], stack_rows([later, first_items]))
