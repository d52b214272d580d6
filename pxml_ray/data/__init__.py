"""Files, texts and logs -> Dataset."""

from .companions import read_inverse_propensities, read_vocab
from .dataset import Dataset
from .files import pack_dataset, read_batches, read_beside, read_dataset, read_labels, read_train_and_test
from .matrices import read_matrix
from .names import Names
from .packed import pack_blocks

__all__ = [
    "Dataset",
    "Names",
    "pack_blocks",
    "pack_dataset",
    "read_batches",
    "read_beside",
    "read_dataset",
    "read_inverse_propensities",
    "read_labels",
    "read_matrix",
    "read_train_and_test",
    "read_vocab",
]
