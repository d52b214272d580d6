"""What training rows say of each label's names: how often they are mentioned, and how often that means the label."""

from collections.abc import Iterable, Iterator

import numpy as np

from ....data.packed_list import picked
from ....kernels.jit import F32Table, frozen
from ....sparse import Csr, stack_rows
from ....sparse.tally import new_tally
from ....workers.blocks import even_blocks
from ...training_rows import Training
from .index import NameIndex
from .signals import LOG_COMMONNESS, LOG_PRECISION, RECALL, mentioned_labels

_SAMPLE_CHARACTERS = 8_000_000
_COMMONNESS_CHARACTERS = 2_500_000  # Commonness is the mentions in so much text.
_LEAST_JOB_CHARACTERS = 2_000_000  # Each job compares all its distinct words with the names' words.
_MOST_LABELS_A_ROW = 4096


def learn_usage(index: NameIndex, training: Training) -> F32Table:
    """A row for each label, from a random sample of the rows that are not themselves names."""
    texts, n_labels = training.data.rows.texts, index.n_labels
    rows = np.random.default_rng(training.params.random_state).permutation(np.flatnonzero(~training.data.is_name))
    sample = list(_first_texts(picked(texts, rows)))
    rows, ends = rows[: len(sample)], np.cumsum([0, *map(len, sample)])
    blocks = even_blocks(ends, least_work=_LEAST_JOB_CHARACTERS)
    samples = [sample[slice(*block)] for block in blocks]
    found = stack_rows(
        training.workers.map("Matching names", _mentions, (index,), samples, 100 * _LEAST_JOB_CHARACTERS)
    )
    truth, amounts = training.Y.take(rows), np.minimum(found.data, 1)
    mentioned = np.bincount(found.indices, amounts, n_labels)
    confirmed = np.bincount(found.indices, amounts * truth.contains(found), n_labels)
    usage = np.empty((n_labels, 3), np.float32)
    # Each label starts with one mention of average precision.
    usage[:, LOG_PRECISION] = np.log((confirmed + (confirmed.sum() + 0.2) / (mentioned.sum() + 1)) / (mentioned + 1))
    usage[:, LOG_COMMONNESS] = np.log1p(mentioned * _COMMONNESS_CHARACTERS / max(ends[-1], _COMMONNESS_CHARACTERS))
    usage[:, RECALL] = (confirmed + 0.5) / (truth.column_counts() + 1)
    return frozen(usage)


def _first_texts(texts: Iterable[str]) -> Iterator[str]:
    n_characters = 0
    for text in texts:
        yield str(text)
        if (n_characters := n_characters + len(text)) >= _SAMPLE_CHARACTERS:
            return


def _mentions(index: NameIndex, texts: list[str]) -> Csr:
    worth, tally = frozen(np.ones(index.n_labels, np.float32)), new_tally(index.n_labels)
    return mentioned_labels(index.hits(texts), index.tables, worth, _MOST_LABELS_A_ROW, tally)
