"""ARFF with sparse or dense rows. Mulan names its labels in an XML file, and MEKA counts them in the @relation."""

import math
import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple
from xml.etree import ElementTree

import numpy as np
from scipy.sparse import csr_matrix

from ...errors import InputError
from ..dataset import Dataset
from .opening import opened
from .request import Request
from .source import Source
from .values import YES_OR_NO

_QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
_ATTRIBUTE = re.compile(rf"""@attribute\s+({_QUOTED}|[^\s{{]+)\s*(?:\{{(.*)\}}|(\w+).*)""", re.IGNORECASE)
_VALUE = re.compile(rf"""{_QUOTED}|[^\s,]+""")
_COMMENT = re.compile(rf"({_QUOTED})|%.*")
_MEKA_LABELS = re.compile(r"[\s:'\"]-[Cc]\s+(-?\d{1,9})")  # So many first attributes; if negative, last ones.


class _Attribute(NamedTuple):
    """A number takes one column, a choice one for each value after its first, and a string or date none."""

    name: str
    start: int
    width: int
    choices: dict[str, int] | None


def read_arff(source: Source, request: Request) -> Iterator[Dataset]:
    lines = filter(None, map(_without_comment, source.lines()))
    relation, attributes = _read_header(lines)
    label_names = _label_names(source, request, relation, attributes)
    if missing := label_names - {attribute.name for attribute in attributes if attribute.width == 1}:
        raise InputError(f"the label {min(missing)!r:.60} is not an attribute with two values")
    attributes = [_as_label(each) if each.name in label_names else each for each in attributes]
    labels = [attribute for attribute in attributes if attribute.name in label_names]
    is_label = np.zeros(attributes[-1].start + attributes[-1].width, bool)
    is_label[[label.start for label in labels]] = True
    # Rows to predict may have ? for their labels.
    wanted = [None if not request.labels and each.name in label_names else each for each in attributes]
    # A sparse row leaves out an attribute that has its first value, which may be yes.
    defaults = {label.start: 1.0 for label in labels if label.choices and next(iter(label.choices.values()))}
    for batch in request.batches((_read_row(line, wanted, defaults), len(line)) for line in lines):
        matrix = _matrix(batch, len(is_label))
        yield Dataset(matrix[:, ~is_label], matrix[:, is_label], [label.name for label in labels])


def _without_comment(line: str) -> str:
    return (_COMMENT.sub(r"\1", line) if "%" in line else line).strip()


def _as_label(attribute: _Attribute) -> _Attribute:
    """With 1 for the value that means yes, whichever is declared first."""
    if not attribute.choices:
        return attribute
    first, second = (YES_OR_NO.get(value.casefold()) for value in attribute.choices)
    if first == second:
        raise InputError(f"the label {attribute.name!r:.60} has the values {list(attribute.choices)}, not yes and no")
    is_reversed = first is True or second is False
    return attribute._replace(choices={value: place ^ is_reversed for value, place in attribute.choices.items()})


def _label_names(source: Source, request: Request, relation: str, attributes: list[_Attribute]) -> set[str]:
    stem = re.sub(r"\.arff.*", "", source.file_name, flags=re.IGNORECASE)
    name = request.given.label_file or source.beside(f"{stem}.xml", re.sub(r"[-_.](train|test)\w*$", "", stem) + ".xml")
    if not name and (meka := _MEKA_LABELS.search(relation)):
        if not 0 < abs(count := int(meka[1])) < len(attributes):
            raise InputError(f"its @relation says -C {count}, but it has {len(attributes)} attributes")
        return {attribute.name for attribute in (attributes[:count] if count > 0 else attributes[count:])}
    source.line = 0
    if not name:
        raise InputError("name the XML file that lists its label attributes with --label-file")
    with opened(name) as xml, xml.binary() as file:
        try:
            labels = ElementTree.parse(file).iterfind(".//{*}label")
        except (ElementTree.ParseError, LookupError, ValueError) as error:
            raise InputError(f"not XML: {error}") from None
        return {label.get("name", "") for label in labels}


def _read_header(lines: Iterator[str]) -> tuple[str, list[_Attribute]]:
    """The @relation line, and the attributes."""
    attributes: list[_Attribute] = []
    relation, start = "", 0
    for line in lines:
        if line.lower() == "@data" and attributes:
            return relation, attributes
        if found := _ATTRIBUTE.fullmatch(line):
            values = list(map(_unquoted, _VALUE.findall(found[2] or "")))
            choices = None if all(map(str.isdecimal, values)) else {value: i for i, value in enumerate(values)}
            width = len(values) - 1 if choices else int((found[3] or "").lower() not in ("string", "date"))
            attributes.append(_Attribute(_unquoted(found[1]), start, width, choices))
            start += width
        elif line.lower().startswith("@relation"):
            relation = line
        else:
            raise InputError(f"expected @attribute NAME TYPE, found {line!r:.60}")
    raise InputError("there is no @data line")


def _read_row(line: str, attributes: list[_Attribute | None], defaults: dict[int, float]) -> dict[int, float]:
    """The row's values by column."""
    cells: Iterable[tuple[int, str]]
    if line.startswith("{"):
        parts = _VALUE.findall(line[1:-1])
        if line[-1] != "}" or len(parts) % 2 or not all(at.isdecimal() and len(at) < 10 for at in parts[::2]):
            raise InputError(f"expected {{position value, ...}}, found {line!r:.60}")
        cells = zip(map(int, parts[::2]), parts[1::2], strict=True)
    elif len(parts := _VALUE.findall(line)) == len(attributes):
        cells = enumerate(parts)
    else:
        raise InputError(f"{len(parts)} values, but {len(attributes)} attributes")
    row = dict(defaults)
    for position, text in cells:
        if position >= len(attributes):
            raise InputError(f"there is no attribute at position {position}")
        if not (attribute := attributes[position]) or not attribute.width:
            continue
        if value := _value(attribute, _unquoted(text)):
            row[attribute.start + (int(value) - 1 if attribute.choices else 0)] = 1.0 if attribute.choices else value
        elif defaults:
            row.pop(attribute.start, None)
    return row


def _value(attribute: _Attribute, text: str) -> float:
    try:
        if math.isfinite(value := attribute.choices[text] if attribute.choices else float(text)):
            return value
    except KeyError, ValueError:
        pass
    cause = "; missing values are not supported, so fill them in or leave out the row" if text == "?" else ""
    raise InputError(f"{text!r:.60} is not a value of the attribute {attribute.name!r:.60}{cause}")


def _unquoted(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text[0] in "'\"" else text


def _matrix(rows: list[dict[int, float]], width: int) -> Any:
    values, columns = [value for row in rows for value in row.values()], [column for row in rows for column in row]
    return csr_matrix((values, columns, np.cumsum([0, *map(len, rows)])), shape=(len(rows), width))
