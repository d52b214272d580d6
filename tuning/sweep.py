"""A whole sweep: search, refit the winner, score it once on the test rows, and take it to the gate."""

import logging
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from pxml_ray import tracking
from pxml_ray.bootstrap import Gain
from pxml_ray.data import Dataset, read_beside, read_train_and_test
from pxml_ray.errors import InputError
from pxml_ray.fingerprints import fingerprint, row_hashes
from pxml_ray.metrics import Weights
from pxml_ray.model import Model
from pxml_ray.own_propensities import own_weights
from pxml_ray.runtime import ray_session
from pxml_ray.tracking import Gate, Outcome, Run, Validation
from pxml_ray.tracking.gate import metric_terms
from pxml_ray.training import warm_up
from pxml_ray.workers import Workers
from pxml_ray.workers.actors import RayWorkers

from .config import Scores, SweepConfig
from .contest import Contest
from .plots import log_plots
from .split import Split
from .study import resume_study, setup_of, start_study
from .trials import Ledger, Trial

logger = logging.getLogger("pxml_ray")

Rows = str | Path | Dataset | None


@dataclass(frozen=True)
class SweepResult:
    """The gains are the winner's over the defaults, in the objective. They are None if the defaults failed."""

    config: SweepConfig
    model: Model
    outcome: Outcome
    tracking_uri: str
    run_id: str
    trials: list[Trial]
    best: Trial
    default: Trial | None
    validation_gain: Gain | None
    test_metrics: Scores | None
    test_gain: Gain | None


class _Data(NamedTuple):
    train: Dataset
    validation: Dataset | None
    test: Dataset | None
    promotion: Dataset | None


def tune(
    config: str | Path | None = None,
    *,
    train: Rows = None,
    validation: Rows = None,
    test: Rows = None,
    promotion: Rows = None,
    resume: bool = False,
    address: str | None = None,
    progress: bool = False,
    **settings: Any,
) -> SweepResult:
    """Run a sweep and register its winner, as the champion if it passes the gate.

    `config` is a YAML file, and `settings` override its keys: `tune(train="train.txt", trials=10)`.
    """
    given = {"train": train, "validation": validation, "test": test, "promotion": promotion}
    files = {key: str(rows) for key, rows in given.items() if isinstance(rows, str | Path)}
    sweep = SweepConfig.load(config, **files, **settings)
    tracking.check_store_lasts(store := tracking.store_uri(sweep.tracking_uri, sweep.workdir))
    data = _read(sweep, {key: rows for key, rows in given.items() if isinstance(rows, Dataset)})
    split, held_out = _split(data, sweep)
    setup = setup_of(sweep, split, fingerprint(data.train))
    run = resume_study(store, sweep.name, setup) if resume else start_study(store, sweep, setup, split)
    warm_up()
    with run.active(), ray_session(address):
        ledger = Ledger(run, sweep, progress)
        contest = Contest(ledger, split)
        best, default, own = contest.winner(), ledger.default, split.own
        gain = contest.gain(default, best) if default else None
        del contest, split
        with RayWorkers(progress=progress) as workers, run.child("winner").active() as winner:
            log_plots(run, ledger.trials, best, sweep)  # While the actors start.
            model = _refit(data.train, sweep, best, workers, own)
            workers.progress = False
            test_metrics, test_gain = _test(model, data, sweep, default, workers)
            _log_scores(winner, validation=(best.metrics, gain), test=(test_metrics, test_gain))
            stored = Validation.of(sweep.validation_share, sweep.seed, held_out, model, best.metrics)
            # The refit leaves out a validation file, so the gate can use its rows.
            rows = data.validation if data.promotion is None else data.promotion
            gate = Gate(model, data.train, workers, sweep.objective, rows, stored)
            outcome = gate.register(winner, sweep.name, sweep.promote)
    return SweepResult(
        sweep, model, outcome, store, run.id, ledger.trials, best, default, gain, test_metrics, test_gain
    )


def _read(sweep: SweepConfig, loaded: dict[str, Dataset]) -> _Data:
    """Every file is read now, so that a bad one is reported before the search and not after it."""
    if "train" not in loaded:
        if sweep.train is None:
            raise InputError("no training data: give --train FILE, or `train:` in the config")
        train, test = read_train_and_test(sweep.train, None if "test" in loaded else sweep.test, **sweep.reading)
        loaded = {"train": train} | ({} if test is None else {"test": test}) | loaded

    def like_train(key: str) -> Dataset | None:
        if key in loaded:
            return loaded[key].aligned(loaded["train"])
        options = sweep.reading | ({} if key == "test" else {"filter_file": None})
        return read_beside(file, loaded["train"], **options) if (file := getattr(sweep, key)) else None

    return _Data(loaded["train"], *map(like_train, _Data._fields[1:]))


def _split(data: _Data, sweep: SweepConfig) -> tuple[Split, Dataset]:
    """The split, and its validation rows as they were read."""
    fit, held_out = _sides(data, sweep)
    names, counts = data.train.label_names, data.train.Y.getnnz(axis=0)
    own = own_weights(sweep.propensities, names, counts) if sweep.propensities else None
    return Split.of(fit, held_out, sweep, own), held_out


def _sides(data: _Data, sweep: SweepConfig) -> tuple[Dataset, Dataset]:
    if data.validation is None:
        return data.train.split(sweep.validation_share, sweep.seed)
    copies = np.isin(row_hashes(data.validation), row_hashes(data.train)) & (data.train.log is None)
    if copies.any():
        logger.warning("Left out %d validation rows that are also training rows.", copies.sum())
    return data.train, data.validation.take(~copies)


def _log_scores(run: Run, **by_rows: tuple[Scores | None, Gain | None]) -> None:
    for rows, (scores, gain) in by_rows.items():
        run.log({}, **{rows: scores or {}, f"{rows}_gain": asdict(gain) if gain else {}})


def _refit(train: Dataset, sweep: SweepConfig, trial: Trial, workers: Workers, own: Weights | None) -> Model:
    return Model.fit(train, sweep.params_at(trial.point), workers, sweep.evaluation_a, sweep.evaluation_b, own)


def _test(
    model: Model, data: _Data, sweep: SweepConfig, default: Trial | None, workers: Workers
) -> tuple[Scores | None, Gain | None]:
    """The winner's test scores and its gain. They are only reported."""
    if data.test is None:
        return None, None
    scores = model.evaluate(data.test, sweep.ks)
    if default is None:
        return scores, None
    plain = model if model.params == sweep.defaults else _refit(data.train, sweep, default, workers, model.own_weights)
    return scores, Gain.between(
        *(metric_terms(each, data.test, sweep.objective, model.weights) for each in (plain, model))
    )
