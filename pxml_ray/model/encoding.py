"""A Dataset as the matrices that a ranker is trained from. Training, sweeps and baselines all go through here."""

from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..data import Dataset, Names
from ..data.concepts import Concept, Concepts, Name
from ..data.identity import row_hashes
from ..data.labels import ones_at, renumbered, used_labels
from ..data.names import MAX_COLUMNS
from ..data.packed_list import concatenated
from ..errors import InputError
from ..features.rows import Rows
from ..features.views import Views
from ..ranking.plan import Plan
from ..ranking.sources.table import SOURCES
from ..ranking.training_set import Fold, TrainingSet
from ..sparse import Csr, as_csr, stack_rows
from ..workers import Workers
from ..workers.threads import ThreadWorkers
from .design import Design, Probe
from .exclusions import exclusions
from .plans import plain_design


class Encoded(NamedTuple):
    """After the Dataset's own `n_rows`, which `label_counts` counts, `data` may have a row of names for each label."""

    views: Views
    data: TrainingSet
    label_counts: NDArray[np.int64]
    n_rows: int

    @classmethod
    def of(cls, dataset: Dataset, design: Design | None = None, workers: Workers | None = None) -> Self:
        """Fit the views of `design`, which by default is the plain one for this kind of input."""
        plan, probes, learns_names, sample, examples = design or plain_design(dataset)
        if (n_labels := len(names := dataset.label_names)) > MAX_COLUMNS:
            raise InputError(f"there are {n_labels:,} labels, counting unused ids; the limit is {MAX_COLUMNS:,}")
        all_labels, concepts = as_csr(dataset.Y, "Y"), _concepts(dataset)
        Y = all_labels if sample is None else _labels_by(names, sample)
        dataset = sample or dataset
        inputs, workers = dataset.X, workers or ThreadWorkers()
        if learns_names and dataset.display_names is not None:
            named = {label: _all_names(concept) for label, concept in enumerate(concepts or ()) if concept.names}
            inputs = concatenated([inputs, list(named.values())], workers.spool)
            Y = stack_rows(
                [Y, ones_at(np.arange(len(named)), np.array(list(named), int), len(named), Y.n_columns)], workers.spool
            )
        views, rows = Views.fit(plan.views, inputs, workers)
        hashes = workers.spool.moved(row_hashes(inputs, workers))
        is_name = np.repeat([False, True], [len(dataset), Y.n_rows - len(dataset)])
        data = TrainingSet(plan, _needed(rows, plan), Y, hashes, is_name, names, concepts, dataset.log)
        view_idf = {name: view.idf for name, view in views.items() if view.idf is not None}
        data = replace(data, all_labels=all_labels if sample else None, view_idf=view_idf)
        encoded = cls(views, data, workers.spool.moved(all_labels.column_counts()), all_labels.n_rows)
        folds, own = tuple(map(encoded._fold, probes)), None if examples is None else encoded._fold(Probe(examples))
        return encoded._replace(data=replace(data, folds=folds, examples=own))

    def rows(self, dataset: Dataset) -> Rows:
        """Other rows, such as validation rows, in the same views."""
        return _needed(self.views.encode(dataset.X), self.data.plan)

    def _fold(self, probe: Probe) -> Fold:
        later, names = probe.rows, self.data.label_names
        exclude = exclusions(names, later.X, len(later), later.exclude, later.reading.repeats)
        earlier = None if probe.earlier is None else self._other_set(probe.earlier)
        return Fold(self.rows(later), _labels_by(names, later), exclude, earlier)

    def _other_set(self, dataset: Dataset) -> TrainingSet:
        Y, hashes = _labels_by(self.data.label_names, dataset), row_hashes(dataset.X)
        is_name = np.zeros(len(dataset), bool)
        rows = Rows({name: view.encode_for_training(dataset.X) for name, view in self.views.items()}, dataset.X)
        return replace(
            self.data, rows=_needed(rows, self.data.plan), Y=Y, groups=hashes, is_name=is_name, log=dataset.log
        )


def _concepts(dataset: Dataset) -> Concepts | None:
    if dataset.concepts is not None or dataset.display_names is None:
        return dataset.concepts
    return Concepts.of(Concept((Name(name),) if name else ()) for name in dataset.display_names)


def _all_names(concept: Concept) -> str:
    return "; ".join(dict.fromkeys(name.text for name in concept.names))


def _needed(rows: Rows, plan: Plan) -> Rows:
    """Without the inputs, which are large, unless a source reads them."""
    are_read = plan.reads_passages or any(SOURCES[source.kind].reads_inputs for source in plan.sources)
    return rows if are_read else Rows(rows.views)


def _labels_by(names: Names, dataset: Dataset) -> Csr:
    """The rows' labels with the ids of `names`. Others are left out."""
    used, own = used_labels(Y := as_csr(dataset.Y, "Y"), dataset.label_names)
    return renumbered(Y, used, names.find(own), len(names))
