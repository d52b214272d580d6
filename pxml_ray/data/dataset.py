"""Rows and their labels, and the alignment of two label spaces by name."""

import copy
import logging
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_matrix

from ..errors import InputError
from ..holdout import held_out_rows
from ..reading import DEFAULT_TEST_SHARE, Reading
from ..sparse import as_csr
from .inputs import as_inputs, kind_of, label_name, label_names_of
from .logs import Log, Step, parse_times
from .names import MAX_COLUMNS, Names, as_number, number_names
from .text import Vocabulary

logger = logging.getLogger("pxml_ray")


class Like(Protocol):
    """What a Dataset can be aligned with: another one, a Model or a fitted estimator."""

    @property
    def label_names(self) -> Names: ...

    @property
    def n_features(self) -> int | None: ...

    @property
    def kind(self) -> str: ...

    @property
    def reading(self) -> Reading: ...


class Dataset:
    """`X` is a CSR matrix, or a list of texts or of Items; column l of the 0/1 CSR matrix `Y` is `label_names[l]`."""

    display_names: Names | None = None  # By label; they may repeat.
    ids: list[Any] | None = None  # By row, as is the next.
    exclude: list[list[str]] | None = None  # Names of labels that are not to be suggested.
    reading = Reading()
    log: Log | None = None  # The events, if these are a log's training rows.
    _aligned_with: Names | None = None

    def __init__(self, X: Any, Y: Any, label_names: Sequence[str] | None = None) -> None:
        self.X: Any = as_inputs(X)
        if self.X is None:
            self.X = _as_matrix(X, "X")
        self._set_labels(Y, label_names)
        n_rows = len(self.X) if isinstance(self.X, list) else self.X.shape[0]
        if n_rows != len(self):
            raise InputError(f"X has {n_rows} rows and Y has {len(self)}")

    @classmethod
    def from_texts(cls, texts: Any, label_lists: Iterable[Iterable[str | int]], like: Like | None = None) -> "Dataset":
        """A Dataset from each row's text (or items, or features) and the names of its labels."""
        dataset = cls(texts, *label_matrix([label_names_of(labels) for labels in label_lists]))
        return dataset if like is None else dataset.aligned(like)

    @classmethod
    def from_log(
        cls, users: Any, items: Any, times: Any = None, *, order: str | None = None, repeats: bool = False
    ) -> Self:
        """Training rows from all of a log's events. `split` gives test rows after a cut in time."""
        reading = Reading.of(order=order, repeats=repeats, test_share=0)
        if (times is None) == (order is None):
            raise InputError('give times, or order="rows" if the events are in time order, or order="any"')
        users, items = (list(map(label_name, column)) for column in (users, items))
        if not len(users) == len(items) == len(users if times is None else times):
            raise InputError("users, items and times must have the same length")
        return cls.from_part_of(Log.of(users, items, None if order else parse_times(times), order), reading, "all")

    @classmethod
    def from_part_of(cls, log: Log, reading: Reading, part: str) -> Self:
        """The "train" or "test" side of the cut that `reading` asks for, or training rows from "all" events."""
        until = log.last_before(0) if part == "all" else _choose_cut(log, reading, part)
        if part == "test":
            return cls._from_steps(log.test_steps(until, bool(reading.repeats)), reading, "on both sides of the cut")
        earlier = log.until(until)
        if n_later := len(log.times) - len(earlier.times):
            logger.info("Kept the log's last %d events for testing; --test-share 0 trains on them too.", n_later)
        steps = earlier.training_steps(bool(reading.repeats))
        dataset = cls._from_steps(steps, replace(reading, trained_until=until), "at two times before the cut")
        return dataset.replace(log=earlier)

    @classmethod
    def _from_steps(cls, steps: Iterable[Step], reading: Reading, needed: str) -> Self:
        if not (rows := list(steps)):
            raise InputError(f"no user has items {needed}; choose another --cut or --test-share")
        users, earlier, later = zip(*rows, strict=True)
        return cls(earlier, *label_matrix(later)).replace(ids=list(users), reading=reading)

    @property
    def kind(self) -> str:
        """ "texts", "items" or "numeric features"."""
        return kind_of(self.X)

    @property
    def has_texts(self) -> bool:
        return self.kind == "texts"

    @property
    def n_features(self) -> int | None:
        """The width of X; None for texts and items."""
        return None if isinstance(self.X, list) else int(self.X.shape[1])

    def __len__(self) -> int:
        return int(self.Y.shape[0])

    def __repr__(self) -> str:
        rows = self.kind if self.n_features is None else f"{self.n_features:,} features"
        return f"Dataset({len(self):,} rows of {rows}, {len(self.label_names):,} labels)"

    def replace(self, **attributes: Any) -> Self:
        """A copy with these attributes changed. It shares the others."""
        changed = copy.copy(self)
        vars(changed).update(attributes)
        return changed

    def relabelled(self, Y: Any, label_names: Names) -> Self:
        """The same rows with other labels."""
        changed = self.replace(_aligned_with=None, display_names=None)
        changed._set_labels(Y, label_names)
        return changed

    def take(self, rows: ArrayLike | slice) -> Self:
        """The given rows, with the same label ids."""
        chosen = np.arange(len(self))[rows]  # type: ignore[index]

        def pick(values: Any) -> Any:
            return [values[row] for row in chosen.tolist()] if isinstance(values, list) else values[chosen]

        by_row = {
            name: pick(rows) for name in ("X", "Y", "ids", "exclude") if (rows := getattr(self, name)) is not None
        }
        by_row["Y"].label_names = self.label_names
        return self.replace(**by_row, log=None)

    def split(self, share: float = 0.2, seed: int = 0) -> tuple["Dataset", "Dataset"]:
        """Rows to fit, and about `share` to validate on: a log's latest events, else rows with no copy in the rest."""
        if self.log is not None:
            reading = replace(self.reading, cut=None, test_share=share, trained_until=None)
            until = self.log.last_before(share)
            fit = self.from_part_of(self.log.until(until), reading, "all")
            return fit, self.from_part_of(
                self.log, replace(reading, test_share=None, trained_until=until), "test"
            ).aligned(fit)
        X = Vocabulary.fit_encode(self.X)[1] if isinstance(self.X, list) else as_csr(self.X)
        held_out = held_out_rows(X, round(share * len(self)), seed)
        return self.take(~held_out), self.take(held_out)

    def aligned(self, like: Like) -> "Dataset":
        """The same rows with `like`'s feature width and label ids. Labels that it lacks get the ids after its own."""
        known = like.label_names
        # A model and its training rows hold equal names, which after a save are not one object.
        same = (done := self._aligned_with) is not None and len(done) == len(known) and done.starts_with(known)
        if same and self.kind == like.kind and self.n_features == like.n_features:
            return self
        if self.label_names.starts_with(known) or known.starts_with(self.label_names):
            names, ids = max(known, self.label_names, key=len), self.Y.indices
        else:
            used, entries = np.unique(self.Y.indices, return_inverse=True)
            own = self.label_names.take(used.tolist())
            names = known.extended(own)
            ids = names.find(own)[entries]
        X = self.features_like(like)
        if n_unseen := np.count_nonzero(ids >= len(known)):
            logger.warning("%d of %d true labels are unseen in training and count as misses.", n_unseen, len(ids))
        Y = csr_matrix((self.Y.data, ids, self.Y.indptr), shape=(len(self), len(names)))
        return self.relabelled(Y, names).replace(X=X, _aligned_with=known)

    def features_like(self, like: Like) -> Any:
        width = like.n_features
        if self.kind != like.kind and len(self):
            raise InputError(f"these rows are {self.kind}, but the training rows were {like.kind}")
        if width == self.n_features or isinstance(self.X, list):
            return self.X
        X = self.X[:, :width]
        X.resize(len(self), width)
        if X.nnz < self.X.nnz:
            logger.warning("Ignored %d values of features beyond the %d used in training.", self.X.nnz - X.nnz, width)
        return X

    def _set_labels(self, Y: Any, label_names: Sequence[str] | None) -> None:
        self.Y = _as_matrix(Y, "Y")
        if (self.Y.data < 0).any():
            raise InputError("Y has negative entries; give 1 for a row's labels and 0 for the others")
        self.Y.data = np.ones_like(self.Y.data)
        self.label_names = Names(self.Y.shape[1]) if label_names is None else _checked_names(label_names)
        # Lets `metrics.evaluate` notice test labels that were read without `like=`.
        self.Y.label_names = self.label_names
        if len(self.label_names) != self.Y.shape[1]:
            raise InputError(f"Y has {self.Y.shape[1]} columns, but there are {len(self.label_names)} label names")


def label_matrix(label_lists: Sequence[Sequence[str]], numbered: bool = False) -> tuple[Any, Names]:
    """The matrix of each row's labels, and their names in sorted order. If `numbered`, label "7" is column 7."""
    distinct, rows, entries = number_names(label_lists)
    numbers = list(map(as_number, distinct)) if numbered else []
    if bad := [name for name, number in zip(distinct, numbers, strict=False) if not 0 <= number < MAX_COLUMNS]:
        raise InputError(f"the label id {bad[0]!r:.60} is not a whole number from 0 to below {MAX_COLUMNS:,}")
    names = Names(max(numbers, default=-1) + 1) if numbered else Names.of(sorted(distinct))
    ones = np.ones(len(rows), np.float32)
    return csr_matrix((ones, (rows, names.find(distinct)[entries])), shape=(len(label_lists), len(names))), names


def _choose_cut(log: Log, reading: Reading, part: str) -> float:
    """The time of the last event before the cut. Test events never reach back into those that a model has seen."""
    seen = reading.trained_until if part == "test" else None
    if reading.cut is not None:
        until = log.last_before_cut(reading.cut, reading.time_format)
    elif reading.test_share is None and seen is not None and seen >= log.times.min():
        until = seen
    else:
        until = log.last_before(DEFAULT_TEST_SHARE if reading.test_share is None else reading.test_share)
    if seen is not None and (log.times.max() <= seen or ((until < log.times) & (log.times <= seen)).any()):
        raise InputError(
            "the model was trained on these test events; give later ones, or train with a larger --test-share"
        )
    return until


def _checked_names(names: Sequence[str]) -> Names:
    if isinstance(names, Names):
        return names
    cleaned = [label_name(name) for name in names]
    if len(set(cleaned)) < len(cleaned):
        raise InputError("two labels have the same name")
    return Names.of(cleaned)


def _as_matrix(matrix: Any, name: str) -> Any:
    """A checked SciPy matrix that, unlike a Csr, its user may change."""
    rows = as_csr(matrix, name)
    return csr_matrix((rows.data, rows.indices, rows.indptr), shape=(rows.n_rows, rows.n_columns), copy=True)
