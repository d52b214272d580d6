"""`pxml train`"""

import logging
from contextlib import suppress
from pathlib import Path
from time import perf_counter
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import InputError
from ..params import DEFAULT_A, DEFAULT_B, DEFAULT_METHOD, METHODS, Params
from .options import Jobs, reads_files

logger = logging.getLogger("pxml_ray")


@reads_files("labels", "fit")
def train(
    data: Annotated[str, Argument(metavar="TRAIN", help="Labelled rows or an interaction log: a path or a URL.")],
    out: Annotated[Path, Option(help="The model folder to write.")],
    method: Annotated[str | None, Option(help=", ".join(METHODS), show_default=DEFAULT_METHOD)] = None,
    config: Annotated[Path | None, Option(help="A YAML file of parameters, such as `n_trees: 20`.")] = None,
    settings: Annotated[
        list[str] | None, Option("--set", metavar="NAME=VALUE", help="A parameter; overrides --config. Repeatable.")
    ] = None,
    backend: Annotated[str, Option(help="ray (actors) or threads.")] = "ray",
    address: Annotated[str | None, Option(help="A Ray cluster to join.", show_default="a private Ray")] = None,
    n_jobs: Jobs = None,
    progress: Annotated[bool, Option(help="Show progress bars.")] = True,
    *,
    reading: dict[str, Any],
) -> None:
    """Train a model on TRAIN and save it as a folder."""
    from ..data import read_dataset
    from ..model import Model, checked_evaluation_pair
    from ..storage import check_destination
    from ..workers.backends import open_workers

    started = perf_counter()
    given: dict[str, Any] = (_read_config(config) if config else {}) | dict(map(_parse_setting, settings or []))
    given = {name: _as_number(value) for name, value in given.items()} | ({"method": method} if method else {})
    pair = checked_evaluation_pair(given.pop("evaluation_a", DEFAULT_A), given.pop("evaluation_b", DEFAULT_B))
    params = Params.resolve(**given)
    if address and backend == "threads":
        raise InputError("--address needs --backend ray")
    check_destination(out)
    dataset = read_dataset(data, **reading)
    with open_workers(backend, n_jobs, address, progress) as workers:
        model = Model.fit(dataset, params, workers, *pair)
        model.save(out)
    sizes = f"{len(dataset):,} rows, {model.ranker.n_features:,} features and {len(model.label_names):,} labels"
    logger.info("Trained %s on %s in %.1f s. Saved to %s.", params.method, sizes, perf_counter() - started, out)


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
