"""Tables with a row for each label: rows with one id and one input are one record."""

import logging
from collections.abc import Hashable, Iterable, Iterator
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from ...sparse import as_csr
from ...workers import Workers
from ..dataset import Dataset
from ..inputs import Record
from ..kinds import TEXTS
from ..labels import ones_at
from ..packed_list import mapped
from .source import Source
from .values import MISSING

logger = logging.getLogger("pxml_ray")

Above = tuple[str, Any]  # A row's input and id.


def record_ids(dataset: Dataset) -> list[str | None]:
    """By row, its id as a text, or None for a blank or a word such as NA."""
    return list(map(_id_text, dataset.ids or ()))


def repeated_ids(dataset: Dataset, workers: Workers | None) -> list[str | None] | None:
    """`record_ids`, with None for each id that is on one row only. None if all are."""
    hashes = mapped("Comparing ids", _id_hash, np.uint64, dataset.ids or [], workers)
    ordered = np.sort(hashes[hashes != 0])
    if not len(repeated := ordered[1:][ordered[1:] == ordered[:-1]]):
        return None
    pairs = zip(dataset.ids or (), np.isin(hashes, repeated), strict=True)
    return [_id_text(each) if is_repeated else None for each, is_repeated in pairs]


def _id_text(row_id: Any) -> str | None:
    text = str(row_id).removesuffix(".0")
    return None if text.casefold() in MISSING else text


def _id_hash(row_id: Any) -> int:
    return 0 if (text := _id_text(row_id)) is None else xxh3_64_intdigest(text.encode(errors="surrogatepass"))


def continued_records(source: Source, X: Any, ids: Any, above: Above | None) -> tuple[Any, Any]:
    """In a spreadsheet, a row with no input and no id of its own takes those above it. Lists are changed in place."""
    is_blank = mapped("Finding blank rows", lambda text: not text and not _fields(text), bool, X, source.workers)
    for row in [row for row in np.flatnonzero(is_blank).tolist() if row or above]:
        row_id = above[1] if above and not row else ids and ids[row - 1]
        if ids and row_id and ids[row] in (None, "", row_id):
            X, ids = (X, ids) if isinstance(X, list) else (list(X), list(ids))
            X[row], ids[row] = above[0] if above and not row else X[row - 1], row_id
        elif not ids or not ids[row]:
            source.notice("some rows have no text; if they continue the record above, add a column of record ids.")
    return X, ids


def joined_records(dataset: Dataset, ids: list[str | None]) -> Dataset:
    """A row for each record, in the place of its first. `ids` are the rows' `repeated_ids`."""
    if (joined := _joined(dataset, _keys(dataset, ids))) is not dataset:
        _report(len(dataset), len(joined))
    return joined


def joined_batches(batches: Iterable[Dataset]) -> Iterator[Dataset]:
    """The same records for rows that come in batches. Only a hash of each is kept."""
    seen: set[int] = set()
    n_rows = n_records = 0
    for batch in batches:
        n_rows += len(batch)
        if keys := _keys(batch, record_ids(batch)):
            is_new = np.array([key is None or hash(key) not in seen for key in keys])
            seen.update(map(hash, filter(None, keys)))
            batch = _joined(batch.take(is_new), [key for key, new in zip(keys, is_new, strict=True) if new])
        n_records += len(batch)
        yield batch
    if n_records < n_rows:
        _report(n_rows, n_records)


def _keys(dataset: Dataset, ids: list[str | None]) -> list[Hashable]:
    """By row, what the rows of its record share; None if it has no id. Only texts and records have keys."""
    if not ids or dataset.kind is not TEXTS:
        return []
    return [each and (each, text, _fields(text)) for each, text in zip(ids, dataset.X, strict=True)]


def _fields(row: str) -> tuple[Hashable, ...]:
    """A record's filled fields, less its texts, which are all that it compares by as a string."""
    fields = row.fields.items() if isinstance(row, Record) else ()
    values = ((name, value.tobytes() if isinstance(value, np.ndarray) else value) for name, value in fields)
    return tuple((name, repr(value)) for name, value in values if not isinstance(value, str | None) and value != [])


def _joined(dataset: Dataset, keys: list[Hashable]) -> Dataset:
    first_rows: dict[Hashable, int] = {}
    places = [first_rows.setdefault(key or row, row) for row, key in enumerate(keys)]
    if len(first_rows) == len(keys):
        return dataset
    firsts, records = np.unique(places, return_inverse=True)
    Y = as_csr(dataset.Y, "Y")
    Y = ones_at(records[Y.row_of_each_entry()], Y.indices.astype(np.int64), len(firsts), Y.n_columns)
    exclude: list[list[str]] = [[] for _ in firsts]
    for record, names in zip(records.tolist(), dataset.exclude or (), strict=False):
        exclude[record] += names
    return dataset.take(firsts).relabelled(Y, dataset.label_names).replace(exclude=dataset.exclude and exclude)


def _report(n_rows: int, n_records: int) -> None:
    logger.info("Joined %d rows into %d records, by their ids and inputs.", n_rows, n_records)
