"""The demo's steps. They go to stderr, and what they find to stdout."""

import json
import logging
import os
import shlex
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from rich.console import Console

from ..data import Dataset
from ..model import Model
from ..params import Params
from ..runtime import ray_session
from ..serving import served
from ..tuning import SweepResult, tune
from ..workers.actors import RayWorkers
from .data import CREDIT, load_ontology
from .report import answers_table, metrics_table

MODEL_NAME = "phenotypes"

logger = logging.getLogger("pxml_ray")


def run_demo(trials: int, phrase: str, workdir: Path) -> None:
    logger.info("The task: tag a clinical phrase with its term in the Human Phenotype Ontology, and the broader terms.")
    train, test = load_ontology()
    logger.info(f"There are {len(train):,} training phrases and {len(train.label_names):,} labels, most of them rare.")
    compare_and_serve(train, test, trials, phrase, workdir)
    print(f"\n{CREDIT}")


def compare_and_serve(train: Dataset, test: Dataset, trials: int, phrase: str, workdir: Path) -> None:
    logger.info("\n[1/3] Training the baseline, FastXML, on Ray actors")
    with ray_session():
        with RayWorkers(progress=True) as workers:
            baseline = Model.fit(train, Params.resolve(method="fastxml"), workers)
        logger.info("\n[2/3] Tuning with Ray Tune and Optuna, then refitting the winner")
        sweep = tune(train=train, test=test, trials=trials, name=MODEL_NAME, workdir=workdir, progress=True)
        logger.info("Winner and defaults on test rows: PSnDCG@5 %s\n%s", sweep.test_gain, sweep.outcome)
        logger.info("\n[3/3] Serving %s from the MLflow registry with Ray Serve", sweep.outcome.uri)
        with served(sweep.outcome.uri, port=0, workdir=workdir) as url:
            served_labels = _ask(url, phrase)

    tuned = f"Tuned {sweep.model.params.method}"
    scores = {"FastXML": baseline.evaluate(test), tuned: sweep.test_metrics}
    answers = {"FastXML": baseline.answers([phrase])[0]["labels"], f"{tuned}, over HTTP": served_labels}
    frequency = dict(zip(baseline.label_names, baseline.label_counts.tolist(), strict=True))
    console = Console()
    console.print("", metrics_table(f"Scores on {len(test):,} test phrases, in percent", scores))
    console.print(answers_table(f'Labels for "{phrase}"', answers, frequency))
    print(_next_steps(sweep, phrase, workdir))


def _ask(url: str, phrase: str) -> list[str]:
    request = Request(f"{url}/v1/predict", _body(phrase).encode(), {"Content-Type": "application/json"})
    # The server is on this machine, whatever proxy the user has set.
    with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
        return list(json.load(response)["predictions"][0]["labels"])


def _body(phrase: str) -> str:
    return json.dumps({"inputs": [phrase], "top_k": 5})


def _next_steps(sweep: SweepResult, phrase: str, workdir: Path) -> str:
    run = "uv run " if "UV_RUN_RECURSION_DEPTH" in os.environ else ""
    return f"""Ray and the server have stopped. To serve the model again, and ask it:
  {run}pxml serve {sweep.outcome.uri} --workdir {shlex.quote(str(workdir))}
  curl 127.0.0.1:8000/v1/predict -H 'Content-Type: application/json' -d {shlex.quote(_body(phrase))}
To browse the trials in MLflow, at http://127.0.0.1:5000:
  DO_NOT_TRACK=true {run}mlflow ui --backend-store-uri {shlex.quote(sweep.tracking_uri)}"""
