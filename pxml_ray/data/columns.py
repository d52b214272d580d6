"""What a table's columns mean: texts, items or an interaction log, and their labels and ids."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, repeat
from typing import Any

from ..errors import InputError
from ..reading import Reading
from .cells import Cell, as_cell, choose_separator, joined_names
from .cuts import side_of
from .dataset import Dataset
from .headers import Row, column_key, find_delimiter
from .inputs import Items, label_name, label_names_of
from .labels import label_matrix, no_labels
from .logs import Log, parse_times
from .names import NameLists
from .request import Request, columns_of
from .source import Source
from .tables import Table, open_table

_USUAL_NAMES = {
    "text": "title subtitle text abstract summary description content body document sentence",
    "label": "labels label target_ind tags tag subjects subject keywords keyword categories category topics topic",
    "id": "id uid doc_id document_id record_id identifier user user_id",
    "items": "items",
    "exclude": "exclude",
    "user": "user user_id customer customer_id visitor_id reviewer_id session_id",
    "item": "item item_id product product_id sku asin movie_id article_id",
    "time": "time timestamp date datetime ts event_time created_at unix_review_time",
}


def known_names(request: Request) -> list[str]:
    """Every name by which a header can be recognised."""
    names = [*" ".join(_USUAL_NAMES.values()).split(), *_all_named(request.reading)]
    return [name for name in names if not name.isdecimal()]


def is_headless(source: Source, request: Request) -> bool:
    """Whether columns are named by number, here or, if this file shows no header, for the training file."""
    given = _all_named(request.given)
    if not (named := given or _all_named(request.earlier)) or not all(map(str.isdecimal, named)):
        return False
    return (
        bool(given)
        or source.suffix in (".xlsx", ".parquet")
        or not find_delimiter(source.head, known_names(request))[0]
    )


def read_table(source: Source, request: Request) -> Iterator[Dataset]:
    given = {role: _named(request.given, role) for role in _USUAL_NAMES}
    table = open_table(source, str(request.given.format), known_names(request), not is_headless(source, request))
    has = {role: bool(_find(table, request, role)) for role in _USUAL_NAMES}
    tagged = given["text"] or given["label"] or (has["text"] and has["label"] and not request.reading.item_column)
    if given["user"] or given["item"] or (has["user"] and has["item"] and not tagged):
        return _read_log(table, request)
    return _read_rows(table, request, "items" if has["items"] and not given["text"] else "text")


def _read_rows(table: Table, request: Request, role: str) -> Iterator[Dataset]:
    inputs = _require(table, request, role)
    labels = _require(table, request, "label") if request.labels else []
    inputs = [column for column in inputs if column not in labels] or inputs
    ids, exclude = _find(table, request, "id")[:1], _find(table, request, "exclude")
    texts, items = (inputs, []) if role == "text" else ([], inputs)
    listed = [*labels, *exclude, *items]

    def pick(row: Row) -> tuple[tuple[Any, ...], int]:
        text = " ".join([_text(row[column]) for column in texts]).strip()
        return (text, _id(row[ids[0]]) if ids else None, *[as_cell(row[column]) for column in listed]), len(text)

    reading = replace(request.reading, **_column_names(table, label=labels, text=texts))
    numbered = [column_key(table.columns[column]) for column in labels] == ["targetind"]
    for batch in request.batches(map(pick, table.rows([inputs, labels] if labels else [inputs]))):
        X, row_ids, *cells = columns_of(batch, 2 + len(listed))
        reading = replace(reading, label_separator=reading.label_separator or choose_separator(chain(*cells)))
        joined = partial(_joined_rows, dict(zip(listed, cells, strict=True)), reading.label_separator)
        if items:
            X = [Items(label_names_of(row.split("\0"))) for row in joined(items)]
        Y = label_matrix(NameLists.of_joined(joined(labels)), numbered) if labels else (no_labels(len(X)), None)
        excluded = [label_names_of(row.split("\0")) for row in joined(exclude)] if exclude else None
        yield Dataset(X, *Y).replace(ids=row_ids if ids else None, exclude=excluded, reading=reading)


def _joined_rows(cells: dict[int, list[Cell]], separator: str | None, columns: list[int]) -> Iterator[str]:
    """By row, the names in these columns, with NULs between them."""
    names = (map(joined_names, cells[column], repeat(separator)) for column in columns)
    return map("\0".join, zip(*names, strict=True))


def _read_log(table: Table, request: Request) -> Iterator[Dataset]:
    reading = replace(request.reading, order=None) if request.given.time_column else request.reading
    roles = {role: _require(table, request, role)[:1] for role in ("user", "item")}
    if request.labels and not reading.order:
        if not _find(table, request, "time"):
            raise InputError(
                "this log has no time column: name it with --time-column, or give --order rows if the rows are "
                "in time order, or --order any if order does not matter"
            )
        roles["time"] = _require(table, request, "time")[:1]
    events: dict[str, list[Any]] = {role: [] for role in roles}
    for row in table.rows(list(roles.values())):
        for role, (column,) in roles.items():
            value = row[column] if role == "time" or row[column] is None else label_name(row[column])
            if value is None or value == "":
                raise InputError(f"the {role} is missing")
            events[role].append(value)
    times = parse_times(events["time"], reading.time_format) if "time" in roles else None
    log = Log.of(events["user"], events["item"], times, reading.order if request.labels else "rows")
    return log_datasets(log, replace(reading, **_column_names(table, **roles)), request)


def log_datasets(log: Log, reading: Reading, request: Request) -> Iterator[Dataset]:
    """One side of the log's cut or, without labels, a row for each user."""
    if request.part == "test" and reading.trained_until is not None and reading.order != request.earlier.order:
        raise InputError("the training log was put in order another way, so its cut cannot be found here")
    if request.labels:
        yield Dataset.from_side(side_of(log, reading, request.part))
        return
    for batch in request.batches((history, len(history[1])) for history in log.histories()):
        users, items = zip(*batch, strict=True)
        yield Dataset(items, no_labels(len(items))).replace(ids=list(users), reading=reading)


def _find(table: Table, request: Request, role: str) -> list[int]:
    """The columns that the user named, else those that the training file had, else those with a usual name."""
    if named := _named(request.given, role):
        if missing := [name for name in named if not table.find([name])]:
            raise InputError(f"there is no column {missing[0]!r}; the columns are {table.columns!r:.200}")
        return table.find(named)
    return table.find(_named(request.earlier, role)) or table.find(_USUAL_NAMES[role].split(), numbered=True)


def _require(table: Table, request: Request, role: str) -> list[int]:
    found = _find(table, request, role)
    if not found:
        raise InputError(f"no {role} column among {table.columns!r:.200}; name it with --{role}-column")
    if role == "text" or table.find(_named(request.reading, role)):
        return found
    by_name = {column_key(table.columns[column], numbered=True): table.columns[column] for column in found}
    if len(by_name) > 1 and "labels" not in by_name:
        raise InputError(f"any of {list(by_name.values())} could be the {role} column; name it with --{role}-column")
    return table.find(list(by_name)[:1], numbered=True)


def _named(reading: Reading, role: str) -> Sequence[str]:
    names = getattr(reading, f"{role}_column", None) or []
    return [names] if isinstance(names, str) else names


def _all_named(reading: Reading) -> list[str]:
    return [name for role in _USUAL_NAMES for name in _named(reading, role)]


def _column_names(table: Table, **roles: list[int]) -> dict[str, Any]:
    names = {role: tuple(table.columns[column] for column in columns) for role, columns in roles.items() if columns}
    return {f"{role}_column": found if role in ("text", "label") else found[0] for role, found in names.items()}


def _text(cell: Any) -> str:
    if isinstance(cell, list | dict | bytes):
        raise InputError(f"a text must be a string, not {cell!r:.60}")
    return "" if cell is None else str(cell).strip()


def _id(cell: Any) -> str | int | None:
    return cell if cell is None or isinstance(cell, int) else str(cell).strip()
