"""The record of trials in MLflow from which a sweep resumes."""

import json
import sys
import time
from dataclasses import asdict, replace
from typing import Any

from numpy.typing import NDArray

from pxml_ray.tracking import Run

from .config import Scores, SweepConfig
from .trials import Trial
from .wording import progress_line

_TRIAL_TAG, _ANSWERS_FILE = "pxml.trial", "validation-answers.npy"
_RUN_STATUS = {"finished": "FINISHED", "stopped": "KILLED", "failed": "FAILED"}


class TrialHistory:
    """A sweep's trials, each a child run. What `record` has returned survives any crash."""

    def __init__(self, sweep: Run, config: SweepConfig, progress: bool = False, conditions: str = "") -> None:
        self.sweep, self.config, self.progress, self.conditions = sweep, config, progress, conditions
        self.n_reserved = 0  # Of the budget, for the steps after the finalists.
        self._records: dict[int, tuple[Run, Trial]] = {}
        for run, stored in sweep.children():
            if _TRIAL_TAG in stored.data.tags:
                trial = self._completed(Trial(**json.loads(stored.data.tags[_TRIAL_TAG])))
                self._records[trial.number] = run, trial
                if stored.info.status != _RUN_STATUS[trial.state]:
                    self._log(run, trial)
        # Trials that failed before a resume give up their places.
        self._n_replaced = sum(trial.state == "failed" for trial in self.trials)
        self._started = time.monotonic() - max((trial.seconds for trial in self.trials), default=0)

    @property
    def trials(self) -> list[Trial]:
        return [self._records[number][1] for number in sorted(self._records)]

    @property
    def n_unspent(self) -> int:
        return self.config.most_trials - len(self._records) + self._n_replaced

    @property
    def n_left(self) -> int:
        """For drafts."""
        return self.n_unspent - self.n_reserved

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def finished(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.state == "finished"]

    @property
    def outdated(self) -> list[Trial]:
        """Those that an earlier release scored on another split, or under other defaults."""
        return [trial for trial in self.trials if trial.conditions != self.conditions and not trial.error]

    @property
    def default(self) -> Trial | None:
        point = self.config.point_of(self.config.defaults)
        return next((trial for trial in self.finished if trial.point == point), None)

    @property
    def reference(self) -> Trial | None:
        """The defaults under their best prediction parameters. Drafts use those, and are measured against it."""
        return next((trial for trial in self.finished if trial.drafts), None)

    def draft_merit(self, drafts: list[Scores]) -> float:
        """Of the last draft. Drafts score lower than full fits, so floors are lowered as the reference's scores are."""
        floor = self.config.floor
        if floor and (reference := self.reference):
            small, full = reference.drafts[len(drafts) - 1], reference.metrics
            floor = {name: least * small[name] / (full[name] or 1) for name, least in floor.items()}
        return self.config.merit(drafts[-1], floor)

    def record(self, trial: Trial, answers: NDArray[Any] | None = None) -> Trial:
        """Add a trial, or update the one of its number. One write, of a tag, makes it count."""
        is_new = trial.number not in self._records
        # A trial that is scored again keeps its time, by which a budget in minutes is planned.
        seconds = self.seconds if is_new or trial.conditions == self.conditions else trial.seconds
        number = trial.number or max(self._records, default=0) + 1
        trial = replace(trial, number=number, seconds=seconds, conditions=self.conditions)
        tags = {_TRIAL_TAG: json.dumps(asdict(trial))}
        run = self.sweep.child(f"trial {number}", tags) if is_new else self._records[number][0]
        if answers is not None:
            run.save_array(_ANSWERS_FILE, answers)
        if not is_new:  # After the answers, so that a crash cannot leave earlier answers under the new scores.
            run.tag(_TRIAL_TAG, tags[_TRIAL_TAG])
        self._records[number] = run, trial
        self._log(run, trial)
        if self.progress and (is_new or answers is not None or trial.error):
            print(progress_line(trial, self.config, self.default, self.reference), file=sys.stderr)
        return trial

    def answers(self, trial: Trial) -> NDArray[Any] | None:
        """A finished trial's labels for the validation rows, unless a crash came before all were stored."""
        run = self._records[trial.number][0]
        try:
            return run.load_array(_ANSWERS_FILE) if run.client.list_artifacts(run.id) else None
        except EOFError, ValueError:
            return None

    def _completed(self, trial: Trial) -> Trial:
        """With the default for any parameter that this release searches and the trial's release did not."""
        searched = self.config.ranges if trial.metrics else self.config.training_ranges
        defaults = self.config.point_of(self.config.defaults)
        missing = {name: defaults[name] for name in searched if name not in trial.point}
        return replace(trial, point=trial.point | missing)

    def _log(self, run: Run, trial: Trial) -> None:
        drafts = {f"draft_{rung}": scores for rung, scores in enumerate(trial.drafts, 1)}
        run.log(trial.point, validation=trial.metrics, costs=trial.costs, **drafts)
        if trial.error:
            run.tag("mlflow.note.content", trial.error)
        run.end(_RUN_STATUS[trial.state])
