"""A record of a model's training rows, by which a test row is known to be one of them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .data.encoding import Encoded
from .data.text import Vocabulary
from .holdout import hash_rows
from .sparse import Csr


def record_of(rows: Encoded) -> NDArray[np.int64]:
    """A hash of each row's features. Two users with the same items are not one row, so a log has no record."""
    is_log = rows.vocabulary is not None and rows.vocabulary.analyzer.items
    return hash_rows(rows.X.slice(0, 0 if is_log else rows.n_rows), 0)


def were_seen(
    record: NDArray[np.int64], inputs: Any, features: Csr, vocabulary: Vocabulary | None
) -> NDArray[np.bool_]:
    """Whether each of the inputs, whose `features` these are, is in the record."""
    seen = np.isin(hash_rows(features, 0), record) & (np.diff(features.indptr) > 0)
    if vocabulary is not None:
        for row in np.flatnonzero(seen).tolist():
            # A new word leaves no trace in the features. Rare phrases are unknown even in a training row.
            words = [term for term in vocabulary.analyzer.terms(inputs[row]) if " " not in term]
            seen[row] = (vocabulary.terms.find(words) >= 0).all()
    return seen
