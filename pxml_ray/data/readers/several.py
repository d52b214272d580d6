"""Rows from several files as one Dataset, with one row for each record."""

import logging
from collections.abc import Iterator, Sequence
from dataclasses import fields, replace
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError
from ...runtime.spool import IN_MEMORY, Spool
from ...sparse import as_csr
from ...workers import Workers
from ..dataset import Dataset
from ..labels import renumbered, used_labels
from ..names import Names
from ..options import Reading
from ..packed_list import AnyList, concatenated
from ..stacking import stacked
from .long_format import joined_records, record_ids, repeated_ids
from .request import Request

logger = logging.getLogger("pxml_ray")

_STRAY_SHARE = 0.02


def one_dataset(parts: Sequence[Dataset], request: Request, may_replace: bool, workers: Workers | None) -> Dataset:
    """Rows with one id and one input are one record. If `may_replace`, a later file's takes an earlier one's place."""
    whole = parts[0] if len(parts) == 1 else _stacked(parts, request, workers.spool if workers else IN_MEMORY)
    if whole.reading.item_column or (ids := repeated_ids(whole, workers)) is None:
        return whole
    if len(parts) > 1 and may_replace:
        rows = _latest(ids, np.concatenate(list(_versions(parts))).tolist())
        if len(rows) < len(whole):
            logger.warning("%d rows were replaced by later ones with the same id.", len(whole) - len(rows))
            whole, ids = _with_used_labels(whole.take(rows)), [ids[row] for row in rows]
    return joined_records(whole, ids)


def _stacked(parts: Sequence[Dataset], request: Request, spool: Spool) -> Dataset:
    filled = [part for part in parts if len(part)] or parts
    if len(kinds := {str(part.kind) for part in filled}) > 1:
        raise InputError(f"some of the files hold {' and others '.join(sorted(kinds))}")
    if isinstance(filled[0].X, AnyList):
        X = concatenated([part.X for part in filled], spool)
    else:
        (X,) = stacked(((as_csr(part.X),) for part in filled), 1, request.spool)
    names = _all_names([part.label_names for part in filled])
    (Y,) = stacked(((_with_ids(part, names),) for part in filled), 1, request.spool)
    return Dataset(X, Y, names).replace(
        ids=_by_row(filled, "ids", None, spool), exclude=_by_row(filled, "exclude", [], spool), reading=_fullest(filled)
    )


def _all_names(lists: list[Names]) -> Names:
    """In the order that they would have in one file."""
    longest = max(lists, key=len)
    if all(map(longest.starts_with, lists)):
        return Names(longest.n_numbered, longest.text.copy())  # A job's result may not outlast the workers.
    return Names.of(sorted(set(chain(*lists))))


def _with_ids(part: Dataset, names: Names) -> Any:
    Y = as_csr(part.Y, "Y")
    used, own = used_labels(Y, part.label_names)
    return renumbered(Y, used, names.find(own), len(names))


def _with_used_labels(dataset: Dataset) -> Dataset:
    """Without the labels that only replaced rows had, unless labels are numbered."""
    if dataset.label_names.n_numbered:
        return dataset
    names = used_labels(as_csr(dataset.Y, "Y"), dataset.label_names)[1]
    return dataset.relabelled(_with_ids(dataset, names), names)


def _by_row(parts: Sequence[Dataset], name: str, blank: Any, spool: Spool) -> Any:
    if all(getattr(part, name) is None for part in parts):
        return None
    return concatenated([getattr(part, name) or [blank] * len(part) for part in parts], spool)


def _fullest(parts: Sequence[Dataset]) -> Reading:
    """Each option as the first file that has it says, and each list of columns at its longest."""

    def chosen(name: str) -> Any:
        values = [value for part in parts if (value := getattr(part.reading, name)) is not None]
        return max(values, key=lambda value: len(value) if isinstance(value, tuple) else 0, default=None)

    return replace(parts[0].reading, **{option.name: chosen(option.name) for option in fields(Reading)})


def _versions(parts: Sequence[Dataset]) -> Iterator[NDArray[np.int64]]:
    """By file, a number for each row. Among rows with one id, those with the highest are kept."""
    # A table with a row for each label may have been cut into parts in the middle of a record.
    could_be_long = [_has_one_label_a_row(part) and part.reading.format == parts[0].reading.format for part in parts]
    is_long = could_be_long[0] and _repeats_ids(parts[0])
    start = 0
    for part, could_be in zip(parts, could_be_long, strict=True):
        if is_long and could_be:
            yield np.zeros(len(part), np.int64)
        elif start and part.reading.format == "jsonl":  # Corrections, which are appended as they come.
            yield start + np.arange(len(part))
        else:
            yield np.full(len(part), start)
        start += len(part)


def _has_one_label_a_row(part: Dataset) -> bool:
    return bool(np.diff(part.Y.indptr).max(initial=0) <= 1)


def _repeats_ids(part: Dataset) -> bool:
    """More often than a stray copy of a row would explain."""
    ids = list(filter(None, record_ids(part)))
    return len(ids) - len(set(ids)) > _STRAY_SHARE * len(ids)


def _latest(ids: list[str | None], versions: list[int]) -> list[int]:
    highest: dict[str | None, int] = {}
    for each, version in zip(ids, versions, strict=True):
        highest[each] = max(version, highest.get(each, 0))
    return [row for row, each in enumerate(ids) if each is None or versions[row] == highest[each]]
