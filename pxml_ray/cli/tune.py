"""`pxml tune`"""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from .options import reads_files


@reads_files("labels", "fit")
def tune(
    config: Annotated[Path | None, Argument(help="A YAML file; the options override its keys.")] = None,
    train: Annotated[str | None, Option(metavar="FILE", help="Rows to fit and validate on.")] = None,
    test: Annotated[str | None, Option(metavar="FILE", help="Rows on which only the winner is scored.")] = None,
    trials: Annotated[int | None, Option(help="How many, the defaults included.", show_default="25")] = None,
    name: Annotated[str | None, Option(help="The experiment and registered model.", show_default="pxml")] = None,
    workdir: Annotated[Path | None, Option(help="The folder for mlflow.db.", show_default="pxml-work")] = None,
    tracking_uri: Annotated[str | None, Option(help="An MLflow server or database to use instead.")] = None,
    resume: Annotated[bool, Option("--resume", help="Continue the latest sweep of this name.")] = False,
    address: Annotated[str | None, Option(help="A Ray cluster to join.", show_default="a private Ray")] = None,
    as_json: Annotated[bool, Option("--json", help="Print the outcome as one JSON object.")] = False,
    progress: Annotated[bool, Option(help="Show progress bars and each trial.")] = True,
    *,
    reading: dict[str, Any],
) -> None:
    """Search A, B, c_delta and c_rank for the best PSnDCG@5, refit the winner and register it as the champion."""
    from ..tuning import tune as run_sweep

    data = {"train": train, "test": test, "trials": trials, "reading": reading}
    store = {"name": name, "workdir": workdir, "tracking_uri": tracking_uri}
    result = run_sweep(config, **data, **store, resume=resume, address=address, progress=progress)
    if as_json:
        outcome = {"uri": result.uri, "version": result.version, "params": result.best.point}
        scores = {"validation": result.best.metrics, "defaults": result.default.metrics, "test": result.test_metrics}
        print(json.dumps(outcome | scores))
        return
    print(f"Validation, defaults: {result.default}")
    print(f"Validation, winner:   {result.best}")
    if result.test_metrics:
        print("Test, winner:        ", *(f"{m} {result.test_metrics[m]:.4f}" for m in ("PSnDCG@5", "PSP@5", "P@1")))
    print(f"Registered version {result.version} as {result.uri}")
