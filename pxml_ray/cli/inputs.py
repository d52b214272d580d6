"""Opening what a command's arguments name: its model, its rows and its lists of labels."""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..errors import InputError

if TYPE_CHECKING:
    from ..data import Dataset, Names
    from ..model import Model

logger = logging.getLogger("pxml_ray")


def denied_labels(names: Names, deny: str | None, reading: dict[str, Any]) -> Any:
    """A mask of the labels in the file `deny` and of those that --vocab no longer allows, or None."""
    encoding, denied = reading.get("encoding"), None
    if deny:
        from ..data.readers.vocab import read_denied

        denied = _listed(names, deny, read_denied(deny, encoding))
    if (allowed := allowed_labels(names, reading.get("vocab"), encoding)) is None:
        return denied
    return ~allowed if denied is None else denied | ~allowed


def allowed_labels(names: Names, path: str | None, encoding: str | None = None) -> Any:
    """A mask of the labels in a vocabulary or a plain list, or None with no file."""
    if not path:
        return None
    from ..data.readers.vocab import read_vocab

    allowed = _listed(names, path, frozenset(label for label, _ in read_vocab(path, encoding, names)))
    if not allowed.any():
        raise InputError(f"{path}: it has none of the model's labels, such as {names[0]!r:.80}")
    return allowed


def _listed(names: Names, path: str, labels: frozenset[str]) -> Any:
    mask = names.mask(labels)
    if mask.sum() < len(labels):
        logger.warning("%d of the %d labels in %s are not the model's.", len(labels) - mask.sum(), len(labels), path)
    return mask


def input_batches(
    data: list[str] | None, text: str | None, items: list[str] | None, model: Model, reading: dict[str, Any]
) -> Iterable[Dataset]:
    """The rows of INPUT, --text or --item."""
    from ..data import Dataset

    if [data or None, text, items].count(None) != 2:
        raise InputError("give one of INPUT, --text and --item")
    if not data:
        return [Dataset.from_texts([{"items": items} if items else text], [[]])]
    from ..data import read_batches

    return read_batches(data, model, **reading)


def check_not_an_input(option: str, out: str | None, reading: dict[str, Any], *inputs: str | None) -> None:
    """Refuse an output that is an input, a file that a reading option names, or a file of an input folder."""
    from ..data.readers.paths import local_files
    from ..storage.locations import local_path

    if not (target := local_path(out) if out else None) or not target.is_file():
        return
    files = [value for name, value in reading.items() if name == "vocab" or name.endswith("_file")]
    names = list(filter(None, [*inputs, *files]))
    for path in map(local_path, [*names, *(file for name in names for file in local_files(name))]):
        if path and path.exists() and (target.samefile(path) or _is_stored_in(target, path)):
            raise InputError(f"{option} {out} would overwrite the input")


def _is_stored_in(file: Path, folder: Path) -> bool:
    from ..storage import MANIFEST, is_array_file

    return file.resolve().parent.samefile(folder) and (file.name == MANIFEST or is_array_file(file.name))


def load_model(source: str, tracking_uri: str | None, workdir: Path | None) -> Model:
    from ..model import Model
    from ..storage.locations import local_folder

    if not source.startswith("models:"):
        with local_folder(source) as folder:
            return Model.load(folder)
    from ..tracking import model_folder

    return Model.load(model_folder(source, tracking_uri, workdir)[0])
