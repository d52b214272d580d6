"""From batches of rows to their encoded answers, in order: in this process, or on a cluster if there are many."""

from collections.abc import Generator, Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from ..data import Dataset
from ..model import Model
from ..workers.backends import count_actors
from ..workers.threads import count_threads
from .answer_formats import AnswerFormat

_ANSWERS_PER_BATCH = 250_000
_MOST_LOCAL_BATCHES = 4  # They take less time than actors need to start.


class Question(NamedTuple):
    """What every row is asked."""

    model: Model
    k: int
    tail_weight: float | None
    filters: dict[str, Any]
    format: AnswerFormat


class _Batch(NamedTuple):
    first_row: int
    X: Any
    ids: Sequence[Any] | None
    exclude: list[list[str]] | None


def encoded_answers(
    question: Question, datasets: Iterable[Dataset], n_jobs: int | None, address: str | None
) -> Generator[bytes]:
    batches = _batches(datasets, max(_ANSWERS_PER_BATCH // question.k, 1))
    first = list(islice(batches, _MOST_LOCAL_BATCHES + 1 if address else 0))
    if len(first) <= _MOST_LOCAL_BATCHES:
        yield from (_answer(question, count_threads(n_jobs), batch) for batch in chain(first, batches))
        return
    from ..runtime import ray_session
    from ..workers.actors import RayWorkers

    with ray_session(address), RayWorkers(count_actors(n_jobs)) as workers:
        yield from workers.stream("Predicting", _answer, (question, 1), chain(first, batches))


def _batches(datasets: Iterable[Dataset], size: int) -> Iterator[_Batch]:
    first_row = 0
    for dataset in datasets:
        for start in range(0, len(dataset), size):
            rows = dataset if len(dataset) <= size else dataset.take(slice(start, start + size))
            yield _Batch(first_row, rows.X, rows.ids, rows.exclude)
            first_row += len(rows)


def _answer(question: Question, n_threads: int, batch: _Batch) -> bytes:
    model, k, tail_weight, filters, format = question
    answers: list[Any] = model.answers(batch.X, k, tail_weight, n_threads, exclude=batch.exclude, **filters)
    if batch.ids:
        answers = [{"id": row_id, **answer} for row_id, answer in zip(batch.ids, answers, strict=True)]
    return format.encode(answers, batch.first_row)
