"""`pxml train`"""

import json
import logging
from contextlib import ExitStack, suppress
from dataclasses import asdict
from pathlib import Path
from time import perf_counter
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import InputError
from ..params import DEFAULT_A, DEFAULT_B, DEFAULT_METHOD, METHODS, Params
from .options import (
    Address,
    AsJson,
    Jobs,
    Objective,
    OwnPropensities,
    Promote,
    Promotion,
    TrackingUri,
    Workdir,
    load_model,
    reads_files,
)

logger = logging.getLogger("pxml_ray")


@reads_files("labels", "fit")
def train(
    data: Annotated[str, Argument(metavar="TRAIN", help="Labelled rows or an interaction log: a path or a URL.")],
    out: Annotated[str | None, Option(help="The model folder to write: a path or a URL.")] = None,
    register: Annotated[str | None, Option(metavar="NAME", help="Add it to the MLflow registry.")] = None,
    params_from: Annotated[str | None, Option(metavar="MODEL", help="Start from this model's settings.")] = None,
    method: Annotated[str | None, Option(help=", ".join(METHODS), show_default=DEFAULT_METHOD)] = None,
    config: Annotated[Path | None, Option(help="A YAML file of parameters, such as `n_trees: 20`.")] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="A parameter; overrides --config. Repeatable.")
    ] = None,
    propensities: OwnPropensities = None,
    backend: Annotated[str, Option(help="ray (actors) or threads.")] = "ray",
    address: Address = None,
    n_jobs: Jobs = None,
    promote: Promote = None,
    promotion: Promotion = None,
    objective: Objective = None,
    workdir: Workdir = None,
    tracking_uri: TrackingUri = None,
    as_json: AsJson = False,
    progress: Annotated[bool, Option(help="Show progress bars.")] = True,
    *,
    reading: dict[str, Any],
) -> None:
    """Train a model on TRAIN and save it as a folder, register it, or both."""
    from ..data import read_beside, read_dataset
    from ..metrics import cutoff
    from ..model import Model, checked_evaluation_pair
    from ..places import check_name, destination
    from ..storage import check_destination
    from ..workers.backends import open_workers

    started = perf_counter()
    given: dict[str, Any] = (_read_config(config) if config else {}) | dict(map(_parse_setting, settings or []))
    given = {name: _as_number(value) for name, value in given.items()} | ({"method": method} if method else {})
    if params_from:
        earlier = load_model(params_from, tracking_uri, workdir)
        given, reading = earlier.settings | given, earlier.reading_options | reading
        if earlier.own_weights is not None and not propensities:
            raise InputError(f"{params_from} was trained with its own propensities: give --propensities too")
    pair = checked_evaluation_pair(given.pop("evaluation_a", DEFAULT_A), given.pop("evaluation_b", DEFAULT_B))
    params = Params.resolve(**given)
    if address and backend == "threads":
        raise InputError("--address needs --backend ray")
    if not register and (not out or promotion or objective or as_json or promote is not None):
        raise InputError("give --out FOLDER, or --register NAME, which the options about promotion and --json need")
    if objective:
        cutoff(objective)
    with ExitStack() as stack:
        if out:
            check_destination(folder := stack.enter_context(destination(out, is_folder=True)))
        if register:
            from .. import tracking

            check_name(register)
            tracking.check_store_lasts(store := tracking.store_uri(tracking_uri, workdir))
        dataset = read_dataset(data, **reading)
        rows = read_beside(promotion, dataset, **reading) if promotion else None
        if register:
            client = tracking.open_store(store, create=True)
            run = stack.enter_context(tracking.Run.start(client, register, "train", {}).active())
        workers = stack.enter_context(open_workers(backend, n_jobs, address, progress))
        model = Model.fit(dataset, params, workers, *pair, propensities)
        if out:
            model.save(folder)
        if register:
            outcome = tracking.Gate(model, dataset, workers, objective, rows).register(
                run, register, promote is not False
            )
            print(json.dumps(asdict(outcome)) if as_json else outcome)
    sizes = f"{len(dataset):,} rows, {model.ranker.n_features:,} features and {len(model.label_names):,} labels"
    logger.info(
        "Trained %s on %s in %.1f s.%s", params.method, sizes, perf_counter() - started, f" Saved to {out}." * bool(out)
    )


def _read_config(path: Path) -> dict[str, Any]:
    import yaml

    try:
        config = yaml.safe_load(path.read_bytes()) or {}
    except yaml.MarkedYAMLError as error:
        raise InputError(f"{path}: line {error.problem_mark.line + 1}: {error.problem}") from None  # type: ignore[union-attr]
    except yaml.YAMLError:
        raise InputError(f"{path}: not UTF-8 text") from None
    if not isinstance(config, dict):
        raise InputError(f"{path}: expected one parameter a line, such as `n_trees: 20`")
    return {str(name): value for name, value in config.items()}


def _parse_setting(setting: str) -> tuple[str, str]:
    name, equals, value = setting.partition("=")
    if not equals:
        raise InputError(f"--set takes NAME=VALUE, such as n_trees=20, not {setting!r}")
    return name.strip().replace("-", "_"), value.strip()


def _as_number(value: object) -> Any:
    """A value of --set is a string, and so is YAML's reading of 1e-3."""
    if isinstance(value, str):
        for kind in (int, float):
            with suppress(ValueError):
                return kind(value)
    return value
