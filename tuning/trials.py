"""A trial, and the record of finished trials that lets a sweep resume."""

import json
from dataclasses import asdict, dataclass, field

from pxml_ray.errors import InputError
from pxml_ray.tracking import Run

OBJECTIVE = "PSnDCG@5"

_TRIAL_TAG = "pxml.trial"


@dataclass(frozen=True)
class Trial:
    """The searched parameters' values, with the validation metrics or with what went wrong."""

    point: dict[str, float]
    metrics: dict[str, float] = field(default_factory=dict)
    error: str | None = None

    @property
    def score(self) -> float:
        return self.metrics[OBJECTIVE]

    def __str__(self) -> str:
        outcome = f"failed ({self.error})" if self.error else f"{OBJECTIVE} {self.score:.4f}"
        return f"{outcome} with {' '.join(f'{name}={value:.3g}' for name, value in self.point.items())}"


def record_trial(sweep: Run, number: int, trial: Trial) -> None:
    # The tag is stored with the run's creation, so a driver that is killed leaves the whole trial or none of it.
    run = sweep.child(f"trial {number}", {_TRIAL_TAG: json.dumps(asdict(trial))})
    run.log(trial.point, validation=trial.metrics)
    run.end("FAILED" if trial.error else "FINISHED")


def recorded_trials(sweep: Run) -> list[Trial]:
    return [Trial(**json.loads(tags[_TRIAL_TAG])) for tags in sweep.children_tags() if _TRIAL_TAG in tags]


def best_trial(trials: list[Trial], default_point: dict[str, float]) -> Trial:
    """The highest score; the defaults win a tie."""
    if not (scored := [trial for trial in trials if not trial.error]):
        raise InputError(f"every trial failed; the first with {trials[0].error}")
    return max(scored, key=lambda trial: (trial.score, trial.point == default_point))
