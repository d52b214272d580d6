"""`pxml explain`"""

import json
import sys
from itertools import count
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from .inputs import denied_labels, input_batches, load_model
from .options import Deny, Input, Item, ModelSource, TailWeight, Text, TrackingUri, Workdir, reads_files

if TYPE_CHECKING:
    from ..model.explanation import Explanation


@reads_files()
def explain(
    source: ModelSource,
    data: Input = None,
    text: Text = None,
    item: Item = None,
    label: Annotated[list[str] | None, Option(help="A label to explain, in place of the answer's. Repeatable.")] = None,
    top_k: Annotated[int, Option(min=1, help="Labels for each row.")] = 5,
    features: Annotated[int, Option(min=0, help="Words, items or features for each label.")] = 5,
    as_json: Annotated[bool, Option("--json", help="Print JSON Lines, with every stage's score.")] = False,
    tail_weight: TailWeight = None,
    deny: Deny = None,
    tracking_uri: TrackingUri = None,
    workdir: Workdir = None,
    *,
    reading: dict[str, Any],
) -> None:
    """For each label of each row's answer, show the words, items or features that raised it."""
    from .outputs import printable
    from .terminal import explanation_table

    model = load_model(source, tracking_uri, workdir)
    denied = denied_labels(model.label_names, deny, reading)
    options: dict[str, Any] = {
        "labels": label,
        "n_features": features,
        "deny": denied,
        "repeats": reading.get("repeats"),
    }
    numbers = count(1)
    for batch in input_batches(data, text, item, model, reading):
        for row, explained in enumerate(model.explain(batch.X, top_k, tail_weight, exclude=batch.exclude, **options)):
            known_as = {"id": batch.ids[row]} if batch.ids else {}
            if as_json:
                print(json.dumps(known_as | {"explanations": explained}), flush=True)
                continue
            parts = [printable(f"Row {known_as.get('id', next(numbers))}")] if data else []
            if sys.stdout.isatty():
                parts += [explanation_table(each, _title(each)) for each in explained]
            else:
                parts += [printable(line) for each in explained for line in _lines(each)]
            print("\n".join(parts if explained else [*parts, "No label was found."]), flush=True)


def _title(found: Explanation) -> str:
    return found["label"] if found.get("name") in (None, found["label"]) else f"{found['name']} ({found['label']})"


def _lines(found: Explanation) -> list[str]:
    score = f"score {found['score']:.3g}" if found["shortlisted"] else "not shortlisted"
    lines = [f"{_title(found)}: {score}, {found['training_rows']:,} training rows"]
    lines += ["    " + ", ".join(f"{stage} {value:.3g}" for stage, value in found["stages"].items())]
    if match := found.get("match"):
        lines += [f'    its name "{match["name"]}" matches "{match["words"]}" in the {match["field"]}']
    for each in found["features"]:
        facts = [f"{-each['effect']:+.1%} without it"] if found["shortlisted"] else []
        facts += [f"part {each['part']:+.3f}"] if "part" in each else []
        facts += [f"in the {each['field']}"] if each.get("field", "text") != "text" else []
        lines += [f"    {each['feature']:<20} {', '.join(facts)}"]
    return [*lines, ""]
