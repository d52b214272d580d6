"""From a label's signals to its probability: a fixed blend, corrected by a small network fitted on held-out rows.

The network's penalty pulls it to nothing, so with few held-out labels the blend decides alone.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..intrinsics import sealed, sigmoid, span
from ..jit import F32, F32Table, hot_entry, inline
from ..sparse import Csr, longest_row
from .evidence import FOREST_LOGIT, MATCH, N_SIGNALS, SCORE, LabelFacts, gather_signals
from .network import UNIT_WIDTH, Examples, add_correction, train_network
from .shortlist import Scratch, Shortlists


def blend(score: Any, forest_logit: Any, match: Any) -> Any:
    return np.float32(7) * score + np.float32(0.35) * forest_logit + np.float32(1.5) * match - np.float32(4.3)


_blend = inline(blend)


def fit_network(signals: F32Table, truth: NDArray[np.bool_], weights: F32, seed: int) -> F32Table:
    """A network fitted on the true labels, the likely false ones and a sample of the rest. Rare labels count more."""
    if not truth.any():
        return np.zeros((0, UNIT_WIDTH), np.float32)
    logits = blend(signals[:, SCORE], signals[:, FOREST_LOGIT], signals[:, MATCH])
    rates = np.minimum(np.float32(truth.mean()) + 8 * np.exp(np.minimum(logits, 0)), 1)
    chosen = np.flatnonzero(truth | (np.random.default_rng(seed).random(len(truth), np.float32) < rates))
    # Keeping false labels at some rate divides the odds by it; the offset leaves the network nothing to make up for.
    logits = logits[chosen] - np.log(rates[chosen])
    importance = weights[chosen] ** np.float32(0.75)
    examples = Examples(signals[chosen], logits, truth[chosen].astype(np.float32), importance / importance.mean())
    return train_network(examples, seed)


@hot_entry
def probabilities(
    X: Csr, shortlists: Shortlists, scores: F32, facts: LabelFacts, network: F32Table, scratch: Scratch
) -> F32:
    """The probability of each shortlisted label."""
    out, width = np.empty(len(scores), np.float32), longest_row(shortlists.labels)
    signals, hidden = np.empty((N_SIGNALS, width), np.float32), np.empty((len(network), width), np.float32)
    for row in range(len(X.indptr) - 1):
        gather_signals(X, row, shortlists, scores, facts, scratch, signals)
        logits = out[shortlists.labels.indptr[row] : shortlists.labels.indptr[row + 1]]
        for i in span(0, len(logits)):
            logits[i] = _blend(signals[SCORE, i], signals[FOREST_LOGIT, i], signals[MATCH, i])
        add_correction(network, signals, hidden, logits)
        for i in span(0, len(logits)):
            logits[i] = sigmoid(logits[i])
    return sealed(out)
