"""A Dataset as a folder of flat arrays, which opens by memory map."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from .. import storage
from ..errors import InputError
from ..sparse import Csr, as_csr, check_csr
from ..storage.formats import Format, matrix_of_version_1, number_of_version_1
from ..storage.schema import Stored
from ..storage.scratch import nearest_existing
from .dataset import Dataset
from .kinds import KINDS, NUMBERS, TEXTS, InputKind
from .labels import no_labels
from .logs.log import Column, Log
from .names import Names
from .options import AFTER_PARSING, Reading
from .packed_list import AnyList, PackedList
from .readers.events import log_datasets
from .readers.headers import column_key
from .readers.request import Request
from .readers.separators import SEPARATORS
from .readers.source import Source
from .stacking import stacked

_BY_ROW = "inputs", "ids", "exclude"  # Each holds a JSON value for each row, or nothing.
_EVENT_OPTIONS = "order", "event_weight", "min_rating"


def _from_version_1(old: Stored) -> Stored:
    fields, arrays = old.settings, old.arrays
    head = Stored.of(parsing=fields["parsing"], inputs=fields["inputs"])
    if fields["inputs"] == "log":
        users, items = (Column.of(list(PackedList.of_text(arrays[f"events.{name}"]))) for name in ("users", "items"))
        items, times = items.sorted(), arrays["events.times"]
        events = users.ids, items.ids, times, np.ones(len(times), np.float32)
        return head | Stored.of(events=Log(users.names, items.names, *events, fields["are_dates"]).stored())
    rows = {name: arrays[f"rows.{name}"] for name in ("label_names", "inputs", "ids", "exclude")}
    matrices = {name: matrix_of_version_1(old, f"rows.{name}") for name in ("X", "Y")}
    return head | Stored.of(rows=Stored.of(**rows, **matrices, n_numbered=number_of_version_1(old, "rows.n_numbered")))


PACKED_FORMAT = Format("packed data set", [_from_version_1])


def pack_blocks(blocks: Iterable[tuple[Any, Any]], folder: str | os.PathLike[str]) -> None:
    """Pack the rows of (X, Y) pairs of matrices, holding one pair in memory at a time. Labels are numbered."""
    X, Y = stacked(map(_checked_block, blocks), 2, spool_for(folder))
    write_packed(Dataset(X, Y), folder)


def spool_for(folder: str | os.PathLike[str]) -> Path:
    """A place on the folder's own disk, if the folder may be written. The temporary folder is often memory."""
    if "://" in os.fspath(folder):
        raise InputError(f"a packed folder is mapped into memory, so it needs a path, not {folder}")
    storage.check_destination(folder, PACKED_FORMAT.kind)
    return nearest_existing(Path(folder))


def write_packed(dataset: Dataset, folder: str | os.PathLike[str]) -> None:
    if (log := dataset.log) is None:
        content = Stored.of(inputs=dataset.kind.name, rows=_saved_rows(dataset))
    else:
        content = Stored.of(inputs="log", events=log.stored())
    PACKED_FORMAT.save(folder, Stored.of(parsing=_parsing_options(dataset)) | content)


def read_packed(source: Source, request: Request) -> Iterator[Dataset]:
    if not (source.path / storage.MANIFEST).exists():
        raise InputError("this is a folder, but not one that `pxml pack` wrote")
    stored = PACKED_FORMAT.load(source.path)
    try:
        reading = _checked_reading(stored.setting("parsing", dict), request.reading)
        if stored.has("events"):
            yield from log_datasets(Log.restore(stored.part("events")), reading, request, source.workers)
        else:
            kind, has_workers = stored.choice("inputs", KINDS), source.workers is not None
            for batch in _loaded_rows(stored.part("rows"), kind, request, has_workers):
                yield batch.replace(reading=reading)
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        raise error if isinstance(error, InputError) else InputError(f"it is malformed ({error!r})") from None


def _checked_block(block: tuple[Any, Any]) -> tuple[Csr, Csr]:
    X, Y = as_csr(block[0]), as_csr(block[1], "Y")
    if X.n_rows != Y.n_rows:
        raise InputError(f"a block's X has {X.n_rows} rows and its Y has {Y.n_rows}")
    for name, matrix in ("X", X), ("Y", Y):
        check_csr(matrix, name, (X.n_rows, matrix.n_columns))
    return X, Y


def _parsing_options(dataset: Dataset) -> dict[str, Any]:
    """Those that shaped the rows, also by their absence."""
    reading = dataset.reading
    absent: dict[str, Any] = {"index_base": 0} if reading.format == "libsvm" else {}
    absent |= dict.fromkeys(_EVENT_OPTIONS if dataset.log else ["label_separator"] if reading.label_column else [])
    return absent | {name: value for name, value in reading.kept().items() if name not in AFTER_PARSING}


def _checked_reading(parsing: dict[str, Any], asked: Reading) -> Reading:
    """Refuse options, the user's or the training file's, under which the file would have been parsed otherwise."""
    for name, used in parsing.items():
        wanted = getattr(asked, name)
        if name == "label_separator" and used is None and wanted in tuple(SEPARATORS):
            continue  # No cell had one of them.
        if wanted is not None and _comparable(name, wanted) != _comparable(name, used):
            option = "--" + name.replace("_", "-")
            how = f"without {option}" if used is None else f"with {option} {used!r}"
            raise InputError(f"it was packed {how}, but is read with {wanted!r}; pack it again, or give the same")
    return replace(asked, **Reading.of(**parsing).kept())


def _comparable(option: str, value: Any) -> Any:
    if not option.endswith("_column"):
        return tuple(value) if isinstance(value, list) else value
    return {column_key(column) for column in ([value] if isinstance(value, str) else value)}


def _saved_rows(dataset: Dataset) -> Stored:
    """Texts and items are kept as they are, in place of X. Their features depend on the model that reads them."""
    is_list, names = isinstance(dataset.X, AnyList), dataset.label_names
    return Stored.of(
        X=no_labels(len(dataset)) if is_list else as_csr(dataset.X),
        Y=as_csr(dataset.Y, "Y"),
        n_numbered=names.n_numbered,
        label_names=names.text,
        inputs=PackedList.of(map(dataset.kind.to_json, dataset.X) if is_list else ()).text,
        ids=PackedList.of(dataset.ids or ()).text,
        exclude=PackedList.of(dataset.exclude or ()).text,
    )


def _loaded_rows(rows: Stored, kind: InputKind, request: Request, has_workers: bool) -> Iterator[Dataset]:
    """For workers to pass over, texts and ids stay in their files."""
    all_labels = rows.matrix("Y")
    features = rows.matrix("X", n_rows := all_labels.n_rows)
    by_row = [PackedList.of_text(rows.array(name, "uint8")) for name in _BY_ROW]
    if any(len(values) not in (0, n_rows) for values in by_row):
        raise InputError("its arrays do not fit each other")
    names = Names.stored("label_names", rows.array("label_names", "uint8"), rows.whole("n_numbered"))
    for start, stop in request.spans(n_rows):
        inputs, ids, exclude = (values[start:stop] for values in by_row)
        if not (has_workers and kind is TEXTS):
            inputs, ids = list(map(kind.from_json, inputs)), list(ids)
        X = features.slice(start, stop) if kind is NUMBERS else inputs
        labels = (all_labels.slice(start, stop), names) if request.labels else (no_labels(stop - start), None)
        yield Dataset(X, *labels).replace(ids=ids or None, exclude=list(exclude) or None)
