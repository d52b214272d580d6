"""A whole sweep: search, refit the winner, score it once on the test rows, and register it."""

import json
import sys
from contextlib import closing
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import xxhash

from pxml_ray import tracking
from pxml_ray.data import Dataset, read_dataset, read_train_and_test
from pxml_ray.errors import InputError
from pxml_ray.model import Model
from pxml_ray.params import Params
from pxml_ray.progress import track
from pxml_ray.runtime import lasting_path, ray_session
from pxml_ray.tracking import Run
from pxml_ray.training import warm_up
from pxml_ray.workers.actors import RayWorkers

from .config import SweepConfig
from .search import run_trials
from .split import Split
from .trials import Trial, best_trial, record_trial, recorded_trials

_RUN_NAME = "sweep"
_SETUP_TAG = "pxml.setup"


@dataclass(frozen=True)
class SweepResult:
    model: Model
    uri: str
    version: str
    tracking_uri: str
    trials: list[Trial]
    best: Trial
    default: Trial
    test_metrics: dict[str, float] | None


def tune(
    config: str | Path | None = None,
    *,
    train: str | Path | Dataset | None = None,
    test: str | Path | Dataset | None = None,
    resume: bool = False,
    address: str | None = None,
    progress: bool = False,
    **settings: Any,
) -> SweepResult:
    """Run a sweep and register its winner as the champion.

    `config` is a YAML file, and `settings` override its keys: `tune(train="train.txt", trials=10)`.
    """
    sweep = SweepConfig.load(config, **settings)
    store = tracking.store_uri(sweep.tracking_uri, sweep.workdir)
    if file := tracking.sqlite_file(store):
        lasting_path(file.parent, "--workdir")
    train, test = _read(sweep.train if train is None else train, sweep.test if test is None else test, sweep.reading)
    split = Split.of(train, sweep)
    warm_up()
    client, setup = tracking.open_store(store, create=not resume), _setup(sweep, split)
    with (
        ray_session(address),
        (_resume_run(client, sweep, setup) if resume else _start_run(client, sweep, setup)).active() as run,
    ):
        trials = _search(run, sweep, split, progress)
        del split
        best = best_trial(trials, sweep.first_point)
        model = _refit(train, sweep, best, progress)
        test_metrics = None if test is None else model.evaluate(test)
        with run.child("winner").active() as winner:
            winner.log(asdict(model.params), validation=best.metrics, test=test_metrics or {})
            model_version = tracking.register_champion(winner, model, sweep.name)
    default = next(trial for trial in trials if trial.point == sweep.first_point)
    uri = f"models:/{sweep.name}@{tracking.CHAMPION}"
    return SweepResult(model, uri, model_version, store, trials, best, default, test_metrics)


def _read(
    train: str | Path | Dataset | None, test: str | Path | Dataset | None, reading: dict[str, Any]
) -> tuple[Dataset, Dataset | None]:
    """Test rows are read now, so that a bad file is reported before the search and not after it."""
    if train is None:
        raise InputError("no training data: give --train FILE, or `train:` in the config")
    if not isinstance(train, Dataset):
        train, own_test = read_train_and_test(train, None if isinstance(test, Dataset) else test, **reading)
        test = test if isinstance(test, Dataset) else own_test
    if test is None:
        return train, None
    return train, test.aligned(train) if isinstance(test, Dataset) else read_dataset(test, like=train)


def _setup(sweep: SweepConfig, split: Split) -> dict[str, Any]:
    """All that decides a trial's score, and so must be the same when a sweep resumes."""
    fingerprint = xxhash.xxh3_128()
    for matrix in split.X_fit, split.Y_fit, split.X_validation, split.Y_validation:
        for array in matrix.indptr, matrix.indices, matrix.data:
            fingerprint.update(array.data)
    return {
        "data": fingerprint.hexdigest(),
        "params": {name: value for name, value in asdict(sweep.defaults).items() if name not in sweep.ranges},
        "space": {name: span.model_dump() for name, span in sweep.ranges.items()},
        **sweep.model_dump(include={"validation_share", "evaluation_a", "evaluation_b", "seed"}),
        "pxml-ray version": version("pxml-ray"),
    }


def _start_run(client: Any, sweep: SweepConfig, setup: dict[str, Any]) -> Run:
    run = Run.start(client, sweep.name, _RUN_NAME, {_SETUP_TAG: json.dumps(setup)})
    run.log(setup)
    return run


def _resume_run(client: Any, sweep: SweepConfig, setup: dict[str, Any]) -> Run:
    if not (run := Run.latest(client, sweep.name, _RUN_NAME)):
        raise InputError(f"there is no sweep named {sweep.name!r} to resume")
    before = json.loads(run.tags.get(_SETUP_TAG, "{}"))
    if changed := [key for key in setup if setup[key] != before.get(key)]:
        raise InputError(f"cannot resume the sweep {sweep.name!r}: its {' and '.join(changed)} changed")
    return run


def _search(run: Run, sweep: SweepConfig, split: Split, progress: bool) -> list[Trial]:
    """The sweep's trials. Those that failed before a resume are left out, and their places filled again."""
    trials = [trial for trial in recorded_trials(run) if not trial.error]
    n_new = max(sweep.trials - len(trials), sweep.first_point not in [trial.point for trial in trials])
    if not n_new:
        return trials
    with closing(step for step in track(range(n_new), "Trials", n_new, progress)) as bar:
        next(bar)

        def on_trial(trial: Trial) -> None:
            trials.append(trial)
            record_trial(run, len(trials), trial)
            if progress:
                note = "  (the defaults)" if trial.point == sweep.first_point else ""
                print(f"Trial {len(trials):>2}: {trial}{note}", file=sys.stderr)
            next(bar, None)

        run_trials(sweep, split, list(trials), n_new, on_trial)
    return trials


def _refit(train: Dataset, sweep: SweepConfig, best: Trial, progress: bool) -> Model:
    params = Params.resolve(**asdict(sweep.defaults) | best.point)
    with RayWorkers(progress=progress) as workers:
        return Model.fit(train, params, workers, sweep.evaluation_a, sweep.evaluation_b)
