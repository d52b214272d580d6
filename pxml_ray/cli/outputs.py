"""Answers as JSON Lines, CSV or a score matrix, and the file that they go to."""

import csv
import io
import json
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, BinaryIO

from ..data.names import column_names
from ..errors import InputError
from ..model import Model
from ..places import destination

Batches = Iterable[list[dict[str, Any]]]  # Answers, with their input's "id" if it has one.

_CSV_COLUMNS = {"labels": "label", "names": "name", "scores": "score", "probabilities": "probability"}


def write_jsonl(file: BinaryIO, batches: Batches, model: Model, k: int) -> None:
    for answers in batches:
        _write(file, "".join(json.dumps(answer, ensure_ascii=False) + "\n" for answer in answers))


def write_csv(file: BinaryIO, batches: Batches, model: Model, k: int) -> None:
    """One line for each input. Its id is its row number if it has no other."""
    keys = [key for key in _CSV_COLUMNS if key != "names" or model.display_names is not None]
    ranks = range(min(k, len(model.label_names)))
    header = ["id", *(f"{_CSV_COLUMNS[key]}_{rank + 1}" for rank in ranks for key in keys), "note"]
    # Excel needs the byte-order mark to read UTF-8.
    pending, n_rows = "\ufeff" + ",".join(header) + "\r\n", 0
    for answers in batches:
        text = io.StringIO()
        writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
        for number, answer in enumerate(answers, n_rows + 1):
            cells = [cell for ranked in zip(*(answer[key] for key in keys), strict=True) for cell in ranked]
            unknown = f"Unknown items: {', '.join(items)}" if (items := answer.get("unknown_items")) else ""
            note = f"{answer.get('note', '')} {unknown}".strip()
            writer.writerow(
                map(_inert, [answer.get("id", number), *cells, *[""] * (len(header) - 2 - len(cells)), note])
            )
        _write(file, pending + text.getvalue())
        pending, n_rows = "", n_rows + len(answers)
    _write(file, pending)


def write_matrix(file: BinaryIO, batches: Batches, model: Model, k: int) -> None:
    """`rows labels`, then each row's column:score pairs. Labels that are numbers are their own columns."""
    n_rows, names = 0, column_names(model.label_names)
    with TemporaryFile() as body:  # The header needs the count of rows.
        for answers in batches:
            for answer in answers:
                pairs = sorted(zip(names.find(answer["labels"]).tolist(), answer["scores"], strict=True))
                body.write(" ".join(f"{column}:{score:.9g}" for column, score in pairs).encode() + b"\n")
            n_rows += len(answers)
        _write(file, f"{n_rows} {len(names)}\n")
        body.seek(0)
        shutil.copyfileobj(body, file)


WRITERS = {"jsonl": write_jsonl, "csv": write_csv, "matrix": write_matrix}


@contextmanager
def open_plot(out: str | None) -> Iterator[Callable[[Any], None] | None]:
    """A function that saves a figure to `out`, which is checked before the work starts."""
    if out is None:
        yield None
        return
    if (format := Path(out).suffix[1:].lower()) not in ("png", "svg", "pdf"):
        raise InputError("--plot must end in .png, .svg or .pdf")
    with destination(out) as local, open_output(local) as file:
        yield lambda figure: figure.savefig(file, format=format, dpi=110)


def printable(text: str) -> str:
    """With control characters spelt out, so that a name cannot steer the terminal."""
    return "".join(char if char.isprintable() else repr(char)[1:-1] for char in text)


def aligned(rows: Iterable[Iterable[str]]) -> str:
    """A table for the terminal. Its first column is set left, and the others right."""
    cells = [list(map(printable, row)) for row in rows]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    lines = (
        name.ljust(first) + "".join(map(str.rjust, rest, (width + 3 for width in widths))) for name, *rest in cells
    )
    return "\n".join(map(str.rstrip, lines))


def _inert(cell: Any) -> Any:
    """A spreadsheet runs text that starts like a formula, and shows it as it is after an apostrophe."""
    if isinstance(cell, float):
        return float(f"{cell:.6g}")
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(tuple("=+-@＝＋－＠")) else cell


def _write(file: BinaryIO, text: str) -> None:
    file.write(text.encode(errors="backslashreplace"))


@contextmanager
def open_output(path: Path | None) -> Iterator[BinaryIO]:
    """A file that takes its name only once it is complete. Pipes and devices are written as they are."""
    if path is None:
        yield sys.stdout.buffer
    elif path.exists() and not path.is_file():
        with path.open("wb") as file:
            yield file
    else:
        target = path.resolve()
        if not target.parent.is_dir():
            raise InputError(f"cannot write {path}: there is no folder {path.parent}")
        with TemporaryDirectory(prefix=".pxml-", dir=target.parent) as scratch:
            draft = Path(scratch, target.name)
            with draft.open("wb") as file:
                yield file
            if target.exists():
                draft.chmod(target.stat().st_mode)
            draft.replace(target)
