"""Formats with one text a line and no quoting: Annif's, LibMultiLabel's, fastText's, and bare texts."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from typing import Any

from ...errors import InputError
from ...sparse import Csr
from ..dataset import Dataset
from ..labels import no_labels
from ..names import Names
from .cells import Cell, as_cell
from .jobs import joined_columns, packed_columns, read_in_chunks
from .label_columns import matrix_of, split_lone_names
from .request import Request, columns_of
from .rows import unfenced_lines
from .source import Source
from .values import unwrapped

Line = tuple[str, Cell, str | None]  # The text, its labels and its id.

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__(\S+)")
# For a file in which a comma or a semicolon follows a label, as no name ends in one.
_PUNCTUATED_LABEL = re.compile(r"__label__([^\s,;]+)[,;]*")
_PUNCTUATION = re.compile(r"__label__\S+[,;](\s|__label__)")
_NUMBERS = re.compile(r"(\d+(,\d+)*)?")
ANNIF_LABELS = re.compile(r'"?(?:\s*+<[^<>\0]++>)*+\s*+"?')
_USUAL_URIS = re.compile(r"<[^<>\0]++>(?: <[^<>\0]++>)*+")  # One space apart, so they are split with no search.
BARE_URIS = re.compile(r'"?(?:\s*+(?:https?://|urn:)[^\s"|]++)++\s*+"?')
_BRACKETED = re.compile("<([^>]*+)")


def read_lines(source: Source, request: Request) -> Iterator[Dataset]:
    format = str(request.given.format)
    if format == "lines" and request.labels:
        raise InputError("the format `lines` has no labels")
    for texts, cells, ids in _batches(source, format, request):
        Y = _labels(source, cells, request) if request.labels else (no_labels(len(texts)), None)
        yield Dataset(texts, *Y).replace(ids=ids if any(ids) else None)


def _batches(source: Source, format: str, request: Request) -> Iterable[list[Any]]:
    def columns(rows: Iterator[tuple[Line, int]]) -> list[list[Any]]:
        return columns_of([row for row, _ in rows], 3)

    if chunks := read_in_chunks(source, format, partial(_sized_rows, format), partial(packed_columns, columns)):
        return [joined_columns(chunks, source)]
    return (columns_of(batch, 3) for batch in request.batches(_sized_rows(format, source)))


def _sized_rows(format: str, source: Source) -> Iterator[tuple[Line, int]]:
    parse = _parser(format, source)
    # Among bare texts a blank line is a row, so that answers line up with the file's lines.
    lines = source.lines() if format == "lines" else filter(str.strip, unfenced_lines(source))
    return ((parse(line.removesuffix("\n")), len(line)) for line in lines)


def _parser(format: str, source: Source) -> Callable[[str], Line]:
    if format == "fasttext":
        return partial(_fasttext, _PUNCTUATED_LABEL if _has_punctuation(source.head) else FASTTEXT_LABEL)
    return {"annif": _annif, "lines": _bare}.get(format) or _LibMultiLabel()


def _has_punctuation(head: list[str]) -> bool:
    return 4 * sum(bool(_PUNCTUATION.search(line)) for line in head) >= len(head)


def _labels(source: Source, cells: Sequence[Cell], request: Request) -> tuple[Csr, Names]:
    """A space separates LibMultiLabel's labels, and a comma PECOS's numbers. A table's separator does not apply."""
    separator = request.given.label_separator or (not request.earlier.label_column and request.earlier.label_separator)
    if separator:
        return matrix_of([split_lone_names(cells, separator)], separator, source.workers)
    if request.given.format != "libmultilabel":
        return matrix_of([cells], None, source.workers)
    return matrix_of([cells], "," if all(map(_NUMBERS.fullmatch, cells)) else " ", source.workers)


def _annif(line: str) -> Line:
    text, _, labels = line.partition("\t")
    if _USUAL_URIS.fullmatch(labels):
        return text, labels[1:].replace("> <", "\0").replace(">", "\0"), None
    if not ANNIF_LABELS.fullmatch(labels):
        if BARE_URIS.fullmatch(labels):
            return text, as_cell(unwrapped(labels).split()), None
        raise InputError(f"expected labels such as <uri> <uri> after the first tab, found {labels!r:.60}")
    return text, "\0".join(_BRACKETED.findall(labels)) + "\0", None


def _fasttext(label: re.Pattern[str], line: str) -> Line:
    names = [name for found in label.findall(line) for name in found.split("__label__")]
    return label.sub("", line).strip(), as_cell(names), None


def _bare(line: str) -> Line:
    return line, "", None


class _LibMultiLabel:
    """The first line decides whether there are ids."""

    n_tabs = 0

    def __call__(self, line: str) -> Line:
        self.n_tabs = self.n_tabs or min(max(line.count("\t"), 1), 2)
        if line.count("\t") != self.n_tabs:
            raise InputError(f"expected {'id<TAB>' * (self.n_tabs - 1)}labels<TAB>text, found {line!r:.60}")
        *row_id, labels, text = line.split("\t")
        return text, as_cell(unwrapped(labels)), unwrapped(row_id[0]) if row_id else None
