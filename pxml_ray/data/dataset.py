"""Rows and their labels."""

import copy
import logging
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, Self, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from ..errors import InputError
from ..runtime.spool import Spool
from ..sparse import as_csr
from .concepts import Concepts
from .holdout import held_out_rows
from .identity import fingerprint, row_hashes
from .inputs import as_inputs, label_name, label_names_of
from .kinds import InputKind, kind_of
from .labels import LabelMatrix, aligned_labels, label_matrix, renumbered, used_labels
from .logs.cuts import Period, Side, side_of, validation_sides
from .logs.log import Column, Log
from .logs.strays import without_strays
from .logs.times import parse_times
from .names import Names
from .near_copies import input_groups
from .options import Reading
from .packed_list import AnyList, LazyList, picked
from .records import training_records
from .stacking import as_scipy

logger = logging.getLogger("pxml_ray")

_DEFAULT_READING = Reading()


class Like(Protocol):
    """What a Dataset can be aligned with: another one, a Model or a fitted estimator."""

    @property
    def label_names(self) -> Names: ...

    @property
    def n_features(self) -> int | None: ...

    @property
    def kind(self) -> InputKind: ...

    @property
    def reading(self) -> Reading: ...


class Changes(TypedDict, total=False):
    """What `Dataset.replace` may change. `relabelled` changes the labels."""

    X: Any
    display_names: Names | None
    concepts: Concepts | None
    ids: Sequence[Any] | None
    exclude: list[list[str]] | None
    reading: Reading
    log: Log | None
    period: Period | None


@dataclass(frozen=True, init=False, eq=False, repr=False)
class Dataset:
    """Rows with their labels. It cannot be changed; its methods return new Datasets that share what they can.

    Args:
        X: A matrix, a data frame, a list of texts, or a list of `{"items": [...]}`. It is kept as a CSR matrix, or as a
            list of texts or item tuples. A matrix is shared, not copied, where its types allow.
        Y: A 0/1 matrix of rows by labels.
        label_names: The name of each of Y's columns; by default its number.
    """

    X: Any
    Y: LabelMatrix
    label_names: Names
    display_names: Names | None = None  # By label; they may repeat.
    concepts: Concepts | None = None  # By label.
    ids: Sequence[Any] | None = None  # By row, as is the next.
    exclude: list[list[str]] | None = None  # Names of labels that are not to be suggested.
    reading: Reading = _DEFAULT_READING
    log: Log | None = None  # The events, if these are a log's training rows.
    period: Period | None = None  # The events around the cut, if these are a log's test rows.
    aligned_with: Names | None = None  # The training labels, with which `label_names` then starts.

    def __init__(self, X: Any, Y: Any, label_names: Sequence[str] | None = None) -> None:
        records = training_records(X, _DEFAULT_READING)
        inputs, reading = records or (X if isinstance(X, LazyList) else as_inputs(X), _DEFAULT_READING)
        X = as_scipy(as_csr(X)) if inputs is None else inputs
        vars(self).update(X=X, reading=reading, **_label_fields(Y, label_names))
        n_rows = self.X.shape[0] if inputs is None else len(inputs)
        if n_rows != len(self):
            raise InputError(f"X has {n_rows} rows and Y has {len(self)}")

    @classmethod
    def from_texts(cls, texts: Any, label_lists: Iterable[Iterable[str | int]], like: Like | None = None) -> Dataset:
        """A Dataset from each row's text (or items, or features) and the names of its labels, aligned with `like`."""
        inputs = None if like is None else like.kind.inputs_of(texts, like.reading)
        dataset = cls(texts if inputs is None else inputs, *label_matrix(map(label_names_of, label_lists)))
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
        log = Log.of(Column.of(users), Column.of(items), None if order else parse_times(times), order)
        return cls.from_side(side_of(without_strays(log), reading, "all"))

    @classmethod
    def from_side(cls, side: Side, spool: Spool | None = None) -> Self:
        """With a `spool`, the events go there, and the inputs and ids are not made into lists."""
        (users, earlier, later), log = side.steps, side.log
        ids: Sequence[str] = side.user_names.subset(users)
        if spool is None:
            earlier, ids = list(earlier), list(ids)
        elif log is not None:
            log = log.moved(spool)
        return cls(earlier, later, side.item_names).replace(ids=ids, reading=side.reading, log=log, period=side.period)

    @property
    def kind(self) -> InputKind:
        """Texts, items or numeric features."""
        return kind_of(self.X)

    @property
    def n_features(self) -> int | None:
        """The width of X; None for texts and items."""
        return None if isinstance(self.X, AnyList) else int(self.X.shape[1])

    def __len__(self) -> int:
        return int(self.Y.shape[0])

    def __repr__(self) -> str:
        rows = self.kind if self.n_features is None else f"{self.n_features:,} features"
        return f"Dataset({len(self):,} rows of {rows}, {len(self.label_names):,} labels)"

    def fingerprint(self) -> str:
        """A digest of the rows with their labels' names, whatever their order and the labels' ids."""
        return fingerprint(row_hashes(self.X), self.Y, self.label_names)

    def replace(self, **changes: Unpack[Changes]) -> Self:
        """A copy with these fields changed. It shares the others."""
        if unknown := changes.keys() - Changes.__optional_keys__:
            raise TypeError(f"replace cannot change {min(unknown)}")
        return self._changed(**changes)

    def relabelled(self, Y: Any, label_names: Names) -> Self:
        """The same rows with other labels, and so with no vocabulary."""
        return self._changed(**_label_fields(Y, label_names), aligned_with=None, display_names=None, concepts=None)

    def take(self, rows: ArrayLike | slice) -> Self:
        """The rows with these numbers, in this slice or under this mask, with the same label ids."""
        chosen = np.arange(len(self))[rows]  # type: ignore[index]

        def pick(values: Any) -> Any:
            return None if values is None else picked(values, chosen)

        X = pick(self.X) if isinstance(self.X, AnyList) else as_scipy(as_csr(self.X).take(chosen))
        labels = _label_fields(as_csr(self.Y).take(chosen), self.label_names)
        return self._changed(X=X, **labels, ids=pick(self.ids), exclude=pick(self.exclude), log=None)

    def split(self, share: float = 0.2, seed: int = 0) -> tuple[Dataset, Dataset]:
        """Rows to fit, and about `share` to validate on: a log's latest events, else rows with no near copy left."""
        if self.log is not None:
            fit, validation = map(self.from_side, validation_sides(self.log, self.reading, share))
            fit = fit.with_vocabulary_of(self)
            return fit, validation.aligned(fit)
        held_out = held_out_rows(input_groups(self.X, as_csr(self.Y)), round(share * len(self)), seed)
        return self.take(~held_out), self.take(held_out)

    def with_vocabulary_of(self, other: Any) -> Self:
        """If `other`, a Dataset or a Model, was read with a vocabulary, these rows with its labels alone."""
        if other.reading.vocab is None and other.display_names is None and other.concepts is None:
            return self
        used, own = used_labels(Y := as_csr(self.Y, "Y"), self.label_names)
        names = other.label_names
        relabelled = self.relabelled(renumbered(Y, used, names.find(own), len(names)), names)
        return relabelled.replace(display_names=other.display_names, concepts=other.concepts)

    def aligned(self, like: Like) -> Dataset:
        """The same rows with `like`'s feature width and label ids. Labels that it lacks get the ids after its own."""
        known = like.label_names
        # A model and its training rows hold equal names, which after a save are not one object.
        same = self.aligned_with is not None and self.aligned_with == known
        if same and self.kind is like.kind and self.n_features == like.n_features:
            return self
        X = self.features_like(like)
        Y, names = aligned_labels(as_csr(self.Y, "Y"), self.label_names, known)
        if n_unseen := np.count_nonzero(Y.indices >= len(known)):
            logger.warning("%d of %d true labels are unseen in training and count as misses.", n_unseen, len(Y.data))
        return self.relabelled(Y, names)._changed(X=X, aligned_with=known)

    def features_like(self, like: Like) -> Any:
        """`X` with the feature width of `like`, which must be of the same kind."""
        width = like.n_features
        if self.kind is not like.kind and len(self):
            raise InputError(f"these rows are {self.kind}, but the training rows were {like.kind}")
        if width is None or width == self.n_features or isinstance(self.X, AnyList):
            return self.X
        X = as_csr(self.X)
        if X.indices.max(initial=0) >= width:
            X = X.where(X.indices < width)
            n_ignored = self.X.nnz - len(X.data)
            logger.warning("Ignored %d values of features beyond the %d used in training.", n_ignored, width)
        return as_scipy(X._replace(n_columns=width))

    def _changed(self, **fields: Any) -> Self:
        """A copy that is not checked again, since that would cost a pass over the rows."""
        changed = copy.copy(self)
        vars(changed).update(fields)
        return changed


def _label_fields(given: Any, label_names: Sequence[str] | None) -> dict[str, Any]:
    Y = as_scipy(as_csr(given, "Y"), LabelMatrix)
    if (least := Y.data.min(initial=1)) < 0:
        raise InputError("Y has negative entries; give 1 for a row's labels and 0 for the others")
    if least != 1 or Y.data.max(initial=1) != 1:
        Y.data = np.ones_like(Y.data)
    Y.label_names = Names(Y.shape[1]) if label_names is None else _checked_names(label_names)
    if len(Y.label_names) != Y.shape[1]:
        raise InputError(f"Y has {Y.shape[1]} columns, but there are {len(Y.label_names)} label names")
    return {"Y": Y, "label_names": Y.label_names}


def _checked_names(names: Sequence[str]) -> Names:
    if isinstance(names, Names):
        return names
    cleaned = [label_name(name) for name in names]
    if len(set(cleaned)) < len(cleaned):
        raise InputError("two labels have the same name")
    return Names.of(cleaned)
