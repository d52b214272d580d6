"""Columns of labels as a matrix. They hold names, or lists of 0 and 1, or a yes or no for the label in their header."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, repeat

import numpy as np

from ...errors import InputError
from ...sparse import Csr
from ...workers import Workers
from ..labels import label_matrix, ones_at
from ..names import NameLists, Names
from ..packed_list import by_block
from .cells import Cell
from .headers import column_key
from .separators import joined_names
from .values import YES_OR_NO, is_yes, without_decimals

# Where so many cells are yes or no, any other is a mistake and not a name.
_LEAST_SHARE_OF_FLAGS, _LEAST_SHARE_BESIDE_FLAGS = 0.75, 0.5


def flag_columns(headers: Sequence[str], columns: Sequence[Sequence[Cell]], strictly: bool) -> list[bool]:
    """Which of several columns hold yes or no. `Subject 1`, `Subject 2`, ... are all of one kind."""
    if len(columns) < 2:
        return [False] * len(columns)
    if len({column_key(header, numbered=True) for header in headers}) == 1:
        return [_share_of_flags(chain(*columns)) >= (1 if strictly else _LEAST_SHARE_OF_FLAGS)] * len(columns)
    if not strictly and _hold_the_same_two_words(columns):
        return [True] * len(columns)  # Yes and no in some language.
    shares = list(map(_share_of_flags, columns))
    beside_flags = any(share == 1 and any(cells) for share, cells in zip(shares, columns, strict=True))
    least = 1 if strictly else _LEAST_SHARE_BESIDE_FLAGS if beside_flags else _LEAST_SHARE_OF_FLAGS
    return [share >= least for share in shares]


def header_where_yes(header: str, cells: Sequence[Cell]) -> Sequence[Cell]:
    try:
        names = {cell: f"{header}\0" if is_yes(cell.rstrip("\0"), header) else "" for cell in dict.fromkeys(cells)}
    except InputError as error:
        raise InputError(f"{error}, or give --label-separator '|' if the cells are names") from None
    return list(map(names.__getitem__, cells))


def joined_rows(columns: Sequence[Sequence[Cell]], separator: str | None) -> Iterator[str]:
    """By row, the names in these columns, with NULs between them."""
    names = [map(joined_names, cells, repeat(separator)) for cells in columns]
    return names[0] if len(names) == 1 else map("\0".join, zip(*names, strict=True))


def split_lone_names(cells: Sequence[Cell], separator: str | None) -> Sequence[Cell]:
    """A separator that the user gave also divides lists, if they all have one element, as in `["tea,maps"]`."""
    if separator and all(cell.count("\0") < 2 for cell in cells):
        return [cell.removesuffix("\0") for cell in cells]
    return cells


def matrix_of(
    columns: Sequence[Sequence[Cell]], separator: str | None, workers: Workers | None, numbered: bool = False
) -> tuple[Csr, Names]:
    """The labels that each row names in these columns."""

    def split(*cells: Sequence[Cell]) -> NameLists:
        return NameLists.of_joined(joined_rows(cells, separator))

    blocks = by_block("Splitting labels", split, columns[0], workers) if len(columns) == 1 else [split(*columns)]
    lists = NameLists.stacked(list(blocks))
    if not numbered and (by_position := _by_position(lists)):
        return by_position
    if not numbered and ord(".") in lists.names.text:
        lists = lists._replace(names=Names.of(without_decimals([name.strip() for name in lists.names])))
    return label_matrix(lists, numbered)


def _by_position(lists: NameLists) -> tuple[Csr, Names] | None:
    """Lists of one length with only 0 and 1 are rows of a matrix. No list of names would hold a name twice."""
    if not 0 < len(lists.names) <= len(YES_OR_NO):
        return None
    flags = [YES_OR_NO.get(name.strip().casefold()) for name in lists.names]
    lengths = set(np.diff(lists.indptr).tolist()) - {0}
    if None in flags or len(lengths) > 1 or (width := lengths.pop()) < 2:
        return None
    entries = lists.entries.reshape(-1, width)
    if not (np.diff(np.sort(entries)) == 0).any():
        return None
    places = np.flatnonzero(np.array(flags)[lists.entries])
    return ones_at(lists.row_of_each_entry()[places], places % width, len(lists.indptr) - 1, width), Names(width)


def _hold_the_same_two_words(columns: Sequence[Sequence[Cell]]) -> bool:
    words = set(columns[0]) - {""}
    return len(words) == 2 and all(set(cells) - {""} == words for cells in columns)


def _share_of_flags(cells: Iterable[Cell]) -> float:
    filled = [(word, count) for cell, count in Counter(cells).items() if (word := cell.rstrip("\0").casefold())]
    total = sum(count for _, count in filled)
    return sum(count for word, count in filled if word in YES_OR_NO) / total if total else 1.0
