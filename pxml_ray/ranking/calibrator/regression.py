"""Fitting the blend's weights by logistic regression, held to their starting values as far as the examples are few."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ...kernels.intrinsics import dense_dot, sigmoid
from ...kernels.jit import F32, F64, F32Table, entry, frozen
from .network import Examples

_PENALTY = 5.0  # On the squared change of each standardised weight, against the loss summed over the examples.
_MOST_EXAMPLES = 20_000
_MOST_STEPS = 30
_SHORTEST_STEP, _LONGEST_STEP = 0.02, 2.0  # In logits.


def weight_changes(examples: Examples, scales: F32 | None = None) -> F32:
    """What to add to each signal's weight, and to the bias, so that the examples' logits fit their truth best.

    The penalty is on each change times its signal's scale, which by default is the signal's spread.
    """
    step = len(examples.truth) // _MOST_EXAMPLES + 1
    signals, logits, truth, importance = (np.ascontiguousarray(part[::step]) for part in examples)
    mean = signals.mean(axis=0)
    spread = _spreads(signals - mean, truth) if scales is None else scales
    columns = np.vstack([((signals - mean) / spread).T, np.ones(len(truth), np.float32)]).copy()
    changes = _minimise(partial(_derivatives, columns, logits, truth, importance), len(columns), _PENALTY / step)
    weights = changes[:-1] / spread
    return frozen(np.append(weights, changes[-1] - (weights * mean).sum()).astype(np.float32))


def _spreads(centred: F32Table, truth: F32) -> F32:
    """Many signals are near 0 for most false labels. The true ones then show the range over which a weight acts."""
    of_true = (centred[truth > 0] ** 2).sum(axis=0) / np.maximum(truth.sum(), 1)
    return np.asarray(np.sqrt(np.maximum((centred**2).mean(axis=0), of_true)) + 0.03, np.float32)


def _minimise(derivatives: Callable[[F64], tuple[float, F64, F64]], size: int, penalty: float) -> F64:
    """Newton's method from 0. A step that raises the penalised loss is halved."""
    best: F64 = np.zeros(size)
    step: F64 = np.zeros(size)
    least_loss = np.inf
    for _ in range(_MOST_STEPS):
        loss, gradient, hessian = derivatives(tried := best - step)
        if (loss := loss + penalty * float(tried @ tried) / 2) > least_loss:
            step /= 2
        else:
            best, least_loss = tried, loss
            step[:] = np.linalg.solve(hessian + penalty * np.eye(size), gradient + penalty * best)
            step /= max(np.abs(step).max() / _LONGEST_STEP, 1)
        if np.abs(step).max() < _SHORTEST_STEP:
            break
    return best


@entry
def _derivatives(columns: F32Table, logits: F32, truth: F32, importance: F32, changes: F64) -> tuple[float, F64, F64]:
    """The log-loss, its gradient and its Hessian. A matrix product's rounding would depend on its threads."""
    errors, curvatures, weighted = logits.copy(), logits.copy(), logits.copy()
    for signal in range(len(columns)):
        for i in range(len(errors)):
            errors[i] += np.float32(changes[signal]) * columns[signal, i]
    loss = 0.0
    for i in range(len(errors)):
        logit = errors[i]
        loss += importance[i] * (max(logit, 0) - truth[i] * logit + np.log1p(np.exp(-abs(logit))))
        chance = sigmoid(logit)
        errors[i], curvatures[i] = importance[i] * (chance - truth[i]), importance[i] * chance * (1 - chance)
    gradient, hessian = np.empty(len(columns)), np.empty((len(columns), len(columns)))
    for signal in range(len(columns)):
        gradient[signal] = dense_dot(errors, columns[signal])
        for i in range(len(errors)):
            weighted[i] = curvatures[i] * columns[signal, i]
        for other in range(signal + 1):
            hessian[signal, other] = hessian[other, signal] = dense_dot(weighted, columns[other])
    return loss, gradient, hessian
