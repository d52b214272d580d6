"""`pxml inspect`"""

import json
import math
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from .options import LabelledFiles, reads_files

if TYPE_CHECKING:
    from ..data import Dataset
    from ..model.encoding import Encoded

_BAR_WIDTH = 30


@reads_files("labels", "fit")
def inspect(
    data: LabelledFiles,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    *,
    reading: dict[str, Any],
) -> None:
    """Show how FILE is read, its sizes, its empty rows, and how its labels' frequency falls with their rank."""
    from ..data import read_dataset
    from ..model.encoding import Encoded
    from .outputs import aligned

    dataset = read_dataset(data, part="all", **reading)
    rows = Encoded.of(dataset.replace(display_names=None))
    facts, curve = _facts(dataset, rows), _frequency_curve(dataset, rows.label_counts)
    if as_json:
        print(json.dumps(facts | {"frequency_curve": curve}))
        return
    print(aligned(([name.replace("_", " "), _shown(value)] for name, value in facts.items()), "<<"))
    points = (
        [_shown(point["rank"]), _shown(point["rows"]), _bar(point["rows"], curve[0]["rows"]), point["label"]]
        for point in curve
    )
    print(f"\n{aligned([['rank', 'rows', '(log scale)', ''], *points], '>><<')}")


def _facts(dataset: Dataset, rows: Encoded) -> dict[str, Any]:
    import numpy as np

    X, Y, counts, n_rows = rows.data.rows.first, rows.data.Y, rows.label_counts, rows.n_rows
    facts: dict[str, Any] = {"format": dataset.reading.format, "inputs": dataset.kind.name, **dataset.reading.kept()}
    facts.pop("trained_until", None)
    if log := dataset.log:
        facts |= {"events": len(log), "users": len(log.user_names), "items": len(log.item_names)}
    return facts | {
        "rows": n_rows,
        "features": X.n_columns,
        "labels": Y.n_columns,
        "features_a_row": round(len(X.indices) / max(n_rows, 1), 2),
        "labels_a_row": round(len(Y.indices) / max(n_rows, 1), 2),
        "rows_without_features": int(np.sum(np.diff(X.indptr) == 0)),
        "rows_without_labels": int(np.sum(np.diff(Y.indptr) == 0)),
        "labels_without_rows": int(np.sum(counts == 0)),
        "labels_with_1_to_5_rows": int(np.sum((counts > 0) & (counts <= 5))),
    }


def _frequency_curve(dataset: Dataset, counts: Any) -> list[dict[str, Any]]:
    """The labels at ranks 1, 2, 5, 10, 20, ... and the last that has a row."""
    import numpy as np

    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)]
    ranks = sorted({min(step * 10**power, len(order)) for power in range(10) for step in (1, 2, 5)} - {0})
    shown = dataset.display_names or dataset.label_names
    return [
        {"rank": rank, "rows": int(counts[at]), "label": shown[at] or dataset.label_names[at]}
        for rank, at in zip(ranks, order[np.array(ranks, int) - 1], strict=True)
    ]


def _bar(count: int, greatest: int) -> str:
    return "#" * (1 + round((_BAR_WIDTH - 1) * math.log(count) / math.log(greatest + 1e-9)))


def _shown(value: Any) -> str:
    if isinstance(value, tuple):
        return ", ".join(map(_shown, value))
    return f"{value:,}" if isinstance(value, int | float) else str(value)
