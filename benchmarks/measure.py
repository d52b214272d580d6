"""Measure one system on one prepared set. `compare` starts this, pinned, in the system's own environment."""

import json
import shutil
import statistics
import sys
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .machine import best_of, peak_memory_mb, seconds
from .storage import Matrix, load_matrix
from .systems import TOP, System, create

TRAINING_BUDGET_S = 5.0
PREDICTION_BUDGET_S = 1.5
SINGLE_ROWS = 300


class Job(NamedTuple):
    system: str
    data: str
    scratch: str
    cores: int
    timed_rows: int
    accuracy: bool


def measure_training(system: System, data: Path) -> dict[str, float]:
    training_input = system.training_input(data)

    def fit() -> float:
        system.model = None
        shutil.rmtree(system.folder, ignore_errors=True)
        return seconds(lambda: system.fit(*training_input))

    first = fit()
    peak = peak_memory_mb()  # before a repeat can add to it
    train_s = best_of(fit, TRAINING_BUDGET_S, first)
    system.save()
    size = sum(file.stat().st_size for file in system.folder.rglob("*") if file.is_file())
    return {"train_s": train_s, "peak_mb": peak, "size_mb": size / 1e6}


def spread_rows(X: Matrix, count: int) -> Matrix:
    """At most `count` rows, evenly spaced, since a file's first rows need not be typical."""
    return X[np.linspace(0, X.shape[0] - 1, min(count, X.shape[0])).astype(int)]


def batch_microseconds(system: System, X: Matrix) -> float:
    system.predict(system.batch_input(X[:10]), TOP)
    call = partial(system.predict, system.batch_input(X), TOP)
    return float(1e6 * best_of(lambda: seconds(call), PREDICTION_BUDGET_S) / X.shape[0])


def one_row_microseconds(system: System, X: Matrix) -> float:
    calls = [partial(system.predict_row, system.row_input(X[row]), TOP) for row in range(X.shape[0])]
    # A napkinXC ensemble takes up to seconds a call, so it gets fewer rows.
    calls = calls[: max(3, int(PREDICTION_BUDGET_S / best_of(lambda: seconds(calls[0]), 0.1)))]
    return 1e6 * best_of(lambda: statistics.median(map(seconds, calls)), PREDICTION_BUDGET_S / len(calls))


def run(job: Job) -> None:
    data, scratch = Path(job.data), Path(job.scratch)
    system = create(job.system, job.cores, scratch / "model")
    figures: dict[str, Any] = measure_training(system, data)
    X = load_matrix(data, "Xtest")
    timed = spread_rows(X, job.timed_rows)
    figures["timed_rows"] = timed.shape[0]
    figures["batch_us"] = batch_microseconds(system, timed)
    figures["row_us"] = one_row_microseconds(system, spread_rows(X, SINGLE_ROWS))
    if job.accuracy:
        np.savez(scratch / "answers.npz", **system.answers(X))  # type: ignore[arg-type]
    (scratch / "figures.json").write_text(json.dumps(figures))


if __name__ == "__main__":
    run(Job(*json.loads(sys.argv[1])))
