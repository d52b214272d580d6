"""Accuracy and calibration of a system's answers, by one yardstick for all."""

from typing import Any

import numpy as np
import numpy.typing as npt

from pxml_ray.metrics import evaluate, inverse_propensity

from .storage import Arrays, Matrix
from .systems import TOP

POWERS = (0, 0.25, 0.5, 1, 1.5, 2, 3, 4, 6)
RARE_ROWS = 5
CALIBRATION_BINS = 10


def score(answers: Arrays, Y_train: Matrix, Y_test: Matrix) -> dict[str, float]:
    """A peer gets its best re-weighting by a power of 1/p, chosen on the test rows. We get our defaults."""
    weights = inverse_propensity(Y_train, a=0.55, b=1.5)
    if "plain_labels" in answers:
        figures = {
            "psndcg": evaluate(Y_test, answers["labels"], weights)["PSnDCG@5"],
            "precision": evaluate(Y_test, answers["plain_labels"], weights)["P@5"],
        }
        return figures | (calibration(answers, Y_train, Y_test) if "probabilities" in answers else {})
    by_power = {power: evaluate(Y_test, reranked(answers, weights**power), weights) for power in POWERS}
    best = max(POWERS, key=lambda power: by_power[power]["PSnDCG@5"])
    return {"psndcg": by_power[best]["PSnDCG@5"], "precision": by_power[0]["P@5"], "power": best}


def reranked(answers: Arrays, factors: npt.NDArray[Any]) -> npt.NDArray[Any]:
    labels = answers["labels"]
    keys = np.where(labels >= 0, -answers["scores"] * factors[labels], np.inf)
    return np.take_along_axis(labels, np.argsort(keys, axis=1, kind="stable")[:, :TOP], axis=1)


def calibration(answers: Arrays, Y_train: Matrix, Y_test: Matrix) -> dict[str, float]:
    """Expected calibration error of all answers, and of those whose label is rare, if there are any."""
    given = answers["labels"] >= 0
    labels, probabilities = answers["labels"][given], answers["probabilities"][given]
    correct = np.asarray(Y_test[np.nonzero(given)[0], labels]).ravel() > 0
    rare = Y_train.getnnz(axis=0)[labels] <= RARE_ROWS
    figures = {"ece": calibration_error(probabilities, correct), "rare_answers": int(rare.sum())}
    return figures | ({"rare_ece": calibration_error(probabilities[rare], correct[rare])} if rare.any() else {})


def calibration_error(probabilities: npt.NDArray[Any], correct: npt.NDArray[Any]) -> float:
    """The gap between mean probability and share correct in bins of equal width, averaged over answers."""
    bins = np.minimum(probabilities * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, probabilities - correct)).sum() / len(probabilities))
