"""A table of events as an interaction log."""

import logging
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from ...errors import InputError
from ...workers import Workers
from ..dataset import Dataset
from ..labels import no_labels
from ..logs.cuts import side_of
from ..logs.log import Column, Log
from ..logs.strays import without_strays
from ..logs.times import Times, refuse_digit_dates
from ..options import Reading
from .event_cells import Cells, read_cells, renamed
from .event_weights import weigh_events
from .request import Request
from .roles import column_options, find_columns, required_columns
from .tables import Table

logger = logging.getLogger("pxml_ray")

_ANONYMOUS = ["", "NA", "N/A", "n/a", "#N/A", "<NA>", "NULL", "null", "None", "NaN", "nan", "\\N"]
_WHOLE_NUMBER = re.compile(r"(\d*)(?:\.0)?")
_OPTIONAL_ROLES = {
    "event": ["event", "event_type", "event_name", "action", "behavior_type", "interaction_type"],
    "quantity": ["quantity", "qty"],
    "rating": ["rating", "stars"],
    "weight": ["weight", "event_weight", "play_count", "plays"],
}


def read_log(
    table: Table, request: Request, workers: Workers | None, read: Callable[..., Cells] | None = None
) -> Iterator[Dataset]:
    """`read` takes the place of `read_cells` on this table, for a log in several files."""
    reading = replace(request.reading, order=None) if request.given.time_column else request.reading
    roles = _find_roles(table, request, reading)
    if ignored := [name for column, name in enumerate(table.columns) if name and [column] not in roles.values()]:
        logger.info("Read it as a log, and ignored the columns %.200s.", ", ".join(map(repr, ignored)))
    places = {role: column for role, (column,) in roles.items()}
    columns, times = (read or partial(read_cells, table))(places, reading.time_format)
    users, items = columns["user"], _without_decimals(columns["item"])
    weights, kept = weigh_events(columns, reading)
    for column, blanks, what in (users, _ANONYMOUS, "user"), (items, [""], "item"):
        if (is_blank := column.names.mask(blanks)[column.ids]).any():
            logger.info("Left out %d events with no %s.", (is_blank & kept).sum(), what)
            kept &= ~is_blank
    if not kept.any() and len(kept):
        raise InputError("the log has no events with a user and an item, other than returns")
    users, items = (Column(column.names, column.ids[kept]).compact() for column in (users, items))
    log = Log.of(
        users, items, times and _checked_times(times, kept), reading.order if request.labels else "rows", weights[kept]
    )
    return log_datasets(
        log.moved(workers.spool) if workers else log,
        replace(reading, **column_options(table, **roles)),
        request,
        workers,
    )


def log_datasets(log: Log, reading: Reading, request: Request, workers: Workers | None) -> Iterator[Dataset]:
    """One side of the log's cut or, without labels, a row for each user."""
    if request.part == "test" and reading.trained_until is not None and reading.order != request.earlier.order:
        raise InputError("the training log was put in order another way, so its cut cannot be found here")
    if request.labels:
        side = side_of(log if request.part == "test" else without_strays(log), reading, request.part)
        yield Dataset.from_side(side, workers.spool if workers else None)
        return
    for batch in request.batches((row, len(row[1])) for row in zip(log.user_names, log.histories(), strict=True)):
        users, histories = zip(*batch, strict=True)
        yield Dataset(histories, no_labels(len(histories))).replace(ids=list(users), reading=reading)


def _find_roles(table: Table, request: Request, reading: Reading) -> dict[str, list[int]]:
    """The column of each role that the table has."""
    roles = {role: required_columns(table, request, role)[:1] for role in ("user", "item")}
    if not reading.order and find_columns(table, request, "time"):
        roles["time"] = required_columns(table, request, "time")[:1]
    elif not reading.order and request.labels:
        raise InputError(
            "this log has no time column: name it with --time-column, or give --order rows if the rows are "
            "in time order, or --order any if order does not matter, as in baskets"
        )
    for role, usual in _OPTIONAL_ROLES.items():
        named = getattr(reading, f"{role}_column")
        if found := [column for column in table.find(usual if named is None else [named]) if named != ""][:1]:
            roles[role] = found
        elif getattr(request.given, f"{role}_column"):
            raise InputError(f"there is no column {named!r}; the columns are {table.columns!r:.200}")
    for option, role in ("min_rating", "rating"), ("event_weight", "event"):
        if getattr(request.given, option) is not None and role not in roles:
            raise InputError(f"--{option.replace('_', '-')} needs a column; name it with --{role}-column")
    return roles


def _checked_times(times: Times, kept: Any) -> Times:
    if np.isnan(values := times.values[kept]).any():
        raise InputError(f"the time of event {np.argmax(np.isnan(times.values) & kept) + 1:,} is missing")
    if not times.are_dates:
        refuse_digit_dates(values)
    return times._replace(values=values)


def _without_decimals(items: Column) -> Column:
    """A program that held whole numbers as floats writes 10.0. Among names such as 2.5, it is left alone."""
    if not all(map(_WHOLE_NUMBER.fullmatch, items.names)):
        return items
    return renamed(list(items.names), items.ids, lambda name: name.removesuffix(".0"))
