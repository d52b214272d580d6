"""`pxml predict`"""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, BinaryIO

from typer import Argument, Option

from ..errors import InputError
from ..progress import track
from .options import Jobs, ModelSource, TailWeight, TrackingUri, Workdir, load_model

_ANSWERS_PER_BATCH = 250_000


def predict(
    source: ModelSource,
    data: Annotated[str, Argument(metavar="INPUT", help="Rows in the training file's format; labels are optional.")],
    top_k: Annotated[int, Option(min=1, help="Labels for each row.")] = 5,
    out: Annotated[Path | None, Option(help="The file to write.", show_default="stdout")] = None,
    tail_weight: TailWeight = None,
    n_jobs: Jobs = None,
    tracking_uri: TrackingUri = None,
    workdir: Workdir = None,
) -> None:
    """Write {"labels": [...], "scores": [...]} for each row of INPUT, one a line, in order."""
    from ..data import read_dataset
    from ..workers.threads import count_threads

    if out and out.is_file() and Path(data).is_file() and out.samefile(data):
        raise InputError(f"--out {out} would overwrite the input")
    with _open_output(out) as file:
        model = load_model(source, tracking_uri, workdir)
        rows = read_dataset(data, like=model, labels=False)
        size = max(_ANSWERS_PER_BATCH // top_k, 1)
        starts = range(0, len(rows), size)
        for start in track(starts, "Predicting", enabled=len(starts) > 1 and not file.isatty()):
            answers = model.answers(rows.X[start : start + size], top_k, tail_weight, count_threads(n_jobs))
            lines = "".join(json.dumps(answer, ensure_ascii=False) + "\n" for answer in answers)
            file.write(lines.encode(errors="backslashreplace"))
        file.flush()


@contextmanager
def _open_output(path: Path | None) -> Iterator[BinaryIO]:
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
