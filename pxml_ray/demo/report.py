"""The demo's two tables."""

from collections.abc import Mapping

from rich import box
from rich.table import Column, Table
from rich.text import Text

_MEANINGS = {
    "P@1": "the first label is right",
    "P@5": "share of the top 5 that's right",
    "PSP@5": "P@5, rare labels weigh more",
    "PSnDCG@5": "PSP@5, early ranks weigh more",
    "coverage@5": "share of labels ever found",
}


def metrics_table(title: str, metrics_by_model: Mapping[str, Mapping[str, float]]) -> Table:
    models = [Column(model, justify="right") for model in metrics_by_model]
    table = _table(title, Column("Metric"), *models, Column(""))
    for metric, meaning in _MEANINGS.items():
        table.add_row(metric, *(f"{100 * scores[metric]:.1f}" for scores in metrics_by_model.values()), meaning)
    return table


def answers_table(title: str, labels_by_model: Mapping[str, list[str]], frequency: Mapping[str, int]) -> Table:
    """The models' answers side by side, with the number of training rows that have each label."""
    table = _table(
        title, *(c for model in labels_by_model for c in (Column(model), Column("Training\nrows", justify="right")))
    )
    for labels in zip(*labels_by_model.values(), strict=False):
        table.add_row(*(cell for label in labels for cell in (Text(label), f"{frequency[label]:,}")))
    return table


def _table(title: str, *columns: Column) -> Table:
    return Table(*columns, title=Text(title, "bold"), title_justify="left", box=box.SIMPLE_HEAD, pad_edge=False)
