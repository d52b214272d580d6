"""Accuracy against training time on one core, a panel for each set."""

import math
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, NullFormatter

from .reference import CPP
from .results import Results
from .systems import FLAGSHIP

# Label, colour (Okabe and Ito's colour-blind-safe palette), marker and its size.
_STYLES = {
    FLAGSHIP: (FLAGSHIP, "#D55E00", "*", 17),
    "pfastrexml": ("pfastrexml", "#E69F00", "o", 8),
    "pecos": ("PECOS", "#0072B2", "s", 8),
    "omikuji": ("Omikuji", "#009E73", "^", 9),
    "napkinxc": ("napkinXC", "#CC79A7", "D", 7),
    CPP: (f"{CPP} (time estimated)", "#777777", "X", 9),
}


def plot(results: Results, file: Path) -> None:
    panels = {name: points for name in results.sets if (points := _points(results, name))}
    if not panels:
        return
    n_rows = math.ceil(len(panels) / 4)
    n_columns = math.ceil(len(panels) / n_rows)
    figure = Figure(figsize=(max(3 * n_columns, 9), 2.5 * n_rows + 1.1), layout="constrained")
    markers: dict[str, Line2D] = {}
    for position, (name, points) in enumerate(panels.items(), 1):
        markers |= _draw(figure.add_subplot(n_rows, n_columns, position), name, points)
    figure.supxlabel("Training time on one core, seconds (log scale). Up and to the left is better.", fontsize=11)
    figure.supylabel("PSnDCG@5, %", fontsize=11)
    handles = [markers[system] for system in _STYLES if system in markers]
    figure.legend(
        handles=handles, loc="outside upper center", ncols=6, frameon=False, handletextpad=0.1, columnspacing=1
    )
    figure.savefig(file, dpi=130)


def _points(results: Results, name: str) -> dict[str, tuple[float, float]]:
    return {
        system: (time.value, 100 * accuracy.value)
        for system in _STYLES
        if (time := results.figure(name, system, "train_s")) and (accuracy := results.figure(name, system, "psndcg"))
    }


def _draw(axes: Axes, name: str, points: dict[str, tuple[float, float]]) -> dict[str, Line2D]:
    markers = {}
    for system, point in points.items():
        label, colour, marker, size = _STYLES[system]
        (markers[system],) = axes.plot(*point, marker, color=colour, markersize=size, label=label)
    axes.set(title=name, xscale="log")
    axes.margins(0.15)
    axes.xaxis.set_major_locator(LogLocator(subs=(1, 3)))
    axes.xaxis.set_major_formatter("{x:g}")
    axes.xaxis.set_minor_formatter(NullFormatter())
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    return markers
