"""Lists of names in the cells of a table."""

import ast
import json
import re
from collections.abc import Iterable
from typing import Any

from ..errors import InputError
from .inputs import label_name, label_names_of

Cell = str | list[str]  # A string has yet to be split.

SEPARATORS = "|;,"

_URIS = re.compile(r"(?:<[a-zA-Z][\w+.-]*:[^<>\s]+>[\s,;|]*)+")
_WRAPPED = re.compile(r'"(?:[^"]|"")*+"')
_ELEMENT = re.compile(r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|\d++""")
_LIST = re.compile(rf"\[\s*(?:(?:{_ELEMENT.pattern})[\s,]*+)*+\]")


def as_cell(value: Any) -> Cell:
    """The names in a cell if it says where they end, as `<uri> <uri>`, and lists of JSON, Python and NumPy, do."""
    if not isinstance(value, str):
        return [] if value is None else label_names_of(value if isinstance(value, list) else [value])
    text = label_name(value)
    if _URIS.fullmatch(text):
        return label_names_of(re.findall("<([^<>]*)>", text))
    if _LIST.fullmatch(text):
        return label_names_of(map(_unquoted, _ELEMENT.findall(text)))
    return text


def _unquoted(element: str) -> Any:
    if "\\" not in element:
        return element if element.isdecimal() else element[1:-1]
    try:
        return json.loads(element) if element[0] == '"' else ast.literal_eval(element)
    except (SyntaxError, ValueError):
        raise InputError(f"the name {element!r:.60} has a malformed escape") from None


def unwrapped(cell: str) -> str:
    """A cell of a format with no quoting, less the quotes that a spreadsheet puts around it on saving."""
    cell = cell.strip()
    return cell[1:-1].replace('""', '"') if cell[:1] == '"' and _WRAPPED.fullmatch(cell) else cell


def choose_separator(cells: Iterable[Cell]) -> str | None:
    """What stands between names in a whole column. A comma may be part of one, as in `Smith, John` or `1,4-dioxane`."""
    texts = [cell for cell in cells if isinstance(cell, str)]
    bars, semicolons, commas = ([text for text in texts if mark in text] for mark in SEPARATORS)
    mark = ";" if semicolons else ","
    if bars or semicolons:
        doubtful = semicolons if bars else []
    else:
        doubtful = commas if 50 * len(commas) < len(texts) else [text for text in commas if ", " in text]
    if doubtful:
        raise InputError(
            f"cannot tell whether {doubtful[0]!r:.60} is one label or several; "
            f"give --label-separator '{mark}' to split it there, or --label-separator '|' to keep it whole"
        )
    return "|" if bars else mark if semicolons or commas else None


def split_cells(cells: Iterable[Cell], separator: str | None) -> list[str]:
    """The names in one row's cells. A line break always ends a name."""
    names: list[str] = []
    for cell in cells:
        names += cell if isinstance(cell, list) else label_names_of(cell.replace(separator or "\n", "\n").split("\n"))
    return names
