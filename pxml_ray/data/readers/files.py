"""Reading data files, whatever their format and however many."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ...errors import InputError
from ...sparse import as_csr
from ...workers import Workers
from ..concepts import Concept
from ..dataset import Dataset, Like
from ..label_check import check_labels
from ..options import AFTER_PARSING, Reading
from ..packed import spool_for, write_packed
from ..stacking import folder_of
from .companions import filtered
from .file_sets import Files, opened_files
from .limits import MAX_UNUSED_FEATURES, MAX_UNUSED_IDS, check_ids
from .matrices import read_matrix
from .opening import without_collections
from .paths import Paths
from .request import Request
from .several import one_dataset
from .vocab import by_names, read_concepts, with_vocab


def read_dataset(
    path: Paths, like: Like | None = None, *, part: str | None = None, workers: Workers | None = None, **options: Any
) -> Dataset:
    """Read labelled rows.

    Args:
        path: A file, a folder or a pattern, as a path or an fsspec URL; or a list of them. A later file's record
            replaces an earlier one with its id.
        like: A Dataset, a Model or a fitted estimator. The files are read as that one's were, and the result has its
            feature width and label ids.
        part: "train", "test" or "all" of a log, or of a file with split files; by default "test" with `like` and
            "train" without.
        workers: Where files, and the chunks of large ones, are parsed as jobs. The rows are the same without, but texts
            and ids may then be read-only sequences in place of lists.
        options: The fields of `Reading`; docs/reference/data.md has them.

    Returns:
        The rows of all the files.
    """
    request = _request(options, like, labels=True, part=part or ("train" if like is None else "test"))
    return _read_like(path, like, request, workers)


def pack_dataset(path: Paths, folder: str | os.PathLike[str], *, part: str = "train", **options: Any) -> Dataset:
    """Parse files into a folder that `read_dataset` opens by memory map, and return their rows.

    `part` chooses among rows that have split files. A log is packed whole, and cut when it is read.
    """
    if later := [name for name in AFTER_PARSING if options.get(name) is not None]:
        raise InputError(f"{later[0]} is not packed; give it when the folder is read")
    request = _request(options | {"test_share": 0}, None, labels=True, part=part)
    dataset = _read_like(path, None, replace(request, spool=spool_for(folder)))
    write_packed(dataset, folder)
    return dataset


def read_train_and_test(train: Paths, test: Paths | None = None, **options: Any) -> tuple[Dataset, Dataset | None]:
    """Two files under one set of options. With no `test`, the test rows are those after a log's cut, if any."""
    rows = read_dataset(train, **options | {"filter_file": None})
    if test is None and rows.log is not None and (rows.reading.cut or rows.reading.test_share != 0):
        test = train
    return rows, read_beside(test, rows, **options) if test else None


def read_beside(path: Paths, train: Dataset, **options: Any) -> Dataset:
    """Another file under those of `train`'s options that apply to it, less the two that describe one file alone."""
    request = _request(options | {"label_file": None, "split_file": None}, train, labels=True, part="test")
    return _read_like(path, train, replace(request, has_own_options=False))


def read_inheriting(path: Paths, workers: Workers | None = None, **options: Any) -> Dataset:
    """Training rows under those of an earlier model's options that apply to these files."""
    request = replace(_request(options, None, labels=True, part="train"), has_own_options=False)
    return _read_like(path, None, request, workers)


def read_labels(path: str, like: Like | None = None, filter_file: str | None = None) -> Dataset:
    """A matrix of labels, as rows with no features."""
    Y = read_matrix(path)
    try:
        (dataset,) = filtered([Dataset(Y[:, :0], Y)], filter_file)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    return dataset if like is None else dataset.aligned(like)


def read_batches(path: Paths, like: Like | None = None, **options: Any) -> Iterator[Dataset]:
    """The rows of files of any length, a few thousand at a time, without labels. A log gives a row for each user."""
    request = _request(options, like, labels=False, part="all")
    with opened_files(path, request) as files:
        ready = None  # One batch behind, so that a short file is refused before any of it is answered.
        for batch in filter(len, files.batches()):
            if ready is not None:
                yield ready
            with files.blamed():
                ready = batch if like is None else batch.replace(X=batch.features_like(like))
        if ready is not None:
            yield ready


def _request(options: dict[str, Any], like: Like | None, labels: bool, part: str) -> Request:
    if part not in ("train", "test", "all"):
        raise InputError(f'part must be "train", "test" or "all", not {part!r}')
    return Request(Reading.of(**options), Reading() if like is None else like.reading, labels, part)


@without_collections()
def _read_like(path: Paths, like: Like | None, request: Request, workers: Workers | None = None) -> Dataset:
    given, request = request.given, replace(request, spool=folder_of(workers.spool)) if workers else request
    with opened_files(path, request, workers) as files:
        parts = list(files.batches())
        with files.blamed():
            dataset = one_dataset(parts, request, files.have_record_ids, workers)
            del parts
            _check(dataset, like, files)
            if like is not None:
                return (by_names(dataset, _concepts_of(like)) if files.documents else dataset).aligned(like)
    if not given.vocab:
        return dataset
    concepts = read_concepts(given.vocab, given.encoding, dataset.label_names, given.language)
    return with_vocab(by_names(dataset, concepts) if files.documents else dataset, concepts)


def _concepts_of(like: Like) -> dict[str, Concept]:
    concepts = getattr(getattr(like, "model_", like), "concepts", None)
    return dict(zip(like.label_names, concepts or (), strict=False))


def _check(dataset: Dataset, like: Like | None, files: Files) -> None:
    Y, known = as_csr(dataset.Y, "Y"), None if like is None else like.label_names
    check_ids(Y.n_columns - len(known or ()), len(Y.indices), "label", MAX_UNUSED_IDS)
    if like is None and dataset.n_features:
        check_ids(dataset.n_features, dataset.X.nnz, "feature", MAX_UNUSED_FEATURES)
    if files.have_label_cells and not files.request.given.label_separator:
        check_labels(Y, dataset.label_names, _advice, known)


def _advice(mark: str | None) -> str:
    if mark is None:
        return (
            "name each column of yes or no with --label-column, or give --label-separator '|' if these are the labels"
        )
    other = ";" if mark == "|" else "|"
    return f"give --label-separator {mark!r} to split them, or --label-separator '{other}' to keep them whole"
