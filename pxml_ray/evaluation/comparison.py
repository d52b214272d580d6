"""Several systems scored on the same rows, under one yardstick and the same filters."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import metrics
from ..bootstrap import Gain
from ..data import Dataset, Names
from ..data.encoding import Encoded
from ..data.inputs import label_names_of
from ..errors import InputError
from ..model import Model, checked_evaluation_pair
from ..own_propensities import Propensities, own_weights
from ..params import DEFAULT_A, DEFAULT_B, checked_number
from ..places import without_password
from ..seen import record_of, were_seen
from ..workers.threads import count_threads
from .baselines import nearest_neighbours, popularity
from .scores import Scores
from .systems import Bench, Modelled, Scored

logger = logging.getLogger("pxml_ray")

BASELINES = ("popularity", "knn")
VARIANT = "PSnDCG is the paper's definition; PSnDCG_per_row is that of pyxclib and of napkinXC's psndcg_at_k."
_SPARE_POPULAR = 20  # Beyond the cut-off, for re-weighting to choose from.


class Comparison:
    """Ranks the rows of `test` with each system: a model, what `read_scores` gives, or a matrix in `test`'s label ids.

    Label counts come from `train`, or else from the first model, which also has the default A and B. `reweight` ranks
    every system by its plain score × (1/p)^reweight, whereas `tail_weight` moves only the models' own setting.
    """

    def __init__(
        self,
        test: Dataset,
        systems: Mapping[str, Any],
        train: Dataset | None = None,
        *,
        baselines: Collection[str] = (),
        ks: Iterable[int] = (1, 3, 5),
        a: float | None = None,
        b: float | None = None,
        propensities: Propensities | None = None,
        reweight: float | None = None,
        tail_weight: float | None = None,
        deny: Iterable[str | int] = (),
        drop_seen: bool = False,
        n_jobs: int | None = None,
    ) -> None:
        self.ks, self.train = metrics.checked_cutoffs(ks, 0), train
        self.pair: tuple[float, float] | None = None  # A and B, unless the propensities are the user's own.
        self.notes: list[str] = []
        given = {name: _checked_system(name, system, test) for name, system in systems.items()}
        self.models = {name: system for name, system in given.items() if isinstance(system, Model)}
        self._check_request(given, baselines, reweight, tail_weight)
        if (seen := self._find_seen(test, drop_seen)).any() and drop_seen:
            test = test.take(~seen)
            given = {name: each if isinstance(each, Model) else each.take(~seen) for name, each in given.items()}
        if not test.Y.nnz:
            raise InputError("no test row has a label")

        names = label_space(test, [*given.values(), train])
        known, counts, self.n_training_rows = self._training_counts()
        weights, origin = self._yardstick(known, counts, a, b, propensities)
        counts, denied = np.append(counts, 0)[known.ids_of(names)], names.mask(label_names_of(deny))
        self.bench = Bench(test, names, counts, weights.by_name(names), denied, max(5, *self.ks), count_threads(n_jobs))
        self.heading = f"on {len(test):,} rows, with propensities {origin}"
        self.heading += "" if reweight is None else f"; every system is ranked by score × (1/p)^{reweight:g}"

        given |= {name: self._baseline(name) for name in baselines}
        self.systems = {name: self._system(name, system, reweight) for name, system in given.items()}
        self.powers = {name: tail_weight if reweight is None and name in self.models else reweight for name in given}
        self.answers = {name: system.answers(self.powers[name]) for name, system in self.systems.items()}
        self.scores = self.scores_at(self.ks)
        self.notes += self._cautions(reweight, tail_weight)
        for note in self.notes:
            logger.warning("%s", note)

    def scores_at(self, ks: Collection[int]) -> dict[str, dict[str, float]]:
        """Every metric of every system."""
        truth, weights = self.bench.truth, self.bench.weights
        return {name: metrics.evaluate(truth, found.labels, weights, ks) for name, found in self.answers.items()}

    @cached_property
    def intervals(self) -> dict[str, dict[str, Gain]]:
        """By system and main metric, its value with a 95% bootstrap interval over the rows: its gain over nothing."""
        return {
            name: {metric: Gain.between(each._replace(parts=0 * each.parts), each) for metric, each in terms.items()}
            for name, terms in self._terms.items()
        }

    @cached_property
    def differences(self) -> dict[str, dict[str, Gain]]:
        """For each system after the first, its gain over the first by a paired bootstrap."""
        (_, first), *others = self._terms.items()
        return {
            name: {metric: Gain.between(first[metric], terms[metric]) for metric in terms} for name, terms in others
        }

    def report(self) -> str:
        """One self-contained HTML page."""
        from .report import render

        return render(self)

    @cached_property
    def _terms(self) -> dict[str, dict[str, metrics.Terms]]:
        main = dict.fromkeys([f"P@{self.ks[0]}", *(f"{name}@{self.ks[-1]}" for name in ("P", "nDCG", "PSP", "PSnDCG"))])
        return {
            name: {metric: metrics.terms(metric, self.bench.truth, found.labels, self.bench.weights) for metric in main}
            for name, found in self.answers.items()
        }

    def _check_request(
        self, given: Collection[str], baselines: Collection[str], reweight: float | None, tail_weight: float | None
    ) -> None:
        if unknown := [name for name in baselines if name not in BASELINES or name in given]:
            raise InputError(f"a baseline is {' or '.join(BASELINES)}, and not also a system's name: {unknown[0]!r}")
        if not given and not baselines:
            raise InputError("there is nothing to score: give a model, a score file or a baseline")
        if self.train is None and ("knn" in baselines or not self.models):
            raise InputError(f"give the training rows with --train, for {'knn' if self.models else 'label counts'}")
        if tail_weight is not None and (reweight is not None or not self.models):
            raise InputError("--tail-weight acts on models alone, and --reweight takes its place for every system")
        checked_number("tail_weight", reweight or 0)

    @cached_property
    def _encoded(self) -> Encoded:
        assert self.train is not None
        return Encoded.of(self.train)

    def _find_seen(self, test: Dataset, dropped: bool) -> NDArray[np.bool_]:
        """The test rows that any system is known to have been trained on."""
        found = {}
        for name, model in self.models.items():
            features = model.features(test.features_like(model))
            found[f" of {name}"] = were_seen(model.seen_rows, test.X, features, model.vocabulary)
        if self.train is not None:
            features = self._encoded.features(test.replace(X=test.features_like(self.train)))
            found[""] = were_seen(record_of(self._encoded), test.X, features, self._encoded.vocabulary)
        seen: NDArray[np.bool_] = np.any([*found.values()], axis=0)
        if seen.any():
            alike = all(np.array_equal(seen, each) for each in found.values())
            whose = "" if alike else " and".join(name for name, each in found.items() if each.any())
            fate = "They were left out." if dropped else "--drop-seen leaves them out."
            self.notes.append(f"{seen.sum():,} of {len(test):,} test rows were also training rows{whose}. {fate}")
        return seen

    def _training_counts(self) -> tuple[Names, NDArray[np.int64], int]:
        if self.train is not None:
            return self.train.label_names, self._encoded.label_counts, len(self.train)
        first = next(iter(self.models.values()))
        return first.label_names, first.label_counts, first.n_rows

    def _yardstick(
        self, names: Names, counts: NDArray[np.int64], a: float | None, b: float | None, own: Propensities | None
    ) -> tuple[metrics.Weights, str]:
        first, by_formula = next(iter(self.models.values()), None), (a, b) != (None, None)
        if own is not None and by_formula:
            raise InputError("give either propensities or A and B")
        if own is not None:
            return own_weights(own, names, counts), f"from {without_password(own)}" if isinstance(
                own, str
            ) else "of your own"
        if first and first.own_weights is not None and not by_formula:
            return first.own_weights, "of your own, as given in training"
        usual = (first.evaluation_a, first.evaluation_b) if first else (DEFAULT_A, DEFAULT_B)
        self.pair = a, b = checked_evaluation_pair(usual[0] if a is None else a, usual[1] if b is None else b)
        return metrics.Weights.from_counts(counts, self.n_training_rows, a, b, names), f"at A = {a:g}, B = {b:g}"

    def _baseline(self, name: str) -> Scores:
        bench = self.bench
        if name == "popularity":
            excluded = bench.excluded(bench.names)
            n_excluded = np.zeros(len(bench.test), np.int64) if excluded is None else np.diff(excluded.indptr)
            shares = np.where(bench.denied, 0, bench.counts / self.n_training_rows)
            return popularity(shares, bench.names, bench.depth + _SPARE_POPULAR + n_excluded)
        assert self.train is not None
        rows = self._encoded.features(bench.test.replace(X=bench.test.features_like(self.train)))
        if not rows.n_columns:
            raise InputError("knn needs the rows' features, and these files have only labels")
        return nearest_neighbours(self._encoded.X, self._encoded.Y, rows, self.train.label_names)

    def _system(self, name: str, given: Model | Scores, reweight: float | None) -> Modelled | Scored:
        if isinstance(given, Model):
            model = Modelled(self.bench, given)
            return model if reweight is None else model.plain_scores()
        if reweight is not None and given.plain is None:
            raise InputError(f"{name}: re-weighting needs scores from 0 up, such as probabilities")
        return Scored.of(self.bench, given)

    def _cautions(self, reweight: float | None, tail_weight: float | None) -> Iterator[str]:
        weighted = any(
            model.params.tail_weight if tail_weight is None else tail_weight for model in self.models.values()
        )
        if weighted and reweight is None and len(self.models) < len(self.systems):
            yield "Only the models lean towards rare labels, by their tail weight: --reweight 1 treats all alike."
        until = self.bench.test.reading.trained_until
        for name, model in self.models.items():
            if until is not None and (model.reading.trained_until or -np.inf) > until:
                yield f"{name} was trained on events after the cut of these test rows: name it first."
        if any(scores[f"PSP_raw@{k}"] > 1 for scores in self.scores.values() for k in self.ks):
            yield "A raw PSP is above 100%: fewer labels are missing than 1/p implies. pxml propensity fits it."


def label_space(test: Dataset, others: Iterable[Any]) -> Names:
    """The labels of `test`, and then those that only the others have."""
    names = test.label_names
    for other in filter(None, others):
        if other.label_names.starts_with(names):
            names = other.label_names
        elif not names.starts_with(other.label_names):
            names = names.extended(other.label_names)
    return names


def _checked_system(name: str, system: Any, test: Dataset) -> Model | Scores:
    if isinstance(model := getattr(system, "model_", system), Model):
        return model
    scores = system if isinstance(system, Scores) else Scores.of(system, test.label_names)
    if scores.labels.n_rows > len(test) and scores.labels.indptr[len(test)] == len(scores.scores):
        scores = scores._replace(labels=scores.labels.slice(0, len(test)))  # Blank lines at the end of a file.
    if scores.labels.n_rows != len(test):
        raise InputError(f"{name} has {scores.labels.n_rows:,} rows, but there are {len(test):,} test rows")
    for row, (own, wanted) in enumerate(zip(scores.ids or (), test.ids or (), strict=False), 1):
        if str(own) != str(wanted):
            raise InputError(f"{name}: row {row} has the id {own!r:.60}, but that test row's is {wanted!r:.60}")
    if len(scores.scores) and (test.label_names.ids_of(scores.label_names) < 0).all():
        raise InputError(f"{name}: none of its labels, such as {scores.label_names[0]!r:.60}, is a label of the data")
    return scores
