"""Several sources asked together: their proposals make one shortlist, and their signals one table."""

from collections.abc import Mapping
from itertools import accumulate, pairwise

from ...features.rows import Rows
from ..calibrator.calibrator import new_table
from .base import Evidence, Witness
from .shortlist import Scratch, union


class Panel[Member: Witness]:
    """`members` are asked in order, and at least one must propose labels.

    `powers` has, by name, the power of the feature values that a member reads. It is 1 for the others.
    """

    def __init__(self, members: Mapping[str, Member], powers: Mapping[str, float] | None = None) -> None:
        self.members, self.powers = dict(members), dict.fromkeys(members, 1.0) | dict(powers or {})
        self.signals = tuple(f"{name}.{signal}" for name, member in members.items() for signal in member.signals)
        self._places = {name: place for place, name in enumerate(self.signals)}
        bounds = pairwise(accumulate((len(member.signals) for member in members.values()), initial=0))
        self._spans = [
            (member, self.powers[name], slice(*span))
            for (name, member), span in zip(members.items(), bounds, strict=True)
        ]

    def evidence(self, rows: Rows, size: int, scratch: Scratch) -> Evidence:
        proposals, labels = [], None
        for member, power, _ in self._spans:
            proposals.append(proposal := member.propose(rows.powered(power), size, scratch))
            if proposal is not None:
                labels = proposal.labels if labels is None else union(labels, proposal.labels, scratch)
        assert labels is not None
        evidence = Evidence(labels, new_table(len(self.signals), len(labels.indices)), self._places)
        for (member, power, span), proposal in zip(self._spans, proposals, strict=True):
            member.measure(rows.powered(power), proposal, evidence, evidence.table[span], scratch)
        return evidence
