"""`pxml predict`"""

import sys
from collections.abc import Iterator
from contextlib import nullcontext
from typing import Annotated, Any, Literal

from typer import Option

from ..progress import track
from .options import (
    Deny,
    Input,
    Item,
    Jobs,
    ModelSource,
    TailWeight,
    Text,
    TrackingUri,
    Workdir,
    check_not_an_input,
    denied_labels,
    input_batches,
    load_model,
    reads_files,
)

_ANSWERS_PER_BATCH = 250_000


@reads_files()
def predict(
    source: ModelSource,
    data: Input = None,
    text: Text = None,
    item: Item = None,
    top_k: Annotated[int, Option(min=1, help="Labels for each row.")] = 5,
    out: Annotated[str | None, Option(help="The file or URL to write.", show_default="stdout")] = None,
    out_format: Annotated[
        Literal["jsonl", "csv", "matrix"] | None, Option(show_default="csv if --out ends in .csv, else jsonl")
    ] = None,
    tail_weight: TailWeight = None,
    min_probability: Annotated[float, Option(min=0, max=1, help="Leave out labels that are less likely.")] = 0.0,
    deny: Deny = None,
    n_jobs: Jobs = None,
    tracking_uri: TrackingUri = None,
    workdir: Workdir = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Write the best labels for each row of INPUT, in order and with its id. INPUT needs no labels."""
    from ..places import destination
    from ..workers.threads import count_threads
    from .outputs import WRITERS, open_output

    check_not_an_input("--out", out, data, deny, reading.get("vocab"))

    def answers() -> Iterator[list[dict[str, Any]]]:
        batches = input_batches(data, text, item, model, reading)
        filters = {"deny": denied, "min_probability": min_probability, "repeats": reading.get("repeats")}
        size = max(_ANSWERS_PER_BATCH // top_k, 1)
        for batch in track(batches, "Predicting", enabled=bool(out and data) and sys.stderr.isatty()):
            for start in range(0, len(batch), size):
                rows = batch.take(slice(start, start + size))
                found = model.answers(
                    rows.X, top_k, tail_weight, count_threads(n_jobs), exclude=rows.exclude, **filters
                )
                yield [{"id": rows.ids[row], **each} if rows.ids else {**each} for row, each in enumerate(found)]

    with destination(out) if out else nullcontext() as local, open_output(local) as file:
        model = load_model(source, tracking_uri, workdir)
        denied = denied_labels(model.label_names, deny, reading)
        WRITERS[out_format or ("csv" if out and out.lower().endswith(".csv") else "jsonl")](
            file, answers(), model, top_k
        )
        file.flush()
