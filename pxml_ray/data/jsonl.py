"""JSON Lines: {"text": "green tea", "labels": ["tea", "drink"]} on each line."""

import json
from typing import Any

from ..errors import InputError
from .dataset import Dataset, label_matrix, label_names_of


def read_jsonl(content: bytes, labels: bool) -> Dataset:
    texts, label_lists = [], []
    for number, line in enumerate(content.splitlines(), 1):
        if not line.strip():
            continue
        try:
            row = _parse_object(line)
            texts.append(_field(row, "text", str, "a string"))
            label_lists.append(label_names_of(_field(row, "labels", list, "a list")) if labels else [])
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    return Dataset(texts, *label_matrix(label_lists))


def _parse_object(line: bytes) -> dict[str, Any]:
    try:
        row = json.loads(line.decode())
    except UnicodeDecodeError:
        raise InputError("not UTF-8 text; save the file as UTF-8") from None
    except json.JSONDecodeError as error:
        raise InputError(f"not one whole JSON object ({error.msg}: column {error.colno})") from None
    except (RecursionError, ValueError):
        raise InputError("the JSON is nested too deeply, or holds too long a number") from None
    if not isinstance(row, dict):
        raise InputError("not a JSON object")
    return row


def _field(row: dict[str, Any], name: str, kind: type, description: str) -> Any:
    """The field's value; null, which is how tables export an empty cell, is an empty one."""
    if name not in row:
        raise InputError(f'no "{name}" field; the fields are {list(row)!r:.100}')
    if row[name] is not None and not isinstance(row[name], kind):
        raise InputError(f'"{name}" must be {description}, not {row[name]!r:.60}')
    return row[name] or kind()
