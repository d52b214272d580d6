"""pfastrexml+: sources propose labels and give signals for them, and a calibrator makes probabilities of those."""

from dataclasses import dataclass, replace
from functools import partial
from typing import Self

import numpy as np

from ...errors import InputError
from ...features.rows import Rows
from ...kernels.jit import I64
from ...params import Params, checked_number
from ...sparse import Csr
from ...storage.schema import Stored
from ..calibrator import Calibrator
from ..data_sizes import Caps, tree_share
from ..passages import FirstStage, PassageStage, fit_passage_stage
from ..rarity import Tail
from ..sizing import ENTRY, Made, Size
from ..sources.base import Reasons, Shape, Source
from ..sources.centroids import FEATURES_PER_LABEL, list_length
from ..sources.matching import NameSource
from ..sources.panel import Panel
from ..sources.shortlist import Scratch
from ..sources.table import SOURCES
from ..training_rows import Training
from .base import Method, Scored, Shortlist
from .plus_training import IDF_POWER, train_sources_and_calibrator

_MOST_HELD_OUT_PAIRS = 2_000_000  # Of a row and a label: the calibrator holds the signals of each.


@dataclass(frozen=True, eq=False)
class Plus(Method):
    sources: Panel[Source]
    calibrator: Calibrator
    passages: PassageStage | None = None
    idf_power = IDF_POWER
    is_calibrated = True
    shortlists_by_tail = False

    @staticmethod
    def n_held_out(n_rows: int, params: Params) -> int:
        return min(n_rows // 4, 4000 + n_rows // 50, 20_000, _MOST_HELD_OUT_PAIRS // params.shortlist_size)

    @staticmethod
    def made_bytes(size: Size, label_counts: I64, params: Params) -> Made:
        caps, members, share = Caps.of(params), params.members, tree_share(size.n_rows, size.n_features)
        n_entries = size.centroid_entries(label_counts, FEATURES_PER_LABEL)
        index, scorers = size.index_bytes(n_entries, list_length(size.n_rows)), size.scorer_bytes(label_counts)
        candidates = size.candidate_bytes(caps.candidates_per_row)
        shortlisting = sum(size.leaf_bytes(each, caps.labels_per_leaf, share) + index + candidates for each in members)
        # The centroids are gone before the shortlisting, and the candidates before the scorers are joined.
        passing = max(ENTRY * n_entries, shortlisting)
        powered = 4 * int(size.n_rows * size.features_a_row) * len({each.feature_power for each in members} - {1})
        kept = sum(size.separator_bytes(each, share) + index + scorers for each in members)
        return Made(passing + powered + sum(map(size.member_bytes, members)), kept + max(scorers - passing, 0))

    @classmethod
    def train(cls, training: Training) -> Self:
        plus = cls(*train_sources_and_calibrator(training))
        if not training.data.plan.reads_passages:
            return plus
        return replace(plus, passages=fit_passage_stage(plus._first_stage(training.params.shortlist_size), training))

    def regrown(self, training: Training) -> Self:
        members, powers = self.sources.members, self.sources.powers
        sources = {name: source.regrown(training.powered(powers[name])) for name, source in members.items()}
        return replace(self, sources=Panel(sources, powers))

    def shortlist(self, rows: Rows, size: int, tail: Tail, scratch: Scratch) -> Shortlist:
        if self.passages and any(is_taken := self.passages.takes(rows)):
            labels = self.passages.shortlist(self._first_stage(size), rows, np.array(is_taken), size, scratch)
        else:
            labels = self._probabilities(size, rows, scratch)
        return Shortlist(labels, labels.data)

    def _probabilities(self, size: int, rows: Rows, scratch: Scratch) -> Csr:
        labels, table, _ = self.sources.evidence(rows, size, scratch)
        return Csr(
            labels.indptr, labels.indices, self.calibrator.probabilities(table, len(labels.indices)), labels.n_columns
        )

    def _first_stage(self, size: int) -> FirstStage:
        names = {name: source for name, source in self.sources.members.items() if isinstance(source, NameSource)}
        return FirstStage(partial(self._probabilities, size), names)

    def score(self, shortlist: Shortlist, tail: Tail, params: Params) -> Scored:
        return Scored(shortlist.labels, shortlist.probabilities, tail, shortlist.probabilities)

    def explain(self, row: Rows, label: int, size: int, tail: Tail, params: Params, scratch: Scratch) -> Reasons:
        evidence, reasons = self.sources.evidence(row, size, scratch), Reasons()
        places = np.flatnonzero(evidence.labels.indices == label)
        for name, source in self.sources.members.items():
            signals = {each: float(evidence.signal(f"{name}.{each}")[at]) for at in places for each in source.signals}
            source.explain(name, row.powered(self.sources.powers[name]), label, signals, reasons)
        for at in places:
            reasons.stages["probability"] = float(self.calibrator.probabilities(evidence.table, int(at) + 1)[at])
        if self.passages and all(self.passages.takes(row)):
            reasons.stages = self.passages.stages(self._first_stage(size), row, label, size, scratch)
        return reasons

    def stored(self) -> Stored:
        kinds = {kind: key for key, kind in SOURCES.items()}
        sources = [
            Stored.of(kind=kinds[type(source)], name=name, feature_power=self.sources.powers[name]) | source.stored()
            for name, source in self.sources.members.items()
        ]
        return Stored.of(
            sources=sources, calibrator=self.calibrator.stored(), passages=self.passages and self.passages.stored()
        )

    @classmethod
    def restore(cls, stored: Stored, params: Params, shape: Shape) -> Self:
        sources: Panel[Source] = Panel({})
        for part in stored.parts("sources"):
            source = part.choice("kind", SOURCES).restore(part, shape._replace(earlier_signals=sources.signals))
            name, power = part.setting("name", str), checked_number("feature_power", part.number("feature_power"))
            sources = Panel(sources.members | {name: source}, sources.powers | {name: power})
        if all(type(source).propose is Source.propose for source in sources.members.values()):
            raise InputError("none of its sources proposes labels")
        plus = cls(sources, Calibrator.restore(stored.part("calibrator"), sources.signals))
        if not stored.has("passages"):
            return plus
        first = plus._first_stage(params.shortlist_size)
        return replace(plus, passages=PassageStage.restore(stored.part("passages"), first, shape.n_labels))
