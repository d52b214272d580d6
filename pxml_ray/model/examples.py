"""The rows of `--calibrate-on`: labelled examples of what a model will be asked about."""

import logging

import numpy as np

from .. import data
from ..data import Dataset
from ..data.holdout import first_copies
from ..data.identity import are_among, row_hashes
from ..errors import InputError
from ..workers import Workers

_LEAST_ROWS = 20

_log = logging.getLogger("pxml_ray")


def read_examples(path: str, training: Dataset, workers: Workers) -> Dataset:
    """Each row once, and none that is also a training row: the model would look surer of those than it is."""
    rows = data.read_beside(path, training, encoding=training.reading.encoding)
    hashes = row_hashes(rows.X)
    is_new = ~are_among(hashes, np.sort(row_hashes(training.X, workers)))
    if not is_new.all():
        _log.warning(f"Left out {(~is_new).sum():,} rows of {path}, which are also training rows.")
    kept = is_new & first_copies(hashes) & (rows.Y[:, : len(training.label_names)].getnnz(axis=1) > 0)
    if kept.sum() < _LEAST_ROWS:
        raise InputError(
            f"--calibrate-on needs at least {_LEAST_ROWS} distinct rows that have known labels and are not training "
            f"rows; {path} has {kept.sum()}"
        )
    return rows.take(kept)
