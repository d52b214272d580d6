"""A cell that holds one value: a text, an id, yes or no, a number or a vector."""

import math
import re
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...errors import InputError

YES_OR_NO = {
    **dict.fromkeys(["1", "1.0", "true", "t", "yes", "y", "x", "✓", "✔"], True),
    **dict.fromkeys(["0", "0.0", "false", "f", "no", "n"], False),
}

MISSING = {"", "na", "n/a", "#n/a", "<na>", "nan", "null", "none", "\\n"}
_LARGEST = float(np.finfo(np.float32).max)
_WHOLE_NUMBER = re.compile(r"(-?\d*)(?:\.0+)?")
_WRAPPED = re.compile(r'"(?:[^"]|"")*+"')


def is_missing(cell: Any) -> bool:
    """None or NaN, which is how pandas writes a blank."""
    return cell is None or cell != cell


def as_text(cell: Any) -> str:
    if type(cell) is str:
        return cell.strip()
    if isinstance(cell, list | dict | bytes):
        raise InputError(f"a text must be a string, not {cell!r:.60}")
    return "" if is_missing(cell) else str(cell).strip()


def as_id(cell: Any) -> str | int | None:
    if isinstance(cell, float) and cell.is_integer():
        return int(cell)
    return cell if isinstance(cell, int) else None if is_missing(cell) else str(cell).strip()


def is_yes(cell: Any, column: str) -> bool:
    """A blank is no."""
    word = as_text(cell).casefold()
    if word and word not in YES_OR_NO:
        raise InputError(f"{cell!r:.60} in the column {column!r:.60} is neither yes nor no; write 1 or 0")
    return YES_OR_NO.get(word, False)


def as_number(cell: Any, column: str) -> float | None:
    if (text := as_text(cell)).casefold() in MISSING:
        return None
    try:
        number = float(cell if isinstance(cell, bool) else text)
    except ValueError:
        number = math.nan
    if not abs(number) <= _LARGEST:
        raise InputError(f"{cell!r:.60} in the column {column!r:.60} is not a number such as 1234.5")
    return number


def as_vector(cell: Any, column: str) -> NDArray[np.float32] | None:
    """From a list, or from numbers between commas or spaces, with or without brackets."""
    if not isinstance(cell, list) and as_text(cell).casefold() in MISSING:
        return None
    try:
        numbers = cell if isinstance(cell, list) else str(cell).strip().strip("[](){}").replace(",", " ").split()
        vector = np.array(numbers, np.float64)
    except OverflowError, TypeError, ValueError:
        vector = np.array(np.nan)
    if vector.ndim != 1 or not (np.abs(vector) <= _LARGEST).all():
        raise InputError(f"{cell!r:.60} in the column {column!r:.60} is not a vector such as [0.5, -1.25]")
    return vector.astype(np.float32) if len(vector) else None


def without_decimals(names: list[str]) -> list[str]:
    """pandas writes 7 as 7.0 in a column with blanks. Among other names, such as 7.5, it is left alone."""
    return [name.partition(".")[0] for name in names] if all(map(_WHOLE_NUMBER.fullmatch, names)) else names


def unwrapped(cell: str) -> str:
    """A cell of a format with no quoting, less the quotes that a spreadsheet puts around it on saving."""
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if cell[:1] == '"' and _WRAPPED.fullmatch(cell) else cell
