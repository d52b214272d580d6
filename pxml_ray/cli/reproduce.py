"""`pxml reproduce`"""

import json
from pathlib import Path
from statistics import mean, stdev
from typing import Annotated

from typer import Argument, Option

from .options import Address, AsJson, Jobs, Plot

_SHOWN = ("P@1", "P@5", "PSP@1", "PSP@5", "PSnDCG@5")


def reproduce(
    config: Annotated[str, Argument(metavar="CONFIG", help="A data set's A and B, such as configs/paper/bibtex.yaml.")],
    folder: Annotated[Path, Argument(metavar="FOLDER", help="Its files from the Extreme Classification Repository.")],
    runs: Annotated[int | None, Option(min=1, help="How many splits or seeds.", show_default="the config's")] = None,
    plot: Plot = None,
    backend: Annotated[str | None, Option(help="ray or threads.", show_default="ray with --address")] = None,
    address: Address = None,
    n_jobs: Jobs = None,
    as_json: AsJson = False,
) -> None:
    """Print FastXML, PfastXML, PfastreXML and pfastrexml+ as mean and deviation, beside the published results."""
    from ..evaluation.comparison import VARIANT
    from ..evaluation.paper import PaperSet
    from ..evaluation.plots import beside_published
    from ..workers.backends import open_workers
    from ..workers.threads import count_threads
    from .outputs import aligned, open_plot

    paper = PaperSet.load(config)
    with (
        open_plot(plot) as save,
        open_workers(backend or ("ray" if address else "threads"), n_jobs, address) as workers,
    ):
        results = paper.run(folder, workers, runs, count_threads(n_jobs))
        if save:
            save(beside_published(paper, results))
    if as_json:
        print(json.dumps({"name": paper.name, "a": paper.a, "b": paper.b, "runs": results}))
        return
    rows = [["", *_SHOWN]]
    for name, scores in results.items():
        rows.append([name, *(_spread([100 * run[metric] for run in scores]) for metric in _SHOWN)])
    for name, published in paper.published.items():
        rows.append([f"{name}, published", *(f"{published[key]:.2f}" if key in published else "" for key in _SHOWN)])
    print(f"{paper.name}: percent, mean ± deviation of {runs or paper.runs} runs, at A = {paper.a:g}, B = {paper.b:g}")
    print(f"{VARIANT}\n\n{aligned(rows)}")


def _spread(values: list[float]) -> str:
    return f"{mean(values):.2f}" + (f" ± {stdev(values):.2f}" if len(values) > 1 else "")
