"""`pxml evaluate`"""

import json
from dataclasses import replace
from typing import Annotated, Any

from typer import Argument, Option

from ..errors import InputError
from .options import Deny, Jobs, ModelSource, TailWeight, TrackingUri, Workdir, denied_labels, load_model, reads_files


@reads_files("labels")
def evaluate(
    source: ModelSource,
    data: Annotated[str, Argument(metavar="TEST", help="Labelled rows in the training file's format.")],
    as_json: Annotated[bool, Option("--json", help="Print one flat JSON object of fractions.")] = False,
    ks: Annotated[
        list[int] | None, Option("--k", "-k", min=1, help="A cut-off. Repeatable.", show_default="1, 3, 5")
    ] = None,
    tail_weight: TailWeight = None,
    evaluation_a: Annotated[float | None, Option(help="A of the metrics.", show_default="the model's")] = None,
    evaluation_b: Annotated[float | None, Option(help="B of the metrics.", show_default="the model's")] = None,
    propensities: Annotated[str | None, Option(metavar="FILE", help="Each label's 1/p, one a line.")] = None,
    deny: Deny = None,
    n_jobs: Jobs = None,
    tracking_uri: TrackingUri = None,
    workdir: Workdir = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Score MODEL on TEST, under the model's evaluation A and B and never its training pair."""
    from ..data import read_dataset, read_inverse_propensities
    from ..metrics import Weights
    from ..model import checked_evaluation_pair
    from ..workers.threads import count_threads

    model = load_model(source, tracking_uri, workdir)
    a, b = checked_evaluation_pair(
        model.evaluation_a if evaluation_a is None else evaluation_a,
        model.evaluation_b if evaluation_b is None else evaluation_b,
    )
    model = replace(model, evaluation_a=a, evaluation_b=b)
    test = read_dataset(data, like=model, **reading)
    if not test.Y.nnz:
        raise InputError(f"{data}: no row has a label")
    weights, origin = model.weights, f"at A = {a:g}, B = {b:g}"
    if propensities:
        values = read_inverse_propensities(propensities, len(model.label_names))
        weights, origin = Weights.of(values, unseen=values.max()), f"from {propensities}"
    denied = denied_labels(model, deny, reading)
    scores = model.evaluate(test, ks or (1, 3, 5), tail_weight, count_threads(n_jobs), weights=weights, deny=denied)
    heading = f"Percent, on {len(test):,} rows, with propensities {origin}"
    print(json.dumps(scores) if as_json else f"{heading}\n\n{_table(scores)}", flush=True)


def _table(scores: dict[str, float]) -> str:
    names, ks = (dict.fromkeys(part) for part in zip(*(key.split("@") for key in scores), strict=True))
    rows = [["", *(f"@{k}" for k in ks)]]
    rows += [[name, *(f"{100 * scores[f'{name}@{k}']:.2f}" for k in ks)] for name in names]
    return "\n".join(f"{name:<16}" + "".join(f"{cell:>8}" for cell in cells) for name, *cells in rows)
