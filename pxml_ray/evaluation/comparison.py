"""Several systems scored on the same rows, under one yardstick and the same filters."""

import logging
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .. import metrics
from ..data import Dataset, Names
from ..data.identity import are_among, row_hashes
from ..data.inputs import label_names_of
from ..errors import InputError
from ..features.rows import Rows
from ..metrics.bootstrap import Gain
from ..metrics.own_propensities import Propensities
from ..model import Model
from ..model.encoding import Encoded
from ..params import checked_number
from ..runtime.cores import CallLimit
from ..workers.threads import count_threads
from .baselines import nearest_neighbours, popularity
from .breakdown import Breakdown
from .log_baselines import LOG_BASELINES, log_baseline
from .scores import Scores
from .systems import Bench, ModelSystem, ScoreSystem
from .verdict import Lead
from .yardstick import Yardstick

logger = logging.getLogger("pxml_ray")

BASELINES = ("popularity", "knn", *LOG_BASELINES)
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
        given = {name: _checked_system(name, system, test) for name, system in systems.items()}
        self.models = {name: system for name, system in given.items() if isinstance(system, Model)}
        self._check_request(given, baselines, reweight, tail_weight)
        with CallLimit(n_threads := count_threads(n_jobs)):
            self._encoded = None if train is None else Encoded.of(train)
            self.yardstick = Yardstick.of(next(iter(self.models.values()), None), train, a, b, propensities)
            self._features = self._features_of(test)
            seen, self.notes = self._find_seen(test, drop_seen)
        if drop_seen and seen.any():
            test = test.take(~seen)
            given = {name: each if isinstance(each, Model) else each.take(~seen) for name, each in given.items()}
            self._features = {name: rows.take(~seen) for name, rows in self._features.items()}
        if not test.Y.nnz:
            raise InputError("no test row has a label")

        names = label_space(test, [*given.values(), train])
        denied = names.mask(label_names_of(deny))
        self.bench = Bench(test, names, *self.yardstick.of_labels(names), denied, max(5, *self.ks), n_threads)
        self.heading = f"on {len(test):,} rows, with propensities {self.yardstick.origin}"
        if reweight is not None:
            self.heading += f"; every system is ranked by score × (1/p)^{reweight:g}"

        given |= {name: self._baseline(name) for name in baselines}
        self.systems = {name: self._system(name, system, reweight) for name, system in given.items()}
        self.answers = {
            name: system.answers([tail_weight if reweight is None and name in self.models else reweight])[0]
            for name, system in self.systems.items()
        }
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

    def breakdown(self) -> Breakdown:
        """Each system's top 5 by label frequency, its calibration and its trade-off."""
        return Breakdown(self.bench, self.systems, self.answers, [*self.models.values(), self.train])

    def report(self) -> str:
        """One self-contained HTML page."""
        from .report import CUTOFFS, render  # Only a report needs Matplotlib.

        deciding = [f"{name}@{self.ks[-1]}" for name in ("PSnDCG", "P")] if self.differences else []
        return render(
            self.breakdown(),
            self.scores_at(CUTOFFS),
            leads=[Lead.of(metric, self._terms) for metric in deciding],
            heading=self.heading,
            variant=VARIANT,
            notes=self.notes,
            n_training_rows=self.yardstick.n_rows,
            intervals=self.intervals,
            differences=self.differences,
        )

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
            raise InputError(
                f"a baseline is one of {', '.join(BASELINES)}, and not also a system's name: {unknown[0]!r}"
            )
        if not given and not baselines:
            raise InputError("there is nothing to score: give a model, a score file or a baseline")
        if self.train is None and ("knn" in baselines or not self.models):
            raise InputError(f"give the training rows with --train, for {'knn' if self.models else 'label counts'}")
        if tail_weight is not None and (reweight is not None or not self.models):
            raise InputError("--tail-weight acts on models alone, and --reweight takes its place for every system")
        checked_number("tail_weight", reweight or 0)

    def _features_of(self, test: Dataset) -> dict[str | None, Rows]:
        """The test rows in the columns of each model and, under None, in those of the training rows."""
        features: dict[str | None, Rows] = {
            name: model.rows(test.features_like(model)) for name, model in self.models.items()
        }
        if self.train is not None and self._encoded is not None:
            features[None] = self._encoded.rows(test.replace(X=test.features_like(self.train)))
        return features

    def _find_seen(self, test: Dataset, dropped: bool) -> tuple[NDArray[np.bool_], list[str]]:
        """The test rows that any system is known to have been trained on, and a note if there are some."""
        if not test.kind.has_copies:
            return np.zeros(len(test), bool), []
        found = {f" of {name}": model.has_seen(test) for name, model in self.models.items()}
        if self.train is not None and self._encoded is not None:
            found[""] = are_among(row_hashes(test.features_like(self.train)), np.sort(self._encoded.data.groups))
        seen: NDArray[np.bool_] = np.any([*found.values()], axis=0)
        if not seen.any():
            return seen, []
        alike = all(np.array_equal(seen, each) for each in found.values())
        whose = "" if alike else " and".join(name or " of --train" for name, each in found.items() if each.any())
        fate = "They were left out." if dropped else "--drop-seen leaves them out."
        return seen, [f"{seen.sum():,} of {len(test):,} test rows were also training rows{whose}. {fate}"]

    def _baseline(self, name: str) -> Scores:
        bench = self.bench
        excluded = bench.excluded(bench.names)
        n_excluded = np.zeros(len(bench.test), np.int64) if excluded is None else np.diff(excluded.indptr)
        depths = bench.depth + _SPARE_POPULAR + n_excluded
        if name == "popularity":
            return popularity(np.where(bench.denied, 0, bench.counts / self.yardstick.n_rows), bench.names, depths)
        if name in LOG_BASELINES:
            return log_baseline(name, bench, depths)
        assert self.train is not None
        assert self._encoded is not None
        if not (rows := self._features[None].first).n_columns:
            raise InputError("knn needs the rows' features, and these files have only labels")
        return nearest_neighbours(self._encoded.data.rows.first, self._encoded.data.Y, rows, self.train.label_names)

    def _system(self, name: str, given: Model | Scores, reweight: float | None) -> ModelSystem | ScoreSystem:
        if isinstance(given, Model):
            return ModelSystem(self.bench, given, self._features[name], reweighted=reweight is not None)
        if reweight is not None and given.plain is None:
            raise InputError(f"{name}: re-weighting needs scores from 0 up, such as probabilities")
        return ScoreSystem.of(self.bench, given)

    def _cautions(self, reweight: float | None, tail_weight: float | None) -> Iterator[str]:
        weighted = any(
            model.params.tail_weight if tail_weight is None else tail_weight for model in self.models.values()
        )
        if weighted and reweight is None and len(self.models) < len(self.systems):
            yield "Only the models lean towards rare labels, by their tail weight: --reweight 1 treats all alike."
        if (period := self.bench.test.period) and period.n_left_out:
            yield (
                f"Left out {period.n_left_out / period.n_events:.1%} of the {period.n_events:,} events after the cut: "
                "their users have nothing to predict from, or nothing new to predict."
            )
        until = self.bench.test.reading.trained_until
        for name, model in self.models.items():
            if until is not None and (model.reading.trained_until or -np.inf) > until:
                yield f"{name} was trained on events after the cut of these test rows: name it first."
        if any(scores[f"PSP_raw@{k}"] > 1 for scores in self.scores.values() for k in self.ks):
            yield "Fewer labels are missing than the propensities assume (PSP_raw is over 100%); see pxml propensity."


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
