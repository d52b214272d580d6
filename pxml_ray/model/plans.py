"""For each kind of input, how its views and sources are chosen."""

from collections.abc import Callable
from functools import partial

import numpy as np

from ..data import Dataset
from ..data.kinds import ITEMS, NUMBERS, TEXTS, InputKind
from ..data.packed_list import by_block
from ..errors import InputError
from ..features.base import ViewSpec
from ..features.field_views import field_values
from ..params import DEFAULT_METHOD, Params
from ..ranking.plan import Plan
from ..ranking.training_set import MATRIX_PLAN
from ..workers import Workers
from .design import Design, Probe
from .examples import read_examples
from .log_design import log_design
from .ngram_trial import NGRAM_FIELDS, Ngrams, are_ngrams_open, choose_ngrams
from .numeric_plans import numeric_plan
from .text_plans import given_terms, text_plan

_FIELD_OPTIONS = "category_column", "number_column", "vector_column"


def plain_design(dataset: Dataset) -> Design:
    """One view of the whole input, chosen with no trial."""
    return _PLAIN[dataset.kind](dataset)


def choose_design(dataset: Dataset, params: Params, workers: Workers) -> Design:
    """What `Model.fit` trains by default. A planner may train small models on `workers` to choose."""
    _check_options(dataset, params.method)
    examples = read_examples(path, dataset, workers) if (path := dataset.reading.calibrate_on) else None
    planner = _PLANNERS.get(dataset.kind)
    design = plain_design(dataset) if planner is None else planner(dataset, params, workers)
    if examples is None:
        return design
    return (
        design._replace(examples=examples) if design.plan.reads_passages else design._replace(probes=(Probe(examples),))
    )


def _check_options(dataset: Dataset, method: str) -> None:
    """Refuse an option that would have no effect."""
    given = [name for name in (*_FIELD_OPTIONS, "encoder", "calibrate_on") if getattr(dataset.reading, name)]
    for name in given:
        option = f"--{name.replace('_', '-')}"
        if name in _FIELD_OPTIONS and dataset.kind is not TEXTS:
            continue  # They made its matrix.
        if method != DEFAULT_METHOD:
            raise InputError(f"{option} needs the method {DEFAULT_METHOD}, not {method}")
        if (name == "encoder" and dataset.kind is not TEXTS) or dataset.log is not None:
            raise InputError(f"{option} does not apply to {'a log' if dataset.log is not None else dataset.kind}")


def _check_fields(dataset: Dataset, workers: Workers) -> None:
    """Refuse fields that the rows were not read with, and rows that hold nothing."""
    roles = {field: option for option in _FIELD_OPTIONS for field in getattr(dataset.reading, option) or ()}
    if roles and not sum(by_block("Checking fields", partial(_has_values, roles), dataset.X, workers)):
        raise InputError(f"no training row has a value in {' or '.join(map(repr, roles))}")
    if not roles and dataset.reading.fields and not any(text.strip() for text in dataset.X):
        raise InputError("the training rows hold no words")


def _has_values(roles: dict[str, str], inputs: list[str]) -> bool:
    has_values = False
    for field, option in roles.items():
        values = field_values(inputs, field)
        if any(isinstance(value, str) for value in values):
            raise InputError(
                f"the rows have {field!r} as a text; give {option} to read_dataset, or give fit the records themselves"
            )
        has_values = has_values or any(value is not None and np.size(value) for value in values)
    return has_values


def _plain_texts(dataset: Dataset) -> Design:
    plan = Plan.of_view(ViewSpec("terms", "text", given_terms(dataset)))
    return Design(plan, learns_names=dataset.reading.learn_names is not False)


def _chosen_texts(dataset: Dataset, params: Params, workers: Workers) -> Design:
    """The published methods read one view."""
    design = _plain_texts(dataset)
    _check_fields(dataset, workers)
    if params.method != DEFAULT_METHOD:
        return design
    ngrams = Ngrams.NOWHERE
    if are_ngrams_open(dataset.reading):
        ngrams = NGRAM_FIELDS.get(params.ngram_fields) or choose_ngrams(dataset, params.random_state, workers)
    return design._replace(plan=text_plan(dataset, ngrams, params.phrase_length))


def _chosen_items(dataset: Dataset, params: Params, workers: Workers) -> Design:
    """Rows that come with no log have no events to learn from, and the published methods are a forest alone."""
    if dataset.log is None or params.method != DEFAULT_METHOD:
        return plain_design(dataset)
    return log_design(dataset, dataset.log, params.random_state, params.window_share, workers.spool)


def _chosen_numbers(dataset: Dataset, params: Params, workers: Workers) -> Design:
    return Design(numeric_plan(dataset)) if params.method == DEFAULT_METHOD else plain_design(dataset)


_PLAIN: dict[InputKind, Callable[[Dataset], Design]] = {
    TEXTS: _plain_texts,
    ITEMS: lambda _: Design(Plan.of_view(ViewSpec("items", "items", {}))),
    NUMBERS: lambda _: Design(MATRIX_PLAN),
}
_PLANNERS: dict[InputKind, Callable[[Dataset, Params, Workers], Design]] = {
    TEXTS: _chosen_texts,
    ITEMS: _chosen_items,
    NUMBERS: _chosen_numbers,
}
