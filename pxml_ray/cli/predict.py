"""`pxml predict`"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option

from ..errors import InputError
from ..progress import track
from .options import Deny, Jobs, ModelSource, TailWeight, TrackingUri, Workdir, denied_labels, load_model, reads_files

_ANSWERS_PER_BATCH = 250_000


@reads_files()
def predict(
    source: ModelSource,
    data: Annotated[str | None, Argument(metavar="INPUT", help="A file of rows, or - for standard input.")] = None,
    text: Annotated[str | None, Option(help="One text, in place of INPUT.")] = None,
    item: Annotated[
        list[str] | None, Option(metavar="ID", help="One of a user's items, in place of INPUT. Repeatable.")
    ] = None,
    top_k: Annotated[int, Option(min=1, help="Labels for each row.")] = 5,
    out: Annotated[Path | None, Option(help="The file to write.", show_default="stdout")] = None,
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
    from ..data import Dataset, read_batches
    from ..workers.threads import count_threads
    from .outputs import WRITERS, open_output

    if [data, text, item].count(None) != 2:
        raise InputError("give one of INPUT, --text and --item")
    for path in filter(None, [data, deny, reading.get("vocab")]):
        if out and out.is_file() and Path(path).is_file() and out.samefile(path):
            raise InputError(f"--out {out} would overwrite the input")

    def answers() -> Iterator[list[dict[str, Any]]]:
        typed = [{"items": item} if item else text]
        batches = read_batches(data, model, **reading) if data is not None else [Dataset.from_texts(typed, [[]])]
        filters = {"deny": denied, "min_probability": min_probability, "repeats": reading.get("repeats")}
        size = max(_ANSWERS_PER_BATCH // top_k, 1)
        for batch in track(batches, "Predicting", enabled=bool(out and data) and sys.stderr.isatty()):
            for start in range(0, len(batch), size):
                rows = batch.take(slice(start, start + size))
                found = model.answers(
                    rows.X, top_k, tail_weight, count_threads(n_jobs), exclude=rows.exclude, **filters
                )
                yield [{"id": rows.ids[row], **each} if rows.ids else {**each} for row, each in enumerate(found)]

    with open_output(out) as file:
        model = load_model(source, tracking_uri, workdir)
        denied = denied_labels(model, deny, reading)
        WRITERS[out_format or ("csv" if out and out.suffix.lower() == ".csv" else "jsonl")](
            file, answers(), model, top_k
        )
        file.flush()
