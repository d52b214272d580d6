"""What the reader of a format is asked for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from operator import itemgetter
from pathlib import Path
from typing import Any

from ..options import Reading

_BATCH_ROWS = 10_000
_BATCH_CHARACTERS = 2**23


@dataclass(frozen=True)
class Request:
    """With `labels`, a reader yields one Dataset. Without, it yields small ones, so that memory stays bounded."""

    given: Reading = field(default_factory=Reading)
    earlier: Reading = field(default_factory=Reading)  # The training file's.
    labels: bool = True
    part: str = "all"  # Of a file that holds both training and test rows: "train", "test" or "all".
    spool: Path | None = None  # A folder whose disk may hold a large matrix, in place of memory.
    has_own_options: bool = True  # If not, they were given for another file, and need not all apply.

    @property
    def reading(self) -> Reading:
        return self.given.following(self.earlier)

    def spans(self, n_rows: int) -> list[tuple[int, int]]:
        """The start and stop of each batch, for rows that are not in memory."""
        if self.labels:
            return [(0, n_rows)]
        return [(start, min(start + _BATCH_ROWS, n_rows)) for start in range(0, n_rows, _BATCH_ROWS)]

    def batches[Row](self, rows: Iterable[tuple[Row, int]]) -> Iterator[list[Row]]:
        """Rows, each given with its size, in one list or in several."""
        if self.labels:
            yield list(map(itemgetter(0), rows))
            return
        batch: list[Row] = []
        total = 0
        for row, size in rows:
            if len(batch) == _BATCH_ROWS or total > _BATCH_CHARACTERS:
                yield batch
                batch, total = [], 0
            batch.append(row)
            total += size
        yield batch


def columns_of(rows: list[Any], n_columns: int) -> list[list[Any]]:
    """`zip(*rows)`, which would make an iterator for each of millions of rows."""
    return [list(map(itemgetter(column), rows)) for column in range(n_columns)]
