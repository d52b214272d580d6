"""A trial, and the record of trials in MLflow from which a sweep resumes."""

import json
import sys
import time
from dataclasses import asdict, dataclass, field, replace
from typing import Any

from numpy.typing import NDArray

from pxml_ray.tracking import Run

from .config import Point, Scores, SweepConfig

_TRIAL_TAG, _ANSWERS_FILE = "pxml.trial", "validation-answers.npy"
_RUN_STATUS = {"finished": "FINISHED", "stopped": "KILLED", "failed": "FAILED"}


@dataclass(frozen=True)
class Trial:
    """`drafts` has the scores of each rung that it reached. Only a trial that was fitted in full has `metrics`."""

    point: Point
    drafts: list[Scores] = field(default_factory=list)
    metrics: Scores = field(default_factory=dict)
    error: str | None = None
    number: int = 0  # From 1, once it is recorded.
    seconds: float = 0  # How long the sweep had run by then.

    @property
    def state(self) -> str:
        return "failed" if self.error else "finished" if self.metrics else "stopped"

    def describe(self, config: SweepConfig) -> str:
        values = (
            f"{name}={value:.3g}" if type(value) is float else f"{name}={value}" for name, value in self.point.items()
        )
        if self.error:
            return f"failed ({self.error}) with {' '.join(values)}"
        scores, stage = (self.metrics, "") if self.metrics else (self.drafts[-1], f"draft {len(self.drafts)}, ")
        shown = ", ".join(f"{name} {scores[name]:.4f}" for name in config.goals)
        return f"{stage}{shown} with {' '.join(values)}"


class Ledger:
    """A sweep's trials, each a child run. What `record` has returned survives any crash."""

    def __init__(self, sweep: Run, config: SweepConfig, progress: bool = False) -> None:
        self.sweep, self.config, self.progress = sweep, config, progress
        self._records: dict[int, tuple[Run, Trial]] = {}
        for run, stored in sweep.children():
            if _TRIAL_TAG in stored.data.tags:
                trial = Trial(**json.loads(stored.data.tags[_TRIAL_TAG]))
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
    def n_left(self) -> int:
        return self.config.most_trials - len(self._records) + self._n_replaced

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._started

    @property
    def finished(self) -> list[Trial]:
        return [trial for trial in self.trials if trial.state == "finished"]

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
        trial = replace(trial, number=trial.number or max(self._records, default=0) + 1, seconds=self.seconds)
        tag = json.dumps(asdict(trial))
        if is_new := trial.number not in self._records:
            run = self.sweep.child(f"trial {trial.number}", {_TRIAL_TAG: tag})
        else:
            run = self._records[trial.number][0]
            run.tag(_TRIAL_TAG, tag)
        self._records[trial.number] = run, trial
        if answers is not None:
            run.save_array(_ANSWERS_FILE, answers)
        self._log(run, trial)
        if self.progress and (is_new or answers is not None or trial.error):
            print(f"Trial {trial.number:>2}: {trial.describe(self.config)}", file=sys.stderr)
        return trial

    def answers(self, trial: Trial) -> NDArray[Any] | None:
        """A finished trial's labels for the validation rows, unless a crash came before all were stored."""
        run = self._records[trial.number][0]
        try:
            return run.load_array(_ANSWERS_FILE) if run.client.list_artifacts(run.id) else None
        except (EOFError, ValueError):
            return None

    def _log(self, run: Run, trial: Trial) -> None:
        drafts = {f"draft_{rung}": scores for rung, scores in enumerate(trial.drafts, 1)}
        run.log(trial.point, validation=trial.metrics, **drafts)
        if trial.error:
            run.tag("mlflow.note.content", trial.error)
        run.end(_RUN_STATUS[trial.state])
