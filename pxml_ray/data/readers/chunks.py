"""Cutting a large file into chunks of a few megabytes, each of which is a file of the same format."""

from collections.abc import Iterator
from io import BytesIO
from typing import NamedTuple

from ...errors import InputError
from .rows import is_fenced
from .source import Source

_CHUNK_BYTES = 2**22
_MOST_PARQUET_ROWS = 2**16  # Parquet's sizes count a repeated value once.


class Chunk(NamedTuple):
    content: bytes
    n_repeated: int = 0  # It starts with so many of the file's first bytes, from which readers tell the layout.


def chunks_of(source: Source, format: str) -> Iterator[Chunk] | None:
    """None if the file is small, or cannot be cut."""
    if source.path.stat().st_size <= _CHUNK_BYTES or format == "xlsx":
        return None
    if format == "parquet":
        return _parquet_chunks(source)
    return None if is_fenced(source) else _text_chunks(source, has_quotes=format == "csv")


def _text_chunks(source: Source, has_quotes: bool) -> Iterator[Chunk]:
    """A cut within a row, as in a JSON array, is a fault in the chunk before it. So no row can be misread."""
    head = "\n".join([*source.head, ""]).encode()
    head = head[: _end_of_rows(head)] if has_quotes else head
    start, left = b"", b""
    for block in source.blocks():
        text = left + block
        end = _end_of_rows(text) if has_quotes else len(text)
        yield Chunk(start + text[:end], len(start))
        start, left = head, text[end:]
    if left:
        yield Chunk(start + left, len(start))


def _end_of_rows(lines: bytes) -> int:
    """Where the last line ends that leaves no quote open. If there is none, the quote is taken for plain text."""
    end, n_quotes = len(lines), lines.count(b'"')
    while n_quotes % 2:
        start = lines.rfind(b"\n", 0, end - 1) + 1
        end, n_quotes = start, n_quotes - lines.count(b'"', start, end)
    return end or len(lines)


def _parquet_chunks(source: Source) -> Iterator[Chunk]:
    """Rows are written anew, since one row group may be the whole file."""
    import pyarrow
    import pyarrow.parquet

    with source.binary() as file:
        try:
            parquet = pyarrow.parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            size = sum(parquet.metadata.row_group(group).total_byte_size for group in range(parquet.num_row_groups))
            n_rows = min(parquet.metadata.num_rows * _CHUNK_BYTES // max(size, 1) + 1, _MOST_PARQUET_ROWS)
            for batch in parquet.iter_batches(n_rows):
                plain = {"compression": "none", "use_dictionary": False, "write_statistics": False}
                pyarrow.parquet.write_table(pyarrow.table(batch), chunk := BytesIO(), **plain)
                yield Chunk(chunk.getvalue())
        except pyarrow.ArrowException as error:
            raise InputError(str(error)) from None
