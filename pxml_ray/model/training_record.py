"""A model's record of its training rows, by which evaluation and the gate know a row to be one of them."""

from functools import partial
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..data import Dataset
from ..data.identity import Hashes, are_among, hash_matrix_rows, row_hashes
from ..data.kinds import TEXTS
from ..data.options import Reading
from ..data.packed_list import AnyList, by_block
from ..data.records import telling_fields, with_fields_of, with_roles_of
from ..features.term_views import TermView
from ..features.views import Views
from ..storage.schema import Stored
from ..workers import Workers


class TrainingRecord(NamedTuple):
    hashes: Hashes  # Sorted.
    of_columns: bool = False  # Format 1 hashed the columns of a row's terms, and the rows are gone.

    @classmethod
    def of(cls, training: Dataset, hashes: Hashes, examples: list[Dataset], workers: Workers) -> Self:
        """`hashes` are of the `training` rows. Records are also kept by their text, for rows that lack their fields."""
        parts = [hashes, *(row_hashes(each.X) for each in examples)]
        if training.kind is TEXTS:
            for each in training, *examples:
                parts += by_block("Hashing records", partial(_other_hashes, training.reading), each.X, workers)
        return cls(np.sort(np.concatenate(parts)))

    def holds(self, inputs: Any, views: Views, reading: Reading) -> NDArray[np.bool_]:
        """Whether each of the inputs was a training row, going by the fields that were read under `reading`."""
        view = next(iter(views.values()))
        if self.of_columns and isinstance(view, TermView):
            return self._holds_columns(inputs, view)
        if isinstance(inputs, AnyList):
            inputs = [with_fields_of(reading, row) for row in with_roles_of(reading, inputs)]
        return are_among(row_hashes(inputs), self.hashes)

    def _holds_columns(self, inputs: Any, view: TermView) -> NDArray[np.bool_]:
        X, vocabulary = view.encode(inputs), view.vocabulary
        found = are_among(hash_matrix_rows(X.with_data(np.ones(len(X.indices)))), self.hashes)
        for row in np.flatnonzero(found).tolist():
            # A new word leaves no trace in the columns. Rare phrases are unknown even in a training row.
            terms, _ = vocabulary.analyzer.terms_of(vocabulary.analyzer.word_lists([inputs[row]]).names)
            words = [term for term in terms if " " not in term]
            found[row] = (vocabulary.terms.find(words) >= 0).all()
        return found

    def stored(self) -> Stored:
        return Stored.of(hashes=self.hashes, of_columns=self.of_columns)

    @classmethod
    def restore(cls, stored: Stored) -> Self:
        return cls(stored.array("hashes", "int64"), stored.setting("of_columns", bool))


def _other_hashes(reading: Reading, inputs: list[str]) -> Hashes:
    told = list(filter(telling_fields, inputs))
    return row_hashes([*map(str, told), *(with_fields_of(reading, row) for row in told)])
