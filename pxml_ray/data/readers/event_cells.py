"""The cells of a table of events, as flat arrays."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np

from ...errors import InputError
from ..inputs import label_name
from ..logs.log import Column
from ..logs.times import Times, parse_times
from ..names import Names, merged
from .headers import Row, is_filled
from .tables import Table

_ROWS_AT_ONCE = 50_000


class Cells(NamedTuple):
    columns: dict[str, Column]  # by role
    times: Times | None


def read_cells(table: Table, roles: Mapping[str, int | None], time_format: str | None) -> Cells:
    """`roles` has each role's column, or None for one that only other files have."""
    required = [[column for role in ("user", "item") if (column := roles[role]) is not None]]
    chunks = table.in_chunks(required, gather := partial(_cells_of, roles, time_format))
    return joined_cells(chunks or [gather(table.rows(required))])


def _cells_of(roles: Mapping[str, int | None], time_format: str | None, rows: Iterator[Row]) -> Cells:
    """Each distinct cell is kept once, so that memory holds little more than a number for each."""
    distinct: dict[str, dict[Any, int]] = {role: defaultdict(count().__next__) for role in roles if role != "time"}
    ids = {role: [np.zeros(0, np.uint32)] for role in distinct}
    times: list[Times] = []
    while batch := list(islice(rows, _ROWS_AT_ONCE)):
        cells = {role: [None] * len(batch) if at is None else [row[at] for row in batch] for role, at in roles.items()}
        for role, numbering in distinct.items():
            try:
                ids[role].append(np.fromiter(map(numbering.__getitem__, cells[role]), np.uint32, len(batch)))
            except TypeError:
                raise InputError(f"the {role} of an event must be one value, not a list or an object") from None
        if "time" in roles:
            times.append(_times_or_nan(cells["time"], time_format))
    columns = {
        role: renamed(list(distinct[role]), np.concatenate(ids[role]), _name if role in ("user", "item") else _text)
        for role in distinct
    }
    return Cells(columns, _joined_times(times) if times else None)


def joined_cells(files: Sequence[Cells]) -> Cells:
    """Those of several files, as if they were one."""
    times = [file.times for file in files if file.times]
    columns = {role: _joined_column([file.columns[role] for file in files]) for role in files[0].columns}
    return Cells(columns, _joined_times(times) if times else None)


def _joined_column(columns: list[Column]) -> Column:
    """Merging leaves out a blank name, so that comes last."""
    names = Names(text=np.append(merged([column.names for column in columns])[0].text, np.uint8(0)))
    ids = np.concatenate([names.find(column.names).astype(np.uint32)[column.ids] for column in columns])
    has_blank = len(names) - 1 in ids
    return Column(names if has_blank else Names(text=names.text[:-1]), ids)


def _times_or_nan(cells: list[Any], time_format: str | None) -> Times:
    """A blank time is a fault only in an event that is kept."""
    values, filled = np.full(len(cells), np.nan), np.fromiter(map(is_filled, cells), bool, len(cells))
    if not filled.any():
        return Times(values, False)
    values[filled], are_dates = parse_times(np.array(cells, object)[filled].tolist(), time_format)
    return Times(values, are_dates)


def _joined_times(blocks: list[Times]) -> Times:
    kinds = {block.are_dates for block in blocks if not np.isnan(block.values).all()}
    if len(kinds) > 1:
        raise InputError("some of the times are numbers and others are dates")
    return Times(np.concatenate([block.values for block in blocks]), any(kinds))


def renamed(cells: list[Any], ids: Any, rename: Callable[[Any], str]) -> Column:
    """Cells that get the same name become one."""
    numbering: dict[str, int] = defaultdict(count().__next__)
    new_ids = np.array([numbering[rename(cell)] for cell in cells], np.uint32)
    return Column(Names.of(numbering), new_ids[ids])


def _name(cell: Any) -> str:
    return "" if cell is None or cell != cell else label_name(cell)


def _text(cell: Any) -> str:
    return _name(cell if cell is None else str(cell))
