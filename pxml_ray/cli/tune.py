"""`pxml tune`"""

import json
from collections import Counter
from dataclasses import asdict
from typing import Annotated, Any

from typer import Argument, Option

from .options import Address, AsJson, Objective, OwnPropensities, Promote, Promotion, TrackingUri, Workdir, reads_files


@reads_files("labels", "fit")
def tune(
    config: Annotated[str | None, Argument(help="A YAML file; the options override its keys.")] = None,
    train: Annotated[str | None, Option(metavar="FILE", help="Rows to fit and validate on.")] = None,
    validation: Annotated[str | None, Option(metavar="FILE", help="Rows to validate on instead.")] = None,
    test: Annotated[str | None, Option(metavar="FILE", help="Rows on which the winner's score is reported.")] = None,
    trials: Annotated[int | None, Option(help="How many, the defaults included.", show_default="25")] = None,
    minutes: Annotated[float | None, Option(help="How long to search.")] = None,
    objective: Objective = None,
    propensities: OwnPropensities = None,
    name: Annotated[str | None, Option(help="The experiment and registered model.", show_default="pxml")] = None,
    promote: Promote = None,
    promotion: Promotion = None,
    workdir: Workdir = None,
    tracking_uri: TrackingUri = None,
    resume: Annotated[bool, Option("--resume", help="Continue the latest sweep of this name.")] = False,
    address: Address = None,
    as_json: AsJson = False,
    progress: Annotated[bool, Option(help="Show each trial, and progress bars.")] = True,
    *,
    reading: dict[str, Any],
) -> None:
    """Search for the best parameters, refit the winner, and make it the champion if it is no worse than the last."""
    from ..tuning import tune as run_sweep

    data = {"train": train, "validation": validation, "test": test, "promotion": promotion, "reading": reading}
    search = {"trials": trials, "minutes": minutes, "objective": objective, "resume": resume, "address": address}
    store = {"name": name, "promote": promote, "workdir": workdir, "tracking_uri": tracking_uri}
    result = run_sweep(config, **data, **search, **store, propensities=propensities, progress=progress)
    gains = {"validation": result.validation_gain, "test": result.test_gain}
    states = Counter(trial.state for trial in result.trials)
    if as_json:
        found = {"run_id": result.run_id, "objective": result.config.objective, "params": result.best.point}
        found |= {"validation": result.best.metrics, "defaults": result.default and result.default.metrics}
        found |= {
            "test": result.test_metrics,
            **{f"{rows}_gain": gain and asdict(gain) for rows, gain in gains.items()},
        }
        print(json.dumps(asdict(result.outcome) | found | {"trials": states}))
        return
    print("Trials:", ", ".join(f"{count} {state}" for state, count in states.items()))
    print(f"Winner: trial {result.best.number}, {result.best.describe(result.config)}")
    for rows, gain in gains.items():
        if gain:
            print(f"Winner and defaults on {rows} rows: {result.config.objective} {gain}")
    print(result.outcome)
