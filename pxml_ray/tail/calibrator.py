"""From a label's signals to its probability: a fixed blend, corrected by a small network fitted on held-out rows.

Weight decay pulls the network to nothing, so with few held-out labels the blend decides alone.
"""

from typing import NamedTuple

import numpy as np

from ..intrinsics import mix, sealed, sigmoid, span
from ..jit import F32, F32Table, entry, frozen, vectorised, inline, loop
from ..sparse import Csr, longest_row
from .evidence import LOG_FREQUENCY, MATCH, N_SIGNALS, SCORE, LabelFacts, gather_signals
from .shortlist import Scratch, Shortlists

# A network is a table with a row for each hidden unit: its weights on the signals, its bias, its output weight.
BIAS, OUTPUT, UNIT_WIDTH = range(N_SIGNALS, N_SIGNALS + 3)
_BATCH = 256
K = dict(units=8, steps=1500, wd=10.0, lr=0.02, neg=4, wp=0.5)


class Examples(NamedTuple):
    signals: F32Table  # standardised, a row for each example
    offsets: F32  # the logit before the network's correction
    truth: F32
    importance: F32


@inline
def blend(score: np.float32, log_frequency: np.float32, match: np.float32) -> np.float32:
    return np.float32(5) * score + np.float32(0.3) * log_frequency + np.float32(2) * match - np.float32(3)


def fit_network(signals: F32Table, truth: F32, weights: F32, seed: int) -> F32Table:
    """A network fitted on all true labels and a sample of the false ones. Rare labels, by `weights`, count more."""
    n_true = int(truth.sum())
    if n_true == 0:
        return np.zeros((0, UNIT_WIDTH), np.float32)
    random = np.random.default_rng(seed)
    rate = min(1.0, max(K["neg"] * n_true, 1000) / max(len(truth) - n_true, 1))
    chosen = np.flatnonzero(truth | (random.random(len(truth), np.float32) < rate))
    signals, importance = signals[chosen], weights[chosen] ** K["wp"]
    mean, spread = signals.mean(axis=0), signals.std(axis=0) + np.float32(0.01)
    offsets = blend.py_func(signals[:, SCORE], signals[:, LOG_FREQUENCY], signals[:, MATCH]) - np.float32(np.log(rate))
    examples = Examples((signals - mean) / spread, offsets, truth[chosen].astype(np.float32), importance / importance.mean())
    start = random.normal(0, 0.2, (K["units"], UNIT_WIDTH)).astype(np.float32)
    start[:, OUTPUT] = 0.2 * (-1) ** np.arange(K["units"])
    network = _train(frozen(examples), start, min(K["steps"], 200 + len(chosen) // 8), K["lr"], K["wd"] / len(chosen), seed)
    network[:, :N_SIGNALS] /= spread
    network[:, BIAS] -= (network[:, :N_SIGNALS] * mean).sum(axis=1)
    return network


def average_networks(networks: list[F32Table]) -> F32Table:
    joined = np.concatenate(networks)
    joined[:, OUTPUT] /= len(networks)
    return frozen(joined)


@entry
def probabilities(X: Csr, shortlists: Shortlists, scores: F32, facts: LabelFacts, network: F32Table, scratch: Scratch) -> F32:
    """The probability of each shortlisted label."""
    out, width = np.empty(len(scores), np.float32), longest_row(shortlists.labels)
    signals, hidden = np.empty((N_SIGNALS, width), np.float32), np.empty((len(network), width), np.float32)
    for row in range(len(X.indptr) - 1):
        gather_signals(X, row, shortlists, scores, facts, scratch, signals)
        logits = out[shortlists.labels.indptr[row] : shortlists.labels.indptr[row + 1]]
        for i in span(0, len(logits)):
            logits[i] = blend(signals[SCORE, i], signals[LOG_FREQUENCY, i], signals[MATCH, i])
        _forward(network, signals, hidden, logits)
        for i in span(0, len(logits)):
            logits[i] = sigmoid(logits[i])
    return sealed(out)  # type: ignore[no-any-return]


@vectorised
def _forward(network: F32Table, signals: F32Table, hidden: F32Table, logits: F32) -> None:
    """Add the network's output for each column of `signals` to `logits`."""
    for unit in range(len(network)):
        for i in span(0, len(logits)):
            total = network[unit, BIAS]
            for signal in range(N_SIGNALS):
                total += network[unit, signal] * signals[signal, i]
            hidden[unit, i] = max(total, np.float32(0))
        for i in span(0, len(logits)):
            logits[i] += network[unit, OUTPUT] * hidden[unit, i]


@entry
def _train(examples: Examples, start: F32Table, steps: int, rate: float, decay: float, seed: int) -> F32Table:
    """Adam on random batches, its step falling to zero."""
    network, gradient = start.copy(), start.copy()
    moments = np.zeros((2, network.size), np.float32)
    signals, hidden = np.empty((N_SIGNALS, _BATCH), np.float32), np.empty((len(network), _BATCH), np.float32)
    errors, batch = np.empty(_BATCH, np.float32), np.empty(_BATCH, np.uint32)
    for step in range(1, steps + 1):
        for i in range(_BATCH):
            batch[i] = example = (mix(seed, step * _BATCH + i) >> np.uint64(32)) * np.uint64(len(examples.truth)) >> np.uint64(32)
            errors[i] = examples.offsets[example]
            for signal in range(N_SIGNALS):
                signals[signal, i] = examples.signals[example, signal]
        _forward(sealed(network), signals, hidden, errors)
        for i in range(_BATCH):
            errors[i] = (sigmoid(errors[i]) - examples.truth[batch[i]]) * examples.importance[batch[i]] / np.float32(_BATCH)
        _backward(network, signals, hidden, errors, gradient)
        size = rate * (1 - step / (steps + 1)) * np.sqrt(1 - 0.99**step) / (1 - 0.9**step)
        _adam_step(network, gradient, moments, np.float32(size), np.float32(decay))
    return network


@vectorised
def _backward(network: F32Table, signals: F32Table, hidden: F32Table, errors: F32, gradient: F32Table) -> None:
    for unit in range(len(network)):
        by_output = by_bias = np.float32(0)
        for i in range(_BATCH):
            by_output += errors[i] * hidden[unit, i]
            hidden[unit, i] = errors[i] * network[unit, OUTPUT] * np.float32(hidden[unit, i] > 0)
            by_bias += hidden[unit, i]
        gradient[unit, OUTPUT], gradient[unit, BIAS] = by_output, by_bias
        for signal in range(N_SIGNALS):
            total = np.float32(0)
            for i in range(_BATCH):
                total += hidden[unit, i] * signals[signal, i]
            gradient[unit, signal] = total


@loop
def _adam_step(network: F32Table, gradient: F32Table, moments: F32Table, size: np.float32, decay: np.float32) -> None:
    for unit in range(len(network)):
        for column in range(UNIT_WIDTH):
            k, slope = unit * UNIT_WIDTH + column, gradient[unit, column] + decay * network[unit, column]
            moments[0, k] += np.float32(0.1) * (slope - moments[0, k])
            moments[1, k] += np.float32(0.01) * (slope * slope - moments[1, k])
            network[unit, column] -= size * moments[0, k] / (np.sqrt(moments[1, k]) + np.float32(1e-6))
