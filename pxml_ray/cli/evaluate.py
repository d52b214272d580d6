"""`pxml evaluate`"""

import json
import logging
import re
import sys
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

from ..errors import InputError
from .inputs import check_not_an_input, denied_labels, load_model
from .options import Deny, Jobs, OwnPropensities, TailWeight, TrackingUri, Workdir, reads_files

if TYPE_CHECKING:
    from ..data import Dataset
    from ..evaluation import Comparison
    from ..metrics.bootstrap import Gain

_SCORE_FILE = re.compile(r".*\.(txt|npz|npy|jsonl?)(\.\w+)?|-")
_LABEL_MATRIX = re.compile(r"(.*[._])?(Y|lbl_mat)([._].*)?\.(txt|npz|npy)(\.\w+)?")  # tst_X_Y.txt, Y.tst.npz
_BASELINE_HELP = "popularity or knn; for a log also recently-popular, buy-again or item-to-item. Repeatable."

logger = logging.getLogger("pxml_ray")


@reads_files("labels")
def evaluate(
    paths: Annotated[
        list[str],
        Argument(metavar="SYSTEM... TEST", help="Model folders, MLflow URIs and score files; then the labelled rows."),
    ],
    train: Annotated[
        str | None, Option(metavar="FILE", help="The training rows, if no SYSTEM is a model or for knn.")
    ] = None,
    baseline: Annotated[list[str] | None, Option(metavar="NAME", help=_BASELINE_HELP)] = None,
    report: Annotated[str | None, Option(metavar="FILE", help="Write an HTML report to this path or URL.")] = None,
    as_json: Annotated[
        bool, Option("--json", help="Print JSON, with fractions: for one system, a flat object.")
    ] = False,
    all_metrics: Annotated[
        bool, Option("--all-metrics", help="On a terminal too, print every metric and not just the main ones.")
    ] = False,
    ks: Annotated[
        list[int] | None, Option("--k", "-k", min=1, max=999, help="A cut-off. Repeatable.", show_default="1, 3, 5")
    ] = None,
    reweight: Annotated[
        float | None, Option(metavar="T", min=0, max=8, help="Rank every system by score × (1/p)^T.")
    ] = None,
    tail_weight: TailWeight = None,
    evaluation_a: Annotated[float | None, Option(help="A of the metrics.", show_default="the first model's")] = None,
    evaluation_b: Annotated[float | None, Option(help="B of the metrics.", show_default="the first model's")] = None,
    propensities: OwnPropensities = None,
    drop_seen: Annotated[bool, Option("--drop-seen", help="Leave out test rows that were training rows.")] = False,
    deny: Deny = None,
    n_jobs: Jobs = None,
    tracking_uri: TrackingUri = None,
    workdir: Workdir = None,
    *,
    reading: dict[str, Any],
) -> None:
    """Score each SYSTEM on TEST under the same filters and propensities, which are never a model's tuned ones."""
    from ..evaluation import Comparison, read_scores
    from ..evaluation.comparison import VARIANT, label_space
    from ..evaluation.log_baselines import baselines_for
    from ..storage.locations import destination, without_password
    from .outputs import open_output, printable

    *sources, data = paths
    check_not_an_input("--report", report, reading, *paths, train, propensities, deny)
    with ExitStack() as stack:
        page = stack.enter_context(open_output(stack.enter_context(destination(report)))) if report else None
        models = {each: load_model(each, tracking_uri, workdir) for each in sources if not _is_score_file(each)}
        first = next(iter(models.values()), None)
        if not (first or train):
            raise InputError("give a model before TEST, or the training rows with --train")
        of_test = dict.fromkeys(["filter_file", "label_file", "split_file"])
        rows = _read(train, None, (first.reading_options if first else {}) | reading | of_test) if train else None
        like: Any = first or rows
        test = _read(data, like, reading)
        systems = {
            without_password(each): models.get(each) or read_scores(each, like, reading.get("encoding"))
            for each in sources
        }
        names = label_space(test, [*systems.values(), rows])
        denied = denied_labels(names, deny, reading)
        # A lone model's JSON stays a flat object.
        usual = [] if as_json else baselines_for(test)
        comparison = Comparison(
            test,
            systems,
            rows,
            baselines=dict.fromkeys(baseline or usual),
            ks=ks or (1, 3, 5),
            a=evaluation_a,
            b=evaluation_b,
            propensities=propensities,
            reweight=reweight,
            tail_weight=tail_weight,
            deny=() if denied is None else names.take(denied.nonzero()[0].tolist()),
            drop_seen=drop_seen,
            n_jobs=n_jobs,
        )
        if page:
            page.write(comparison.report().encode(errors="backslashreplace"))
    if as_json:
        logger.info("Fractions, %s. %s", comparison.heading, VARIANT)
        print(json.dumps(_as_json(comparison)), flush=True)
    elif sys.stdout.isatty() and not all_metrics:
        print(
            f"{_main_metrics(comparison)}\n\nPercent, {printable(comparison.heading)}. --all-metrics prints the rest."
        )
    else:
        tables = _side_by_side(comparison) if len({*systems, *(baseline or ())}) > 1 else _by_cutoff(comparison)
        print(f"Percent, {printable(comparison.heading)}\n{VARIANT}\n\n{tables}", flush=True)


def _is_score_file(source: str) -> bool:
    if Path(source).exists():
        return not Path(source).is_dir()
    return bool(_SCORE_FILE.fullmatch(source)) and not source.startswith("models:")


def _read(path: str, like: Any, reading: dict[str, Any]) -> Dataset:
    """Score files need no features, so a matrix of labels will do in place of the rows."""
    from ..data import read_dataset, read_labels

    if not _LABEL_MATRIX.fullmatch(Path(path).name):
        return read_dataset(path, like, **reading)
    if like is not None and like.n_features != 0:
        raise InputError(f"{path} has only labels; that will do for score files, if --train is such a matrix too")
    return read_labels(path, like, reading.get("filter_file"))


def _as_json(comparison: Comparison) -> dict[str, Any]:
    if len(comparison.scores) == 1:
        return next(iter(comparison.scores.values()))
    a, b = comparison.yardstick.pair or (None, None)
    differences = {
        name: {metric: asdict(gain) for metric, gain in own.items()} for name, own in comparison.differences.items()
    }
    facts = {"rows": len(comparison.bench.test), "a": a, "b": b, "notes": comparison.notes}
    return facts | {"systems": comparison.scores, "differences": differences}


def _main_metrics(comparison: Comparison) -> str:
    """Systems are rows, so that several fit the width of a terminal."""
    from ..metrics.meanings import meaning
    from .outputs import aligned, printable

    first, main = next(iter(comparison.intervals.items()))
    if comparison.differences:
        rows = [[name, *(f"{100 * own[metric]:.2f}" for metric in main)] for name, own in comparison.scores.items()]
        metric = [*main][-1]
        gains = [[name, _difference(own[metric])] for name, own in comparison.differences.items()]
        title = f"Differences in {metric} from {printable(first)}, with 95% intervals; ~ is within noise"
        table = f"{aligned([['', *main], *rows])}\n\n{title}\n{aligned(gains)}"
    else:
        table = aligned([["", "Score (95% interval)"], *([metric, _interval(gain)] for metric, gain in main.items())])
    meanings = {metric.partition("@")[0]: metric for metric in main}.values()
    return f"{table}\n\n{aligned([[metric, meaning(metric)] for metric in meanings], '<<')}"


def _by_cutoff(comparison: Comparison) -> str:
    from ..metrics import NAMES
    from .outputs import aligned

    (name, scores), *_ = comparison.scores.items()
    rows = [["", *(f"@{k}" for k in comparison.ks)]]
    rows += [[metric, *(f"{100 * scores[f'{metric}@{k}']:.2f}" for k in comparison.ks)] for metric in NAMES]
    intervals = [[metric, _interval(gain)] for metric, gain in comparison.intervals[name].items()]
    tables = f"{aligned(rows)}\n\nWith 95% intervals\n{aligned(intervals)}"
    # Any other systems are a log's usual baselines.
    return f"{tables}\n\n{_side_by_side(comparison, comparison.intervals[name])}" if comparison.differences else tables


def _side_by_side(comparison: Comparison, metrics: Iterable[str] = ()) -> str:
    from .outputs import aligned, printable

    scores, differences = comparison.scores, comparison.differences
    first, second, *_ = scores
    rows = [["", *scores]]
    rows += [[metric, *(f"{100 * own[metric]:.2f}" for own in scores.values())] for metric in metrics or scores[first]]
    gains = [["", *differences]]
    gains += [[metric, *(_difference(own[metric]) for own in differences.values())] for metric in differences[second]]
    title = f"Differences from {printable(first)}, with paired 95% intervals; ~ is within noise"
    return f"{aligned(rows)}\n\n{title}\n{aligned(gains)}"


def _interval(gain: Gain, sign: str = "") -> str:
    value, low, high = (f"{100 * (each or 0):{sign}.2f}" for each in (gain.after - gain.before, gain.low, gain.high))
    return f"{value} ({low} to {high})"


def _difference(gain: Gain) -> str:
    return ("~ " if gain.is_within_noise else "") + _interval(gain, "+")
