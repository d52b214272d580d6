"""What the calibrator learns from."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...kernels.intrinsics import dense_dot, fast_exp, random_below, signed, span, unsigned
from ...kernels.jit import F32, I64, U8, F32Table, entry
from .network import Examples

_RARITY_POWER = np.float32(0.75)


class Pairs(NamedTuple):
    """Pairs of a row and a label on its shortlist, for rows that the sources had not seen, row by row."""

    signals: F32Table  # A row for each pair.
    truth: NDArray[np.bool_]
    weights: F32  # The label's 1/p.

    @classmethod
    def joined(cls, parts: Sequence[Pairs]) -> Pairs:
        return parts[0] if len(parts) == 1 else cls(*map(np.concatenate, zip(*parts, strict=True)))

    def take(self, marked: NDArray[np.bool_]) -> Pairs:
        return Pairs(*(part.compress(marked, axis=0) for part in self))

    def blended(self, blend: F32) -> F32:
        """Each pair's logit. A matrix product's rounding would depend on its threads."""
        return _blended(self.signals, blend)

    def examples(self, logits: F32, seed: int) -> Examples:
        """The true labels, those that are likely by `logits`, and a sample of the rest. Rare labels count more."""
        signals, truth, weights = self
        chosen, rates = _sample(logits, truth.view(np.uint8), np.count_nonzero(truth) / len(truth), seed)
        # Keeping false labels at some rate divides the odds by it; the offset leaves the fit nothing to make up for.
        offset, importance = logits[chosen] - np.log(rates), weights[chosen] ** _RARITY_POWER
        importance /= importance.mean()
        return Examples(signals.take(chosen, axis=0), offset, truth[chosen].astype(np.float32), importance)


@entry
def _sample(logits: F32, truth: U8, least_rate: float, seed: int) -> tuple[I64, F32]:
    """The chosen pairs, and for each the rate at which false ones with its logit are chosen."""
    chosen, rates, n_chosen = np.empty(len(truth), np.int64), np.empty(len(truth), np.float32), unsigned(0)
    for pair in span(0, len(truth)):
        rates[pair] = min(np.float32(least_rate) + np.float32(8) * fast_exp(logits[pair]), np.float32(1))
    for pair in span(0, len(truth)):
        chosen[n_chosen], rates[n_chosen] = pair, rates[pair]
        n_chosen += unsigned((truth[pair] != 0) | (signed(random_below(2**24, seed, pair)) < rates[pair] * 2**24))
    return chosen[:n_chosen], rates[:n_chosen]


@entry
def kept_signals(table: F32Table, kept: U8) -> F32Table:
    """The marked columns of a table of signals, as rows."""
    signals, n_kept = np.empty((len(kept) + 1, len(table)), np.float32), unsigned(0)
    for pair in span(0, len(kept)):
        for signal in span(0, len(table)):
            signals[n_kept, signal] = table[signal, pair]
        n_kept += unsigned(kept[pair])
    return signals[:n_kept]


@entry
def _blended(signals: F32Table, blend: F32) -> F32:
    logits = np.empty(len(signals), np.float32)
    for pair in span(0, len(signals)):
        logits[pair] = blend[-1] + dense_dot(signals[pair], blend)
    return logits
