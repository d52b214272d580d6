"""Millions of texts, records or ids with no Python object for each, and passes over them as jobs."""

import json
from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from ..kernels.jit import I64, U8
from ..runtime.spool import Spool
from ..workers import Workers
from ..workers.threads import ThreadWorkers
from .inputs import Record
from .names import Names
from .strings import gather

Positions = NDArray[np.integer[Any]]

_BLOCK_BYTES = 2**22


class LazyList(Sequence[Any]):
    """A read-only list whose values are made from arrays each time that they are asked for. Its parts share those."""

    @abstractmethod
    def part(self, positions: Positions | slice) -> Self: ...

    @abstractmethod
    def __iter__(self) -> Iterator[Any]: ...

    def __getitem__(self, index: Any) -> Any:
        return self.part(index) if isinstance(index, slice) else next(iter(self.part(np.array([index]))))


@dataclass(frozen=True, eq=False, repr=False)
class PackedList(LazyList):
    """Each value is JSON, which spells out any NUL and tells a number from a string, and is ended by a zero byte."""

    text: U8
    starts: I64  # Of each value in `text`, and the end of the last.
    order: I64  # Those of them that the list has.

    @classmethod
    def of(cls, values: Iterable[Any]) -> Self:
        if isinstance(values, cls):
            return values.compact()
        encode = json.JSONEncoder(ensure_ascii=False, default=np.ndarray.tolist).encode
        return cls.of_text(Names.of([encode(_to_json(value)) for value in values]).text)

    @classmethod
    def of_text(cls, text: U8) -> Self:
        pieces = range(0, len(text), _BLOCK_BYTES)
        ends = [np.flatnonzero(text[start : start + _BLOCK_BYTES] == 0) + (start + 1) for start in pieces]
        starts = np.concatenate([np.zeros(1, np.int64), *ends])
        return cls(text, starts, np.arange(len(starts) - 1))

    def compact(self) -> Self:
        """With only its own values in `text`, and in their order."""
        if not len(self) or (np.diff(self.order) != 1).any():
            return self.of_text(gather(self.text, self.starts, 0, np.ascontiguousarray(self.order)))
        starts = self.starts[self.order[0] : self.order[-1] + 2]
        return type(self)(self.text[starts[0] : starts[-1]], starts - starts[0], np.arange(len(self)))

    def blocks(self) -> Iterator[Self]:
        """At least one run of values, each compact and of a few megabytes."""
        ends = np.cumsum(self.starts[self.order + 1] - self.starts[self.order])
        cuts = np.flatnonzero(np.diff(ends // _BLOCK_BYTES)) + 1
        return (self[start:stop].compact() for start, stop in pairwise([0, *cuts.tolist(), len(self)]))

    def __len__(self) -> int:
        return len(self.order)

    def part(self, positions: Positions | slice) -> Self:
        return replace(self, order=self.order[positions])

    def __iter__(self) -> Iterator[Any]:
        return chain.from_iterable(_decoded(block.text) for block in self.blocks())


AnyList = (list, LazyList)  # For `isinstance`: rows that are not a matrix.


def picked(values: Sequence[Any], positions: Positions) -> Sequence[Any]:
    return values.part(positions) if isinstance(values, LazyList) else list(map(values.__getitem__, positions.tolist()))


def concatenated(lists: Sequence[Sequence[Any]], spool: Spool) -> Any:
    """A PackedList if any of them is one, and otherwise a list."""
    if not any(isinstance(values, PackedList) for values in lists):
        return list(chain.from_iterable(lists))
    whole = PackedList.of_text(spool.joined([PackedList.of(values).text for values in lists]))
    return PackedList(whole.text, spool.moved(whole.starts), spool.moved(whole.order))


def by_block[Result](
    stage: str, work: Callable[[list[Any]], Result], values: Sequence[Any], workers: Workers | None
) -> Iterator[Result]:
    """`work` of each block of a PackedList, as jobs. Any other list is one block, which stays in this process."""
    if not isinstance(values, PackedList):
        return iter([work(values)])  # type: ignore[arg-type]
    return (workers or ThreadWorkers()).stream(stage, _on_block, (work,), (block.text for block in values.blocks()))


def mapped(
    stage: str, function: Callable[[Any], Any], dtype: type, values: Sequence[Any], workers: Workers | None
) -> NDArray[Any]:
    """An array with `function` of each value."""

    def work(block: list[Any]) -> NDArray[Any]:
        return np.fromiter(map(function, block), dtype, len(block))

    return np.concatenate(list(by_block(stage, work, values, workers)))


def _on_block[Result](work: Callable[[list[Any]], Result], text: U8) -> Result:
    return work(_decoded(text))


def _decoded(text: U8) -> list[Any]:
    listed = str(text[:-1].data, "utf-8", "surrogatepass").replace("\0", ",")
    return json.loads(f"[{listed}]", object_hook=_from_json)  # type: ignore[no-any-return]


def _to_json(value: Any) -> Any:
    """A record's text is left out if its fields give it, as they mostly do."""
    if not isinstance(value, Record):
        return value
    return {"record": [None if value == _of_texts(value.fields) else str(value), *value.fields.items()]}


def _from_json(value: dict[str, Any]) -> Any:
    if "record" not in value:
        return value
    text, *pairs = value["record"]
    fields = {name: _vector_or_same(field) for name, field in pairs}
    record = _of_texts(fields) if text is None else Record(text)
    record.fields = fields
    return record


def _of_texts(fields: Any) -> Record:
    return Record.of(fields, [name for name, field in fields.items() if isinstance(field, str)])


def _vector_or_same(field: Any) -> Any:
    """JSON makes a list of a vector, as of categories."""
    return np.array(field, np.float32) if isinstance(field, list) and field and not isinstance(field[0], str) else field
