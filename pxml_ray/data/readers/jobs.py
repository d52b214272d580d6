"""Parsing files, or chunks of one, as jobs. Each job is sent its bytes, so no node needs to see the files."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError
from ...kernels.jit import U8
from ...workers import Workers
from ..packed_list import PackedList, concatenated
from .chunks import Chunk, chunks_of
from .opening import blaming, without_collections
from .source import Source

_MOST_BYTES = 2**27  # A job holds all that its file gives.


class _Sent(NamedTuple):
    name: str
    encoding: str | None
    content: U8
    argument: Any


class _Copy(Source):
    """Keeps its notices for the driver to give."""

    def __init__(self, name: str, path: Path, encoding: str | None) -> None:
        super().__init__(name, path, encoding)
        self.kept: list[str] = []

    def notice(self, message: str) -> None:
        self.kept.append(message)


def read_as_jobs[Argument, Result](
    read: Callable[[Source, Argument], Result], arguments: Mapping[Source, Argument], workers: Workers | None
) -> dict[Source, Result]:
    """`read` of each file with its argument. Arrays in the results may not outlast the workers.

    The result lacks the files that the caller is to read itself: a lone one, large ones, and those from the first with
    a fault on. So a fault is reported in its turn, and just as it is without workers.
    """
    sources = [source for source in arguments if source.path.is_file() and source.path.stat().st_size <= _MOST_BYTES]
    if workers is None or len(sources) < 2:
        return {}
    sent = (_Sent(each.name, each.encoding, np.fromfile(each.path, np.uint8), arguments[each]) for each in sources)
    results = {}
    for outcome, source in zip(workers.stream("Reading files", _read_copy, (read,), sent), sources, strict=True):
        if outcome is None:
            break
        results[source], notices = outcome
        for notice in notices:
            source.notice(notice)
    return results


def read_in_chunks[Row, Result](
    source: Source, format: str, rows: Callable[[Source], Iterable[Row]], gather: Callable[[Iterator[Row]], Result]
) -> list[Result] | None:
    """`gather` of the `rows` of each chunk of a large file, as jobs for the source's workers.

    None if the caller is to read the whole file: it has no workers, cannot be cut, or has a fault.
    """
    if source.workers is None or (chunks := chunks_of(source, format)) is None:
        return None
    read, outcomes = partial(_own_rows, rows, gather), []
    for outcome in source.workers.stream("Reading chunks", _read_copy, (read,), _sent_chunks(chunks, source)):
        if outcome is None:
            return None
        outcomes.append(outcome)
    for _, notices in outcomes:
        for notice in notices:
            source.notice(notice)
    return [result for result, _ in outcomes]


def packed_columns[Row](columns: Callable[[Iterator[Row]], list[list[Any]]], rows: Iterator[Row]) -> list[PackedList]:
    """The `columns` of a chunk's rows, for its job to return."""
    return list(map(PackedList.of, columns(rows)))


def joined_columns(chunks: list[list[PackedList]], source: Source) -> list[PackedList]:
    """Each column of the whole file, from the `packed_columns` of its chunks."""
    assert source.workers is not None
    return [concatenated(column, source.workers.spool) for column in zip(*chunks, strict=True)]


def _sent_chunks(chunks: Iterator[Chunk], source: Source) -> Iterator[_Sent | None]:
    """None stands for a fault that is found in cutting."""
    try:
        with blaming(source):
            for content, n_repeated in chunks:
                yield _Sent("chunk", None, np.frombuffer(content, np.uint8), n_repeated)
    except InputError:
        yield None


def _own_rows[Row, Result](
    rows: Callable[[Source], Iterable[Row]], gather: Callable[[Iterator[Row]], Result], chunk: Source, n_repeated: int
) -> Result:
    """The rows in the bytes that a chunk repeats belong to the first chunk."""
    start = _Copy(chunk.name, chunk.path.with_name("start"), None)
    with chunk.path.open("rb") as file:
        start.path.write_bytes(file.read(n_repeated))
    return gather(islice(rows(chunk), sum(1 for _ in rows(start)) if n_repeated else 0, None))


@without_collections()
def _read_copy[Result](read: Callable[[Source, Any], Result], sent: _Sent | None) -> tuple[Result, list[str]] | None:
    """The result and the notices, or None after a fault."""
    if sent is None:
        return None
    with TemporaryDirectory(prefix="pxml-") as folder:
        source = _Copy(sent.name, Path(folder, "copy"), sent.encoding)
        source.path.write_bytes(sent.content.data)
        try:
            with blaming(source):
                return read(source, sent.argument), source.kept
        except InputError:
            return None
