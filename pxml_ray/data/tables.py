"""CSV, TSV, Excel, Parquet and JSON Lines as columns found by name."""

import csv
import json
import logging
import re
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

from ..errors import InputError
from .source import Source

logger = logging.getLogger("pxml_ray")

Row = Sequence[Any]

_DELIMITERS = ",;\t|"
_TITLE_ROWS = 30
_MAX_CELL = 2**26


@dataclass(frozen=True)
class Table:
    """`rows(required)` has a cell for each column. Each group in `required` is columns of which a row needs one."""

    columns: list[str]
    rows: Callable[[Sequence[Sequence[int]]], Iterator[Row]]

    def find(self, names: Sequence[str], numbered: bool = False) -> list[int]:
        """The columns with these names, in the names' order. With `numbered`, "Subject 2" counts as "subject"."""
        keys = [column_key(column, numbered) for column in self.columns]
        wanted = dict.fromkeys(column_key(name, numbered) for name in names)
        return [column for name in wanted for column, key in enumerate(keys) if key == name]


def column_key(name: object, numbered: bool = False) -> str:
    """A column's name without its letter case, spaces and punctuation."""
    key = re.sub(r"[\W_]", "", str(name).casefold())
    return (numbered and key.rstrip("0123456789")) or key or str(name)


def open_table(source: Source, format: str, names: Sequence[str], headed: bool = True, delimiter: str = "") -> Table:
    """The header is the row that has most of `names`. The columns of a table that is not `headed` are 1, 2, ..."""
    if format == "jsonl":
        return _json_table(source)
    if format == "parquet":
        return _parquet_table(source)
    if format == "xlsx":
        return _headed_table(source, lambda: _excel_rows(source, names), names, headed)
    # In a .tsv file as programs write it, a lone quote is text.
    dialect: dict[str, Any] = {"delimiter": "\t", "quoting": csv.QUOTE_NONE}
    if format == "csv":
        dialect = {"delimiter": delimiter or find_delimiter(source.head, names)[1], "skipinitialspace": True}
    return _headed_table(source, lambda: _csv_rows(source, dialect), names, headed)


def open_columns(source: Source, *groups: Sequence[str]) -> tuple[list[str], Iterator[Row]]:
    """A column for each group of names: the name that it has, and the rows. With no header, they go by order."""
    names = list(chain(*groups))
    format = {".xlsx": "xlsx", ".parquet": "parquet", ".jsonl": "jsonl"}.get(source.suffix, "csv")
    table = open_table(source, format, names)
    found = [next((name for name in group if table.find([name])), "") for group in groups]
    if all(found):
        columns = [table.find([name])[0] for name in found]
        return found, ([row[column] for column in columns] for row in table.rows([]))
    # Names hold commas far more often than they hold tabs or semicolons.
    lines = list(filter(str.strip, source.head)) if format == "csv" else []
    delimiter = next((mark for mark in "\t;|" if 2 * sum(mark in line for line in lines) > len(lines)), ",")
    table = open_table(source, format, names, False, delimiter)
    first = islice(table.rows([]), _TITLE_ROWS)
    width = max((place for row in first for place, cell in enumerate(row, 1) if _is_filled(cell)), default=0)
    source.line = 0
    if any(found) or width != len(groups) or format in ("parquet", "jsonl"):
        raise InputError(f"expected the columns {' and '.join(group[0] for group in groups)}")
    return [group[0] for group in groups], (row[:width] for row in table.rows([]))


def find_delimiter(head: list[str], names: Sequence[str]) -> tuple[int, str]:
    """The delimiter that gives the best header, and how many of `names` that header has."""

    def fit(delimiter: str) -> tuple[int, int]:
        with suppress(csv.Error):
            rows = list(islice(csv.reader(head, delimiter=delimiter, skipinitialspace=True), _TITLE_ROWS))
            score, number = _find_header(rows, names)
            return score, len(rows[number])
        return 0, 0

    csv.field_size_limit(_MAX_CELL)
    best = max(_DELIMITERS, key=fit)
    return fit(best)[0], best


def _find_header(rows: Sequence[Row], names: Sequence[str]) -> tuple[int, int]:
    """How many of `names` the header has, and its position. Only rows narrower than it can be a title above it."""
    keys = {column_key(name, numbered=True) for name in names}
    widths = [sum(map(_is_filled, row)) for row in rows]
    scores = [len(keys & {column_key(cell, numbered=True) for cell in row}) for row in rows]
    candidates = [n for n, width in enumerate(widths) if scores[n] > 1 or width > max(widths[:n], default=0)]
    number = max(candidates, key=scores.__getitem__, default=0)
    return scores[number], number


def _headed_table(source: Source, read: Callable[[], Iterator[Row]], names: Sequence[str], headed: bool) -> Table:
    first = list(islice(read(), _TITLE_ROWS)) or [[]]
    source.line = 0
    number = _find_header(first, names)[1]
    header = ["" if cell is None else str(cell).strip() for cell in first[number]]
    width = len(header) if headed else max(map(len, first))

    def rows(_: object) -> Iterator[Row]:
        if headed and (titles := sum(any(map(_is_filled, row)) for row in first[:number])):
            logger.info("Skipped %d rows above the header.", titles)
        for row in islice(read(), number + 1 if headed else 0, None):
            if len(row) != width:
                if any(map(_is_filled, row[width:])):
                    raise InputError(
                        f"{len(row)} cells, but {width} columns; put quotes around a cell with a delimiter"
                    )
                row = [*row[:width], *[None] * (width - len(row))]
            # Files that were joined repeat their header.
            if any(map(_is_filled, row)) and not (headed and width > 1 and row == first[number]):
                yield row

    return Table(header if headed else [str(column + 1) for column in range(width)], rows)


def _is_filled(cell: Any) -> bool:
    return bool(cell.strip()) if isinstance(cell, str) else cell is not None


def _csv_rows(source: Source, dialect: dict[str, Any]) -> Iterator[Row]:
    csv.field_size_limit(_MAX_CELL)
    reader = csv.reader(source.lines(), strict=True, **dialect)
    end = 0
    try:
        for row in reader:
            end = reader.line_num
            yield row
    except csv.Error:
        source.line = end + 1
        advice = ", or give --format tsv if quotes are plain text" if dialect["delimiter"] == "\t" else ""
        raise InputError(
            f'a quoted cell does not end in its quote; write a quote within a cell as ""{advice}'
        ) from None


def _excel_rows(source: Source, names: Sequence[str]) -> Iterator[Row]:
    """The rows of the first sheet with the best header."""
    import openpyxl

    with source.binary() as file:
        try:
            with warnings.catch_warnings(action="ignore"):  # They are about styles.
                sheets = openpyxl.load_workbook(file, read_only=True, data_only=True).worksheets
            for sheet in sheets:
                sheet.reset_dimensions()  # Some programs record wrong ones.
            sheet = max(sheets, key=lambda each: _find_header([*islice(each.values, _TITLE_ROWS)] or [[]], names)[0])
            for source.line, row in enumerate(sheet.values, 1):
                yield row
        except (KeyError, IndexError, SyntaxError, TypeError, ValueError) as error:
            raise InputError(f"not an Excel workbook, or a damaged one: {error}") from None
    source.line = 0


def _parquet_table(source: Source) -> Table:
    import pyarrow
    import pyarrow.parquet

    def read() -> Iterator[Row]:
        with source.binary() as file:
            try:
                parquet = pyarrow.parquet.ParquetFile(file, buffer_size=2**20, pre_buffer=False)
                yield parquet.schema_arrow.names
                for batch in parquet.iter_batches(4096):
                    yield from zip(*(column.to_pylist() for column in batch.columns), strict=True)
            except (pyarrow.ArrowException, UnicodeError) as error:
                raise InputError(f"not a Parquet file, or a damaged one: {error}") from None

    return Table(list(next(read())), lambda _: islice(read(), 1, None))


def _json_table(source: Source) -> Table:
    columns = list(dict.fromkeys(chain.from_iterable(_json_objects(source.lines()))))

    def rows(required: Sequence[Sequence[int]]) -> Iterator[Row]:
        groups = [[columns[column] for column in group] for group in required]
        for row in _json_objects(source.lines()):
            for group in groups:
                if row.keys().isdisjoint(group):
                    raise InputError(f'no "{group[0]}" field; the fields are {list(row)!r:.100}')
            yield list(map(row.get, columns))

    return Table(columns, rows)


def _json_objects(lines: Iterable[str]) -> Iterator[dict[str, Any]]:
    for line in filter(str.strip, lines):
        try:
            row = json.loads(line)
        except json.JSONDecodeError as error:
            raise InputError(f"not one whole JSON object ({error.msg}: column {error.colno})") from None
        except (RecursionError, ValueError):
            raise InputError("the JSON is nested too deeply, or holds too long a number") from None
        if not isinstance(row, dict):
            raise InputError("not a JSON object; JSON Lines has one on each line")
        yield row
