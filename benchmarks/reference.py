"""Figures recorded in an earlier run on one core, on the same splits. Reports mark every use of them.

The authors' C++ PfastreXML (its defaults, `-O3 -march=native`) is on no registry, so its time is estimated as PECOS's
time in this run × the ratio of the two here. A peer's accuracy and size, which hardly depend on the machine, stand in
when it was left out of a run, so that "the best peer" is never a weaker one.
"""

from typing import NamedTuple

CPP = "authors' C++"


class Recorded(NamedTuple):
    psndcg_percent: float
    precision_percent: float
    train_s: float
    batch_ms: float
    size_mb: float


RECORDED = {
    ("bibtex", "pecos"): Recorded(55.09, 28.10, 0.5, 0.018, 1),
    ("bibtex", "omikuji"): Recorded(54.80, 28.02, 1.7, 0.086, 4),
    ("bibtex", "napkinxc"): Recorded(56.68, 28.67, 3.3, 0.081, 4),
    ("bibtex", CPP): Recorded(53.99, 28.33, 6.6, 0.311, 11),
    ("delicious", "pecos"): Recorded(34.90, 55.27, 4.1, 0.067, 2),
    ("delicious", "omikuji"): Recorded(35.04, 55.66, 10.6, 0.216, 6),
    ("delicious", "napkinxc"): Recorded(34.76, 55.81, 32.6, 0.100, 6),
    ("delicious", CPP): Recorded(36.12, 54.61, 25.0, 0.975, 68),
    ("beauty", "pecos"): Recorded(2.45, 3.10, 2.4, 0.128, 11),
    ("beauty", "omikuji"): Recorded(2.57, 3.23, 6.5, 0.242, 45),
    ("beauty", "napkinxc"): Recorded(2.71, 3.58, 17.8, 4.641, 67),
    ("beauty", CPP): Recorded(2.67, 3.14, 27.3, 1.695, 72),
    ("citeulike", "pecos"): Recorded(15.33, 37.58, 10.2, 0.135, 48),
    ("citeulike", "omikuji"): Recorded(15.17, 38.68, 27.9, 1.029, 184),
    ("citeulike", "napkinxc"): Recorded(16.00, 37.80, 73.5, 2.862, 358),
    ("citeulike", CPP): Recorded(13.11, 34.16, 82.0, 1.494, 104),
    ("wordnet", "pecos"): Recorded(44.96, 76.29, 25.5, 0.116, 26),
    ("wordnet", "omikuji"): Recorded(43.68, 76.77, 66.6, 0.828, 109),
    ("wordnet", "napkinxc"): Recorded(45.30, 76.22, 172.6, 0.594, 175),
    ("wordnet", CPP): Recorded(40.83, 69.85, 135.8, 0.839, 269),
    ("yso", "pecos"): Recorded(33.31, 15.78, 162.4, 0.136, 132),
    ("yso", "omikuji"): Recorded(34.29, 16.28, 240.5, 0.709, 458),
    ("yso", "napkinxc"): Recorded(33.44, 16.74, 813.3, 2.562, 886),  # not re-weighted
}
