"""Which drafted trials are worth a full fit."""

import math

from .config import Point, SweepConfig

_CANDIDATES_PER_FINALIST = 4
# A and B act mostly through the ranking, which a draft judges well. C_r moves a score about as much as the seed does.
_NOT_WORTH_A_FIT = "propensity_a", "propensity_b", "c_rank"


def choose_finalists(drafted: list[Point], config: SweepConfig) -> list[int]:
    """Positions in `drafted`, which is best first.

    The first is the best draft. The next best are usually near copies of it, whose full fits would differ only by
    noise. So each further finalist is the good draft that lies farthest from all that have a full fit.
    """
    n_good = max(min(_CANDIDATES_PER_FINALIST * config.finalists, len(drafted) // 4), config.finalists)
    candidates = list(range(min(n_good, len(drafted))))
    chosen: list[int] = []
    fitted = [config.point_of(config.defaults)]

    def novelty(position: int) -> float:
        return min(_distance(drafted[position], point, config) for point in fitted)

    while candidates and len(chosen) < config.finalists:
        position = max(candidates, key=novelty) if chosen else 0
        candidates.remove(position)
        chosen.append(position)
        fitted.append(drafted[position])
    return chosen


def _distance(one: Point, other: Point, config: SweepConfig) -> float:
    spans = config.training_ranges.items()
    return math.hypot(*(span.distance(one[name], other[name]) for name, span in spans if name not in _NOT_WORTH_A_FIT))
