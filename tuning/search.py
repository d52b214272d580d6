"""Running trials: Optuna proposes, and Ray Tune schedules."""

import logging
import re
import signal
import tempfile
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import optuna
from optuna.distributions import BaseDistribution, FloatDistribution
from ray import tune
from ray.tune.search.optuna import OptunaSearch

from pxml_ray import overrides
from pxml_ray.params import Params
from pxml_ray.runtime import cluster_cpus

from .config import SweepConfig
from .split import Split
from .trials import OBJECTIVE, Trial

_RANDOM_TRIALS = 6  # Before Optuna starts to model the scores; its default of 10 would be most of a short sweep.
_TUNE_ENVIRONMENT = {
    "RAY_AIR_NEW_OUTPUT": "0",  # The newer output prints a banner to stdout even when told to be silent.
    "TUNE_DISABLE_AUTO_CALLBACK_LOGGERS": "1",  # MLflow holds the results.
}


def run_trials(
    config: SweepConfig, split: Split, earlier: list[Trial], n_new: int, on_trial: Callable[[Trial], None]
) -> None:
    """Run `n_new` trials that build on `earlier`, one on each CPU, and report each as it ends."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        overrides.environment(**_TUNE_ENVIRONMENT),
        overrides.attribute(logging.getLogger("ray.tune.tune"), "disabled", True),
        overrides.handler_restored(signal.SIGINT),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Fixed parameter")  # The defaults may lie outside a range.
        results = tune.Tuner(
            tune.with_parameters(_trial, split=split, defaults=config.defaults),
            tune_config=tune.TuneConfig(
                search_alg=_searcher(config, earlier),
                num_samples=n_new,
                max_concurrent_trials=cluster_cpus(),
                reuse_actors=True,
            ),
            run_config=tune.RunConfig(storage_path=scratch, verbose=0, callbacks=[_Report(on_trial)]),
        ).fit()
    # On Ctrl-C, Tune frees its actors and returns as if the sweep had ended. No winner may come of that.
    if results.num_terminated + results.num_errors < n_new:
        raise KeyboardInterrupt


def _trial(point: dict[str, float], split: Split, defaults: Params) -> None:
    tune.report(split.score(Params.resolve(**asdict(defaults) | point)))


def _searcher(config: SweepConfig, earlier: list[Trial]) -> OptunaSearch:
    space: dict[str, BaseDistribution] = {
        name: FloatDistribution(span.low, span.high, log=span.log) for name, span in config.ranges.items()
    }
    optuna.logging.set_verbosity(optuna.logging.WARNING)
    storage = optuna.storages.InMemoryStorage()
    study = optuna.create_study(storage=storage, study_name=config.name, direction="maximize")
    for trial in earlier:
        with suppress(ValueError):  # The defaults, if they lie outside a range.
            study.add_trial(optuna.create_trial(params=trial.point, distributions=space, value=trial.score))
    if config.first_point not in [trial.point for trial in earlier]:
        study.enqueue_trial(config.first_point)
    # A resumed sweep needs a new seed, or it would draw the same random points again.
    sampler = optuna.samplers.TPESampler(n_startup_trials=_RANDOM_TRIALS, seed=config.seed + len(earlier))
    return OptunaSearch(space, OBJECTIVE, "max", sampler=sampler, storage=storage, study_name=config.name)


class _Report(tune.Callback):
    def __init__(self, on_trial: Callable[[Trial], None]) -> None:
        self.on_trial = on_trial

    def __getstate__(self) -> dict[str, Any]:
        return {}  # Tune pickles callbacks for its own way of resuming, which is not used.

    def on_trial_complete(self, iteration: int, trials: list[Any], trial: Any, **info: Any) -> None:
        self.on_trial(Trial(trial.config, {name: value for name, value in trial.last_result.items() if "@" in name}))

    def on_trial_error(self, iteration: int, trials: list[Any], trial: Any, **info: Any) -> None:
        causes = re.findall(r"^[\w.]+(?:Error|Exception)\b.*", Path(trial.error_file).read_text(), re.MULTILINE)
        self.on_trial(Trial(trial.config, error=causes[-1][:500] if causes else "its worker died"))
