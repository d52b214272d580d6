"""A table of texts, records or items as a Dataset, with their labels and ids."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, pairwise, repeat
from operator import length_hint
from typing import Any, NamedTuple, Self

from ...sparse import Csr
from ..dataset import Dataset
from ..inputs import Items, label_names_of
from ..labels import no_labels
from ..names import Names
from ..packed_list import by_block
from .cells import Cell, as_cell, without_brackets
from .fields import CellReader, Fields
from .headers import Row, column_key, listed_names
from .jobs import joined_columns, packed_columns
from .label_columns import flag_columns, header_where_yes, joined_rows, matrix_of, split_lone_names
from .long_format import continued_records
from .request import Request, columns_of
from .roles import FIELD_ROLES, column_options, find_columns, has_labels, required_columns
from .separators import choose_separator
from .source import Source
from .tables import Table
from .values import as_id

_SPREADSHEETS = "csv", "tsv", "xlsx"


class _Layout(NamedTuple):
    """The columns that are read. Rows have either `fields` or `items`."""

    fields: Fields
    items: list[int]
    labels: list[int]
    ids: list[int]
    exclude: list[int]

    @classmethod
    def of(cls, table: Table, request: Request) -> Self:
        items = [] if request.given.text_column else find_columns(table, request, "items")
        if not items and not any(find_columns(table, request, role) for role in FIELD_ROLES):
            required_columns(table, request, "text")
        labels = required_columns(table, request, "label") if request.labels else []
        fields = Fields([], False, None) if items else Fields.of(table, request, labels)
        ids, exclude = find_columns(table, request, "id")[:1], find_columns(table, request, "exclude")
        return cls(fields, items, labels, ids, exclude)

    @property
    def listed(self) -> list[int]:
        """The columns whose cells are lists of names."""
        return list(dict.fromkeys([*self.labels, *self.exclude, *self.items]))

    @property
    def readers(self) -> list[CellReader]:
        return [*self.fields.readers, *zip(self.ids, repeat(as_id)), *zip(self.listed, repeat(as_cell))]

    def columns(self, rows: list[tuple[Any, ...]]) -> list[list[Any]]:
        """From what `readers` gave: the inputs unless they are items, the ids if any, and each listed column."""
        columns, n_fields = columns_of(rows, len(self.readers)), len(self.fields.readers)
        return [[] if self.items else self.fields.inputs(columns[:n_fields]), *columns[n_fields:]]


def read_table(source: Source, table: Table, request: Request) -> Iterator[Dataset]:
    layout = _Layout.of(table, request)
    fields, items, labels, ids, exclude = layout
    if request.labels and not request.earlier.label_column:
        _name_unread(source, table, {column for column, _ in layout.readers})
    reading = replace(request.reading, **column_options(table, label=labels), **fields.options)
    separator, above = reading.label_separator, None
    may_continue = not items and request.given.format in _SPREADSHEETS and has_labels(table, request)
    for X, *columns in _batches(source, table, layout, request):
        listed = zip(layout.listed, columns[len(ids) :], strict=True)
        cells = {column: without_brackets(each, separator) for column, each in listed}
        separator = separator or choose_separator(chain(*cells.values()))
        X = list(map(Items, _names(cells, items, separator))) if items else X
        row_ids = columns[0] if ids else None
        if may_continue and X:
            X, row_ids = continued_records(source, X, row_ids, above)
            above = X[-1], row_ids and row_ids[-1]
        if labels and not items and not ids:
            _name_repeats(source, X)
        label_cells = {column: cells[column] for column in labels}
        Y, names = _labels(source, table, label_cells, separator, request) if labels else (no_labels(len(X)), None)
        excluded = _names(cells, exclude, separator) if exclude else None
        yield Dataset(X, Y, names).replace(
            ids=row_ids, exclude=excluded, reading=replace(reading, label_separator=separator)
        )


def _batches(source: Source, table: Table, layout: _Layout, request: Request) -> Iterable[list[Any]]:
    """`layout.columns` of each batch. Jobs only read cells: what a column's cells mean depends on all of them."""
    inputs = layout.items or [column for column, _ in layout.fields.readers]
    required, readers = [inputs, layout.labels] if layout.labels else [inputs], layout.readers

    def columns(rows: Iterator[Row]) -> list[list[Any]]:
        return layout.columns([cells for cells, _ in _picked(rows, readers, are_sized=False)])

    if chunks := table.in_chunks(required, partial(packed_columns, columns)):
        return [joined_columns(chunks, source)]
    return map(layout.columns, request.batches(_picked(table.rows(required), readers, are_sized=not request.labels)))


def _picked(rows: Iterator[Row], readers: list[CellReader], are_sized: bool) -> Iterator[tuple[tuple[Any, ...], int]]:
    """Of each row, the cells that are read, and their size."""
    for row in rows:
        cells = tuple([read(row[column]) for column, read in readers])
        yield cells, sum(map(length_hint, cells)) if are_sized else 0


def _names(cells: dict[int, Sequence[Cell]], columns: list[int], separator: str | None) -> list[list[str]]:
    return [label_names_of(row.split("\0")) for row in joined_rows([cells[column] for column in columns], separator)]


def _labels(
    source: Source, table: Table, cells: dict[int, Sequence[Cell]], separator: str | None, request: Request
) -> tuple[Csr, Names]:
    headers, given = [table.columns[column] for column in cells], request.given.label_separator
    are_flags = flag_columns(headers, list(cells.values()), strictly=bool(given))
    columns = [
        header_where_yes(header, each) if is_flag else split_lone_names(each, given)
        for header, each, is_flag in zip(headers, cells.values(), are_flags, strict=True)
    ]
    return matrix_of(columns, separator, source.workers, numbered=list(map(column_key, headers)) == ["targetind"])


def _name_repeats(source: Source, X: Sequence[str]) -> None:
    n_repeats = sum(by_block("Comparing rows", _count_repeats, X, source.workers))
    if len(X) / 5 < n_repeats < len(X) - 1:
        source.notice(
            "many rows repeat the text above; if each holds one of its labels, give --id-column to join them."
        )


def _count_repeats(X: list[str]) -> int:
    return sum(text == above != "" for above, text in pairwise(X))


def _name_unread(source: Source, table: Table, read: set[int]) -> None:
    if unread := [name for column, name in enumerate(table.columns) if column not in read and name]:
        source.notice(f"left out the columns {listed_names(unread)}; name any with --text-column or --category-column.")
