"""Cells that say where their names end: lists and objects as programs write them, and URIs."""

import ast
import csv
import json
import re
from collections.abc import Sequence
from typing import Any

from ...errors import InputError
from ..inputs import label_name, label_names_of
from .values import as_text, is_missing, is_yes

# A cell is one string, as a list for each would cost several times the time and memory. If it ends in a NUL, so does
# each of its names. Otherwise it has yet to be split, at a separator that only the whole column can tell.
Cell = str

URI = r"<[a-zA-Z][\w+.-]*:[^<>\s]+>"

_NAME_KEYS = "uri", "label", "name", "tag", "term", "id"
_URIS = re.compile(rf"(?:{URI}[\s,;|]*)+")
_SPACED = re.compile(r"(?:(?:[a-zA-Z][\w+.-]*+:[^\s|;]++;?|#\w[\w-]*+,?)(?:\s++|$)){2,}+")  # Bare URIs or hashtags.
_QUOTED = r""""(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'"""
_ELEMENT = re.compile(rf"(?:np\.\w+\(|u)?({_QUOTED}|\d++(?:\.\d*+)?|[Tt]rue|[Ff]alse|None|null|nan|NaN)\)?")
# Also as NumPy and R print them. No library reads NumPy's ['a' 'b'], which Python would take for ['ab'].
_LIST = re.compile(
    rf"""(?:(?:array|set|frozenset|c)(?=\())?(?:\(?[\[{{]|\((?=['")]|np\.|\d+,))\s*+"""
    rf"(?P<elements>(?:{_ELEMENT.pattern}[\s,]*+)*+)[\]}}]?(?:,\s*dtype=[^()]*)?\)?(?<=[\]}})])"
)
_OBJECTS = re.compile(rf"\[?\s*\{{\s*(?:{_QUOTED})\s*:")
_NOT_NAMES = re.compile(rf"\s*(?:\((?:{_QUOTED}|\d+),|b(?:{_QUOTED}))")
_TAG = re.compile(r"<([^<>]++)>|&lt;((?:(?!&[lg]t;).)++)&gt;|\[([^\[\]]++)\]")
_ENCLOSED = re.compile(
    r"\[(?P<square>[^\[\]]*+)\]|\{(?P<curly>[^{}]*+)\}|\((?P<round>[^()]*+)\)"
    rf"|(?P<tags>(?:(?:{_TAG.pattern})[\s,;|]*+)++)"
    rf"|(?P<quoted>(?:(?:{_QUOTED})[\s,;|]*+)++)"
)


def as_cell(value: Any) -> Cell:
    """The names in a value of any type, if it says where they end."""
    if not isinstance(value, str):
        return _listed(value if isinstance(value, list) else [value])
    text = label_name(value)
    if text[-1:].isalnum() and " " not in text:
        return text
    if _URIS.fullmatch(text):
        return _tags(text)
    if _SPACED.fullmatch(text):
        return _listed([word.rstrip(",;") for word in text.split()])
    if found := _LIST.fullmatch(text):
        return _elements(found["elements"])
    return as_cell(_literal(text)) if _OBJECTS.match(text) else text


def is_split(cell: Cell) -> bool:
    return cell[-1:] == "\0"


def without_brackets(cells: Sequence[Cell], separator: str | None) -> Sequence[Cell]:
    """`[a,b]`, `{a}` and `<a><b>` are lists in a column of such cells. Among other cells, `[draft]` is a name."""
    enclosed = {cell: found for cell in cells if cell[:1] in "<&[{('\"" and (found := _ENCLOSED.fullmatch(cell))}
    if not enclosed or 2 * sum(cell in enclosed or is_split(cell) for cell in cells) <= sum(map(bool, cells)):
        return cells
    lists = {cell: _enclosed_names(found, separator) for cell, found in enclosed.items()}
    if len(lists) == 1 and next(iter(lists.values())).count("\0") < 2 and not any(map(is_split, cells)):
        return cells
    return [lists.get(cell, cell) for cell in cells]


def _enclosed_names(found: re.Match[str], separator: str | None) -> Cell:
    inside = re.sub('“([^“”"]*+)”', r'"\1"', found[str(found.lastgroup)])  # As a word processor leaves a list.
    if found["tags"]:
        return _tags(inside)
    if found["quoted"]:
        return _elements(inside)
    if "," not in inside or separator not in (None, ","):
        return inside.strip() if inside[:1] != '"' else _elements(inside)
    if _NOT_NAMES.match(inside):
        raise InputError(f"expected a list of names, not of pairs or bytes as in {found[0]!r:.60}")
    names = next(csv.reader([" ".join(inside.splitlines())], skipinitialspace=True, escapechar="\\"))
    return _listed([name for name in names if not (found["curly"] and name == "NULL")])  # PostgreSQL's null.


def _listed(values: list[Any]) -> Cell:
    if set(map(type, values)) != {str} or "\0" in "".join(values):
        values = label_names_of([name for value in values for name in _names_in(value)])
    return "\0".join(values) + "\0"


def _names_in(value: Any) -> list[Any]:
    if isinstance(value, dict):
        return _object_names(value)
    return [int(value)] if isinstance(value, bool) else [] if is_missing(value) else [value]


def _object_names(value: dict[Any, Any]) -> list[Any]:
    """As in Annif's {"uri": "a"}, Label Studio's {"choices": ["a"]} and spaCy's {"a": 1, "b": 0}."""
    is_one_name = "id" in value or (len(value) == 1 and next(iter(value)) in _NAME_KEYS)
    if not is_one_name and all(isinstance(each, bool | int | float) and each in (0, 1) for each in value.values()):
        return [name for name, each in value.items() if is_yes(each, name)]
    if key := next((key for key in _NAME_KEYS if not isinstance(value.get(key), list | dict | None)), None):
        return [value[key] if isinstance(value[key], str) else as_text(value[key])]
    if len(value) == 1 and isinstance(only := next(iter(value.values())), list):
        return only
    raise InputError(f'a label that is an object needs a "uri", a "label" or a "name", unlike {value!r:.60}')


def _tags(text: str) -> Cell:
    return _listed(list(map("".join, _TAG.findall(text))))


def _elements(text: str) -> Cell:
    return _listed(list(map(_element, _ELEMENT.findall(text))))


def _element(text: str) -> Any:
    if text[0] in "'\"":
        return _literal(text) if "\\" in text else text[1:-1]
    if text[0].isdecimal():
        return re.sub(r"\.0*$", "", text)
    return {"true": 1, "false": 0}.get(text.lower())


def _literal(text: str) -> Any:
    for parse in json.loads, ast.literal_eval:
        try:
            return parse(text)
        except MemoryError, RecursionError, SyntaxError, TypeError, ValueError:
            continue
    raise InputError(f"{text!r:.60} is neither JSON nor a Python literal")
