"""Arguments and options that several commands share."""

import functools
import inspect
import logging
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..errors import InputError
from ..reading import Reading

if TYPE_CHECKING:
    from ..model import Model

logger = logging.getLogger("pxml_ray")

ModelSource = Annotated[str, Argument(metavar="MODEL", help="A folder, or an MLflow URI: models:/NAME@champion.")]
TailWeight = Annotated[
    float | None, Option(help="0 favours popular labels, 1 rare ones.", show_default="the model's own")
]
Jobs = Annotated[int | None, Option(help="How many workers.", show_default="one a core")]
TrackingUri = Annotated[str | None, Option(help="The MLflow server or database that holds MODEL.")]
Workdir = Annotated[Path | None, Option(help="The folder whose mlflow.db holds MODEL.", show_default="pxml-work")]
Deny = Annotated[str | None, Option(metavar="FILE", help="Labels never to suggest, one a line.")]

Command = Callable[..., None]


def reads_files(*uses: str) -> Callable[[Command], Command]:
    """Gives a command an option for each field of `Reading` with one of these uses; it gets them as `reading`."""
    chosen = {option.name: option.metadata for option in fields(Reading) if option.metadata["use"] in ("any", *uses)}

    def parameter(name: str) -> inspect.Parameter:
        kind = list[str] if chosen[name]["kind"] is list else chosen[name]["kind"]
        annotation = Annotated[kind | None, Option(help=chosen[name]["help"], metavar=_metavar(name))]  # type: ignore[valid-type]
        return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation)

    def decorate(command: Command) -> Command:
        @functools.wraps(command)
        def run(**given: Any) -> None:
            reading = {name: value for name in chosen if (value := given.pop(name)) is not None}
            command(**given, reading=reading)

        own = [each for each in inspect.signature(command).parameters.values() if each.name != "reading"]
        run.__signature__ = inspect.Signature([*own, *map(parameter, chosen)])  # type: ignore[attr-defined]
        return run

    return decorate


def _metavar(option: str) -> str | None:
    return {"column": "NAME", "file": "FILE", "vocab": "FILE"}.get(option.rpartition("_")[2])


def denied_labels(model: "Model", deny: str | None, reading: dict[str, Any]) -> Any:
    """A mask of the labels in the file `deny` and of those that --vocab no longer allows, or None."""
    from ..data import read_vocab

    def listed(path: str, of: Any = None) -> Any:
        labels = {label for label, _ in read_vocab(path, reading.get("encoding"), of)}
        mask = model.mask(labels)
        if mask.sum() < len(labels):
            logger.warning(
                "%d of the %d labels in %s are not the model's.", len(labels) - mask.sum(), len(labels), path
            )
        return mask

    denied = listed(deny) if deny else None
    if vocab := reading.get("vocab"):
        if not (allowed := listed(vocab, model.label_names)).any():
            raise InputError(f"{vocab}: it has none of the model's labels, such as {model.label_names[0]!r:.80}")
        return ~allowed if denied is None else denied | ~allowed
    return denied


def load_model(source: str, tracking_uri: str | None, workdir: Path | None) -> "Model":
    from ..model import Model

    if not source.startswith("models:"):
        return Model.load(source)
    from ..tracking import model_folder

    return Model.load(model_folder(source, tracking_uri, workdir)[0])
