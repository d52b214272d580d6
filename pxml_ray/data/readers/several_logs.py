"""Several files of events as one log, since a cut in time is for all of their events."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from ...errors import InputError
from ...workers import Workers
from ..dataset import Dataset
from .event_cells import Cells, joined_cells, read_cells
from .events import read_log
from .headers import column_key
from .jobs import read_as_jobs
from .parts import Part
from .request import Request
from .roles import find_columns
from .source import Source
from .tables import Table

_Roles = Mapping[str, int | None]


def read_logs(parts: Sequence[Part], request: Request, workers: Workers | None) -> Iterator[Dataset]:
    if other := next((part for part in parts if not part.is_log), None):
        raise InputError(f"{other.source.name} is not a table of events, so it cannot be read together with a log")
    tables = {part.source: part.table for part in parts if part.table}
    keys = {source: _keys(table, request) for source, table in tables.items()}
    order = list(dict.fromkeys(chain(*keys.values())))
    names = dict(reversed(list(zip(chain(*keys.values()), chain(*(t.columns for t in tables.values())), strict=True))))

    def read(roles: Mapping[str, int], time_format: str | None) -> Cells:
        own = {source: {role: _place(order[at], keys[source]) for role, at in roles.items()} for source in tables}
        arguments = {source: (request, table.columns, own[source], time_format) for source, table in tables.items()}
        early = read_as_jobs(_cells, arguments, workers)
        return joined_cells([early.get(each) or read_cells(tables[each], own[each], time_format) for each in tables])

    header = Table([names[key] for key in order], lambda _: iter(()))
    return read_log(header, replace(request, given=replace(request.given, format=parts[0].format)), workers, read)


def _cells(source: Source, arguments: tuple[Request, list[str], _Roles, str | None]) -> Cells:
    request, columns, roles, time_format = arguments
    table = Part.of(source, request, columns).table
    assert table is not None
    return read_cells(table, roles, time_format)


def _keys(table: Table, request: Request) -> list[str]:
    """What makes columns of two logs one column: their role, or else their name."""
    roles = {column: role for role in ("user", "item", "time") for column in find_columns(table, request, role)[:1]}
    return [f"<{roles[column]}>" if column in roles else column_key(name) for column, name in enumerate(table.columns)]


def _place(key: str, keys: list[str]) -> int | None:
    return keys.index(key) if key in keys else None
