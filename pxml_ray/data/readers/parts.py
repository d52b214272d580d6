"""One file among those that are read together: its format, its options and its reader."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, Self

from ...workers import Workers
from ..dataset import Dataset
from ..kinds import TEXTS
from ..options import Reading
from ..packed import read_packed
from ..packed_list import PackedList
from .arff import read_arff
from .columns import read_table
from .events import read_log
from .formats import detect_format
from .jobs import read_as_jobs
from .lines import read_lines
from .matrices import read_libsvm, read_matrices, read_repository
from .opening import blaming
from .request import Request
from .roles import FIELD_ROLES, find_columns, has_labels, is_headless, is_log, known_names, named_columns
from .source import Source
from .tables import TABLE_FORMATS, Table, format_by_name, open_table

_READERS: dict[str, Callable[[Source, Request], Iterator[Dataset]]] = {
    **dict.fromkeys(["annif", "libmultilabel", "fasttext", "lines"], read_lines),
    **dict.fromkeys(["matrix", "npz", "npy"], read_matrices),
    "repository": read_repository,
    "libsvm": read_libsvm,
    "arff": read_arff,
    "packed": read_packed,
}
_WITH_COMPANIONS = "matrix", "npz", "npy", "arff"  # Their labels may be in another file.
_ROW_ROLES = "text", "label", "id", *FIELD_ROLES


class Part(NamedTuple):
    """One file whose format is known."""

    source: Source
    format: str
    table: Table | None
    is_log: bool

    @classmethod
    def of(cls, source: Source, request: Request, fields: list[str] | None = None) -> Self:
        """`fields` spares JSON the pass that finds its columns."""
        with blaming(source):
            format = "packed" if source.path.is_dir() else request.given.format or detect_format(source, request)
            if format not in TABLE_FORMATS:
                return cls(source, format, None, False)
            headed, sheet = not is_headless(source, request), request.given.sheet
            table = open_table(source, format, known_names(request), headed, sheet, request.labels, fields)
            return cls(source, format, table, is_log(table, request))

    def read(self, request: Request) -> Iterator[Dataset]:
        """The caller names the file in any fault."""
        if self.format != "packed":
            request = replace(request, given=replace(request.given, format=self.format))
        if self.table is None:
            batches = _READERS[self.format](self.source, request)
        elif self.is_log:
            batches = read_log(self.table, request, self.source.workers)
        else:
            batches = read_table(self.source, self.table, request)
        return (batch.replace(reading=request.reading) if batch.reading == Reading() else batch for batch in batches)

    def has_labels(self, request: Request) -> bool:
        return self.table is None or has_labels(self.table, request)

    def has_record_ids(self, request: Request) -> bool:
        """A user's id is on many records."""
        if self.table is None or request.given.id_column:
            return True
        return set(find_columns(self.table, request, "id")[:1]).isdisjoint(self.table.find(["user", "user_id"]))

    @property
    def columns(self) -> list[str] | None:
        return None if self.table is None else self.table.columns

    @property
    def kinds(self) -> list[str]:
        """What decides which options it takes."""
        return ["log", f"{self.format} log"] if self.is_log else [self.format]


def open_parts(sources: Sequence[Source], request: Request, workers: Workers | None) -> list[Part]:
    """Only JSON must be parsed whole to be opened, so only that is a job."""
    json_files = [source for source in sources if (request.given.format or format_by_name(source)) == "jsonl"]
    fields = read_as_jobs(_columns, dict.fromkeys(json_files, request), workers)
    return [Part.of(source, request, fields.get(source)) for source in sources]


def read_ahead(
    requests: Iterable[tuple[Part, Request]], opening: Request, workers: Workers | None
) -> dict[Source, list[Dataset]]:
    """The rows of those parts that jobs can read. `opening` is the request that they were opened with."""
    alone = {part.source: (opening, part.columns, own) for part, own in requests if part.format not in _WITH_COMPANIONS}
    return read_as_jobs(_rows, alone, workers)


def _columns(source: Source, request: Request) -> list[str] | None:
    return Part.of(source, request).columns


def _rows(source: Source, arguments: tuple[Request, list[str] | None, Request]) -> list[Dataset]:
    opening, columns, request = arguments
    # The spool is a folder of the driver's.
    return list(map(_with_packed_lists, Part.of(source, opening, columns).read(replace(request, spool=None))))


def _with_packed_lists(rows: Dataset) -> Dataset:
    if rows.kind is not TEXTS:
        return rows
    return rows.replace(X=PackedList.of(rows.X), ids=rows.ids and PackedList.of(rows.ids))


def request_for(part: Part, parts: Sequence[Part], request: Request, first: Reading | None) -> Request:
    """Among several tables, a named column need only be in one, and fields are spelt as in the `first`."""
    if part.table is None or len(parts) == 1:
        return request
    given: dict[str, Any] = {}
    earlier: dict[str, Any] = {}
    for role in _ROW_ROLES:
        option, named = f"{role}_column", named_columns(request.given, role)
        if named and not all(part.table.find([name]) for name in named) and _are_in_some(named, parts):
            given[option], earlier[option] = None, getattr(request.given, option)
        if first is not None and getattr(first, option) and not getattr(request.earlier, option):
            earlier.setdefault(option, getattr(first, option))
    return replace(request, given=replace(request.given, **given), earlier=replace(request.earlier, **earlier))


def _are_in_some(names: Sequence[str], parts: Sequence[Part]) -> bool:
    return all(any(part.table and part.table.find([name]) for part in parts) for name in names)
