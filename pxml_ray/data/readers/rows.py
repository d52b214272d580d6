"""The rows of CSV, Parquet and JSON files as their libraries give them, with faults as InputError."""

import csv
import json
import re
from collections.abc import Callable, Iterator
from typing import Any

import orjson

from ...errors import InputError
from .headers import FENCE, TITLE_ROWS, Row
from .limits import MAX_JSON, MAX_LINE
from .source import Source

_ONE_DOCUMENT = re.compile(r'\s*(\[|\{\s*$|\{\s*"[^"]*"\s*:\s*\[\s*$|\{\s*"(data|records|rows)"\s*:\s*\[\s*\{)')
_SPACE = re.compile(r"\s*")


def csv_rows(source: Source, delimiter: str, has_quotes: bool = True) -> Iterator[Row]:
    lines = unfenced_lines(source)
    if delimiter == "::" or not has_quotes:
        yield from (line.removesuffix("\n").split(delimiter) for line in lines)
        return
    csv.field_size_limit(MAX_LINE)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    end = 0
    try:
        for row in reader:
            if reader.line_num - end > 1 and (joined := _joined_by_quotes(row, delimiter)):
                yield from _apart(source, row, joined, delimiter)
            else:
                yield row
            end = reader.line_num
    except csv.Error:
        source.line = end + 1
        advice = ", or give --format tsv if quotes are plain text" if delimiter == "\t" else ""
        raise InputError(
            f'a quoted cell does not end in its quote; write a quote within a cell as ""{advice}'
        ) from None


def _joined_by_quotes(row: list[str], delimiter: str) -> list[Row]:
    """The lines of a row that spans several, if each would be a whole row by itself."""
    lines = delimiter.join(f'"{cell}"' if "\n" in cell else cell for cell in row).split("\n")
    rows: list[Row] = [line.split(delimiter) for line in lines if line]
    return rows if len(row) > 1 and all(len(cells) == len(row) for cells in rows) else []


def _apart(source: Source, row: Row, lines: list[Row], delimiter: str) -> list[Row]:
    """A text seldom has a tab on each line, but it may well have a comma."""
    if delimiter == "\t":
        source.notice("quotes that would have joined several whole rows into one were taken as plain text.")
        return lines
    if len(lines) > 2 or len(row) > 2:
        source.notice('a quoted cell spans lines that look like whole rows; if they are, write its quotes as "".')
    return [row]


def unfenced_lines(source: Source) -> Iterator[str]:
    """The lines within a Markdown code block, if the file starts with one. The others are blank."""
    return _within_fences(source) if is_fenced(source) else source.lines()


def is_fenced(source: Source) -> bool:
    start = source.head[:TITLE_ROWS]
    fence = next((number for number, line in enumerate(start) if FENCE.fullmatch(line)), None)
    return fence is not None and sum(map(bool, start[:fence])) < 2 and '"' not in "".join(start[:fence])


def _within_fences(source: Source) -> Iterator[str]:
    is_inside = False
    for line in source.lines():
        is_fence = bool(FENCE.fullmatch(line))
        is_inside ^= is_fence
        if not (is_inside or is_fence) and line.strip():
            source.notice("left out the lines outside its ``` fences.")
        yield line if is_inside and not is_fence else "\n"


def parquet_rows(source: Source) -> Iterator[Row]:
    """The columns' names come first."""
    import pyarrow
    import pyarrow.parquet

    source.unit = "row"
    with source.binary() as file:
        try:
            parquet = pyarrow.parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
            yield parquet.schema_arrow.names
            batches = ([column.to_pylist() for column in batch.columns] for batch in parquet.iter_batches(4096))
            for source.line, row in enumerate((row for batch in batches for row in zip(*batch, strict=True)), 1):
                yield row
        except (pyarrow.ArrowException, UnicodeError) as error:
            raise InputError(f"not a Parquet file, or a damaged one: {error}") from None
    source.line = 0


def json_objects(source: Source) -> Iterator[dict[str, Any]]:
    """From JSON Lines or from one JSON array. The fields in Annif's `metadata` count as the object's own."""
    first = next((line for line in source.head if line.strip() and not FENCE.fullmatch(line)), "")
    for row in _document_values(source) if _ONE_DOCUMENT.match(first) else _line_values(source):
        if not isinstance(row, dict):
            raise InputError("not a JSON object; JSON Lines has one on each line, and a JSON array one for each row")
        yield row.pop("metadata") | row if isinstance(row.get("metadata"), dict) else row


def _line_values(source: Source) -> Iterator[Any]:
    """orjson is three times as fast, but refuses NaN, and makes a float of an id that is too long for 64 bits."""
    for line in filter(str.strip, unfenced_lines(source)):
        try:
            row = orjson.loads(line)
        except orjson.JSONDecodeError:
            row = None
        is_exact = isinstance(row, dict) and float not in map(type, row.values())
        yield row if is_exact else _decoded(json.loads, line)


def _document_values(source: Source) -> Iterator[Any]:
    if (text := source.text(MAX_JSON)) is None:
        raise InputError(f"a JSON array may have up to {MAX_JSON:,} characters; write it as JSON Lines")
    text = re.sub(r"(?m)^```\w* *$", "", text)
    values, end = [], 0
    while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        value, end = _decoded(json.JSONDecoder().raw_decode, text, start)
        if isinstance(value, dict) and len(value) == 1 and isinstance(only := next(iter(value.values())), list):
            value = only  # As in {"data": [...]}.
        values += value if isinstance(value, list) else [value]
    source.unit = "row"
    for source.line, value in enumerate(values, 1):
        yield value
    source.line = 0


def _decoded(decode: Callable[..., Any], text: str, *start: int) -> Any:
    try:
        return decode(text, *start)
    except json.JSONDecodeError as error:
        what, line = ("valid JSON", f"line {error.lineno}, ") if start else ("one whole JSON object", "")
        raise InputError(f"not {what} ({error.msg}: {line}column {error.colno})") from None
    except RecursionError, ValueError:
        raise InputError("the JSON is nested too deeply, or holds too long a number") from None
