"""A sweep beside a plain Optuna loop that fits every trial in full: the same rows, space, budget and cores."""

import argparse
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from time import perf_counter
from typing import Any

import numpy as np
import optuna
from pxml_ray.tuning import SweepConfig, tune
from pxml_ray.tuning.search import space_of
from pxml_ray.tuning.split import Split
from scipy.stats import spearmanr

from pxml_ray import Dataset, Model, tracking
from pxml_ray.data import read_train_and_test
from pxml_ray.demo.data import load_ontology
from pxml_ray.runtime import cluster_cpus, ray_session
from pxml_ray.training import warm_up
from pxml_ray.workers.threads import ThreadWorkers

from .machine import processor
from .report import table

_HEADER = [
    *("Set", "Loop, trials/min", "Sweep, trials/min", "Ratio", "Whole call, s"),
    *("Defaults", "Loop", "Sweep", "Sweep − defaults, 95%", "ρ by rung", "Best of 3 drafts"),
]


def score(split: Any, config: Any, point: dict[str, Any]) -> float:
    return float(split.score(config.params_at(point), config, ThreadWorkers(1))[config.objective])


def plain_loop(split: Any, config: Any) -> tuple[optuna.Study, float]:
    """The study and its seconds. One trial on each core is the loop's fastest form, as the kernels release the GIL."""
    study = optuna.create_study(direction="maximize", sampler=optuna.samplers.TPESampler(seed=config.seed))

    def objective(trial: optuna.Trial) -> float:
        point = {name: trial.suggest_float(name, d.low, d.high, log=d.log) for name, d in space_of(config).items()}
        return score(split, config, point)

    started = perf_counter()
    study.optimize(objective, config.trials, n_jobs=cluster_cpus())
    return study, perf_counter() - started


def foresight(study: optuna.Study, split: Any, config: Any) -> list[str]:
    """How well drafts of the loop's trials predict their full fits: rank correlations, and the best that they pick."""
    points, full = [trial.params for trial in study.trials], np.array([trial.value for trial in study.trials])
    with ThreadPoolExecutor(cluster_cpus()) as pool:
        rungs = [list(pool.map(partial(score, draft, config), points)) for draft in split.drafts(config)]
    picked = full[np.argsort(rungs[-1])[-3:]].max() / full.max()
    return [", ".join(f"{spearmanr(rung, full).statistic:.2f}" for rung in rungs), f"{picked:.3f}"]


def compare(train: Dataset, test: Dataset, workdir: str, **settings: Any) -> tuple[list[str], float]:
    """A table row, and the sweep's test score over the defaults'."""
    config = SweepConfig(**settings)
    split = Split.of(*train.split(config.validation_share, config.seed), config)
    study, loop_seconds = plain_loop(split, config)
    loop_score = Model.fit(train, config.params_at(study.best_params), ThreadWorkers()).evaluate(test)[config.objective]
    started = perf_counter()
    result = tune(train=train, test=test, workdir=workdir, promote=False, **settings)
    whole, search, gain = perf_counter() - started, max(trial.seconds for trial in result.trials), result.test_gain
    speeds = [f"{60 * config.trials / seconds:.0f}" for seconds in (loop_seconds, search)]
    scores = [f"{100 * value:.2f}" for value in (gain.before, loop_score, gain.after)]
    interval = f"{100 * gain.low:+.2f} to {100 * gain.high:+.2f}"
    row = [*speeds, f"{loop_seconds / search:.1f}", f"{whole:.0f}", *scores, interval, *foresight(study, split, config)]
    return row, gain.after / gain.before


def read(name: str, folder: Path) -> tuple[Any, Any]:
    if name == "demo":
        return load_ontology()
    return read_train_and_test(*(next((folder / name).glob(f"{part}.txt*")) for part in ("train", "test")))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.sweeps", description=__doc__)
    parser.add_argument("data", type=Path, metavar="DATA_FOLDER", help="a set in each sub-folder")
    parser.add_argument("--sets", nargs="+", default=["citeulike", "wordnet", "demo"])
    parser.add_argument("--methods", nargs="+", default=["pfastrexml+", "pfastrexml"])
    parser.add_argument("--trials", type=int, default=40)
    options = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    warm_up()
    with ray_session(), tempfile.TemporaryDirectory() as workdir:
        tracking.open_store(tracking.store_uri(workdir=workdir), create=True)
        for method in options.methods:
            rows, gains = [], []
            for name in options.sets:
                row, gain = compare(
                    *read(name, options.data), workdir, trials=options.trials, params={"method": method}
                )
                rows.append([name, *row])
                gains.append(gain)
                print(method, name, *row, sep=" | ", file=sys.stderr)
            print(table(f"{method}, {options.trials} trials on {cluster_cpus()} cores of {processor()}", _HEADER, rows))
            print(f"\nTest PSnDCG@5 over the defaults, geometric mean: {geometric_mean(gains):.3f}\n", flush=True)


if __name__ == "__main__":
    main()
