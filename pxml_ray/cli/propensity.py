"""`pxml propensity`"""

import json
import logging
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import InputError
from .inputs import check_not_an_input
from .options import AsJson, Plot, reads_files

_POOR_FIT = 0.15

logger = logging.getLogger("pxml_ray")


@reads_files("labels")
def propensity(
    data: Annotated[str, Argument(metavar="TRAIN", help="The training rows, with their labels as recorded.")],
    hierarchy: Annotated[str | None, Option(metavar="FILE", help="A child label and its parent on each line.")] = None,
    audit: Annotated[str | None, Option(metavar="FILE", help="Some rows of TRAIN with all their true labels.")] = None,
    plot: Plot = None,
    as_json: AsJson = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Fit the propensity model's A and B to evidence of which labels TRAIN lacks."""
    from ..data import read_beside, read_dataset
    from ..evaluation import fit_from_audit, fit_from_hierarchy, read_hierarchy
    from ..evaluation.plots import propensity_fit
    from .outputs import open_plot

    if bool(hierarchy) == bool(audit):
        raise InputError("give one of --hierarchy and --audit")
    check_not_an_input("--plot", plot, reading, data, hierarchy, audit)
    with open_plot(plot) as save:
        train = read_dataset(data, **reading)
        if hierarchy:
            fit = fit_from_hierarchy(train, read_hierarchy(hierarchy, reading.get("encoding")))
        else:
            fit = fit_from_audit(train, read_beside(str(audit), train, **reading))
        if save:
            save(propensity_fit(fit))
    if fit.error > _POOR_FIT:
        logger.warning("The curve is far from the evidence: look at --plot, and consider propensities of your own.")
    if as_json:
        bins = {"counts": fit.counts.tolist(), "shares": fit.shares.tolist()}
        print(json.dumps({"a": fit.a, "b": fit.b, "error": fit.error, "labels": fit.n_labels, "bins": bins}))
        return
    settings = " ".join(f"--set {use}_a={fit.a:.3g} --set {use}_b={fit.b:.3g}" for use in ("propensity", "evaluation"))
    print(
        f"A = {fit.a:.3g}, B = {fit.b:.3g}, from {fit.n_labels:,} labels in {len(fit.counts)} bins; "
        f"the bins lie {fit.error:.3f} from the curve (root mean square).\nTrain with: {settings}"
    )
