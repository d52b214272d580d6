"""Arguments and options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

if TYPE_CHECKING:
    from ..model import Model

ModelSource = Annotated[str, Argument(metavar="MODEL", help="A folder, or an MLflow URI: models:/NAME@champion.")]
TailWeight = Annotated[
    float | None, Option(help="0 favours popular labels, 1 rare ones.", show_default="the model's own")
]
Jobs = Annotated[int | None, Option(help="How many workers.", show_default="one a core")]
TrackingUri = Annotated[str | None, Option(help="The MLflow server or database that holds MODEL.")]
Workdir = Annotated[Path | None, Option(help="The folder whose mlflow.db holds MODEL.", show_default="pxml-work")]


def load_model(source: str, tracking_uri: str | None, workdir: Path | None) -> "Model":
    from ..model import Model

    if not source.startswith("models:"):
        return Model.load(source)
    from ..tracking import model_folder

    return Model.load(model_folder(source, tracking_uri, workdir)[0])
