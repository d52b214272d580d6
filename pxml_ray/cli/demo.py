"""`pxml demo`"""

from pathlib import Path
from typing import Annotated

from typer import Option


def demo(
    trials: Annotated[int, Option(min=1, help="The length of the sweep.")] = 20,
    phrase: Annotated[str, Option(help="What to ask the served model.")] = "unusually long and slender fingers",
    workdir: Annotated[Path, Option(help="The folder for mlflow.db and the model.")] = Path("pxml-work"),
) -> None:
    """Tune a tagger of clinical phrases, register it, serve it, and compare it with FastXML."""
    from ..demo.tour import run_demo

    run_demo(trials, phrase, workdir)
