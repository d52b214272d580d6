"""CSV, TSV, Excel, Parquet and JSON as columns found by name."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any

from ...errors import InputError
from .excel import excel_rows
from .headers import TITLE_ROWS, Row, column_key, find_delimiter, find_header, headless_delimiter, is_filled
from .jobs import read_in_chunks
from .rows import csv_rows, json_objects, parquet_rows
from .source import Source

TABLE_FORMATS = "csv", "tsv", "xlsx", "parquet", "jsonl"
_BY_SUFFIX = {
    **dict.fromkeys([".xlsx", ".xlsm"], "xlsx"),
    **dict.fromkeys([".parquet", ".pq"], "parquet"),
    **dict.fromkeys([".json", ".jsonl", ".ndjson"], "jsonl"),
}
_RULE = re.compile(r"[\s:+]*+-{3}[-\s:+]*+")
_MOST_COPIED_FIELDS = 50
_MOST_KEPT_OBJECTS = 200_000

Required = Sequence[Sequence[int]]


@dataclass(frozen=True)
class Table:
    """`rows(required)` has a cell for each column. Each group in `required` is columns of which a row needs one.

    `in_chunks(required, gather)` is `read_in_chunks` for those rows.
    """

    columns: list[str]
    rows: Callable[[Required], Iterator[Row]]
    in_chunks: Callable[[Required, Callable[[Iterator[Row]], Any]], list[Any] | None] = lambda *_: None

    def find(self, names: Sequence[str], numbered: bool = False) -> list[int]:
        """The columns with these names, in the names' order. With `numbered`, "Subject 2" counts as "subject"."""
        wanted = dict.fromkeys(column_key(name, numbered) for name in names)
        return [column for key in wanted for column in self._by_key.get((key, numbered), ())]

    @cached_property
    def _by_key(self) -> dict[tuple[str, bool], list[int]]:
        by_key = defaultdict(list)
        for column, name in enumerate(self.columns):
            for numbered in False, True:
                by_key[column_key(name, numbered), numbered].append(column)
        return by_key


def format_by_name(source: Source) -> str | None:
    """The format of a table whose name tells it."""
    return "xlsx" if source.suffix == ".xls" and not source.is_text else _BY_SUFFIX.get(source.suffix)


def open_table(
    source: Source,
    format: str,
    names: Sequence[str],
    headed: bool = True,
    sheet: str | None = None,
    is_held: bool = False,
    fields: list[str] | None = None,
) -> Table:
    """The header is the row that has most of `names`. The columns of a table that is not `headed` are 1, 2, ...

    `is_held` says that the caller will hold all the rows in memory. `fields` are those of JSON, if they are known.
    """
    table = _whole_table(source, format, names, headed, sheet, is_held, fields)
    columns = table.columns

    def rows(required: Required, chunk: Source) -> Iterator[Row]:
        if (own := _whole_table(chunk, format, names, headed, sheet, False, columns)).columns != columns:
            raise InputError("a chunk of it has other columns")
        return own.rows(required)

    return replace(
        table, in_chunks=lambda required, gather: read_in_chunks(source, format, partial(rows, required), gather)
    )


def _whole_table(
    source: Source,
    format: str,
    names: Sequence[str],
    headed: bool,
    sheet: str | None,
    is_held: bool,
    fields: list[str] | None,
) -> Table:
    if format == "jsonl":
        return _json_table(source, is_held, fields)
    if format == "parquet":
        return Table(list(next(parquet_rows(source))), lambda _: islice(parquet_rows(source), 1, None))
    if format == "xlsx":
        return _headed_table(source, lambda: excel_rows(source, names, sheet), names, headed)
    if format == "tsv":  # As programs write it, a quote is text.
        return _headed_table(source, lambda: csv_rows(source, "\t", has_quotes=False), names, headed)
    delimiter = find_delimiter(source.head, names)[1] if headed else headless_delimiter(source.head)
    return _headed_table(source, lambda: csv_rows(source, delimiter), names, headed)


def open_columns(source: Source, *groups: Sequence[str]) -> tuple[list[str], Iterator[Row]]:
    """A column for each group of names: the name that it has, and the rows. With no header, they go by order."""
    names = list(chain(*groups))
    format = format_by_name(source) or "csv"
    table = open_table(source, format, names)
    found = [next((name for name in group if table.find([name])), "") for group in groups]
    if all(found):
        columns = [table.find([name])[0] for name in found]
        return found, ([row[column] for column in columns] for row in table.rows([]))
    table = open_table(source, format, names, headed=False)
    first = islice(table.rows([]), TITLE_ROWS)
    width = max((place for row in first for place, cell in enumerate(row, 1) if is_filled(cell)), default=0)
    source.line = 0
    if any(found) or width != len(groups) or format in ("parquet", "jsonl"):
        raise InputError(f"expected the columns {' and '.join(group[0] for group in groups)}")
    return [group[0] for group in groups], (row[:width] for row in table.rows([]))


def _headed_table(source: Source, read: Callable[[], Iterator[Row]], names: Sequence[str], headed: bool) -> Table:
    first = list(islice(read(), TITLE_ROWS)) or [[]]
    source.line = 0
    number = find_header(first, names)[1]
    header = ["" if cell is None else str(cell).strip() for cell in first[number]]
    start = number + 1 + any(map(_is_rule, first[number + 1 : number + 2]))
    width = len(header) if headed else max(map(len, first))

    def rows(_: object) -> Iterator[Row]:
        if headed and (titles := sum(any(map(is_filled, row)) for row in first[:number])):
            source.notice(f"skipped {titles} rows above the header.")
        for row in islice(read(), start if headed else 0, None):
            if len(row) != width:
                if any(map(is_filled, row[width:])):
                    raise InputError(
                        f"{len(row)} cells, but {width} columns; put quotes around a cell with a delimiter"
                    )
                row = [*row[:width], *[None] * (width - len(row))]
            # Files that were joined repeat their header.
            if any(map(is_filled, row)) and not (headed and width > 1 and row == first[number]):
                yield row

    return Table(header if headed else [str(column + 1) for column in range(width)], rows)


def _is_rule(row: Row) -> bool:
    """The dashes under the header of a table from Markdown or from a database's shell."""
    return bool(_RULE.fullmatch("".join(cell for cell in row if isinstance(cell, str))))


def _json_table(source: Source, is_held: bool, fields: list[str] | None) -> Table:
    """A key may first appear on the last line, so a file is parsed twice unless its objects can be kept."""
    if fields is None and (chunks := read_in_chunks(source, "jsonl", json_objects, _distinct)):
        fields = _distinct(chunks)
    objects, limit = json_objects(source), _MOST_KEPT_OBJECTS if is_held and fields is None else 0
    kept = [(source.line, row) for row in islice(objects, limit)]
    columns = fields or _distinct(chain((row for _, row in kept), objects))
    if len(kept) == limit:
        kept = []

    def again() -> Iterator[dict[str, Any]]:
        for source.line, row in kept:
            yield row
        source.line = 0

    def rows(required: Required) -> Iterator[Row]:
        groups = [[columns[column] for column in group] for group in required]
        for row in again() if kept else json_objects(source):
            for group in groups:
                if row.keys().isdisjoint(group):
                    raise InputError(f'no "{group[0]}" field; the fields are {list(row)!r:.100}')
            yield list(map(row.get, columns)) if len(columns) <= _MOST_COPIED_FIELDS else _SparseRow(row, columns)

    return Table(columns, rows)


def _distinct(keys: Iterable[Iterable[str]]) -> list[str]:
    return list(dict.fromkeys(chain.from_iterable(keys)))


@dataclass
class _SparseRow(Sequence[Any]):
    """An object as a row, at no cost for the many fields that only other objects have."""

    fields: dict[str, Any]
    columns: list[str]

    def __getitem__(self, column: Any) -> Any:
        return self.fields.get(self.columns[column])

    def __len__(self) -> int:
        return len(self.columns)
