"""The model folder: a JSON manifest and flat arrays that load by memory map."""

import json
import mmap
import os
import re
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numpy.typing import NDArray
from xxhash import xxh3_64_hexdigest

from .errors import InputError

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
_ARRAY_FILE = re.compile(r"[\w.]+-[0-9a-f]{16}\.npy")


def check_destination(folder: str | os.PathLike[str], kind: str = "model") -> None:
    """Refuse a place where a model cannot be saved, or where it would replace anything but a model."""
    folder = Path(folder)
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        try:
            _read_manifest(folder, kind)
        except InputError:
            raise InputError(f"{folder} exists and is not a {kind}, so it will not be replaced") from None
    nearest = nearest_existing(folder)
    if not nearest.is_dir() or not os.access(nearest, os.W_OK | os.X_OK):
        raise InputError(f"cannot write {folder}: {nearest} is not a writable folder")


def write_folder(
    folder: str | os.PathLike[str], fields: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]], kind: str = "model"
) -> None:
    """Save `fields` and `arrays`. One rename publishes them, so a crash leaves any earlier model whole."""
    check_destination(folder, kind)
    folder = Path(folder).resolve()
    with TemporaryDirectory(prefix=".pxml-", dir=nearest_existing(folder)) as scratch:
        draft = Path(scratch, "model")
        draft.mkdir()
        entries = {name: _write_array(draft, name, array) for name, array in arrays.items()}
        manifest = {"format": f"pxml-ray {kind}", "format_version": FORMAT_VERSION, **fields, "arrays": entries}
        with (draft / MANIFEST).open("w", encoding="utf-8") as file:
            json.dump(manifest | {"checksum": _manifest_checksum(manifest)}, file, indent=2)
            _flush(file)
        if folder.exists():
            _replace_model(folder, draft, {entry["file"] for entry in entries.values()})
        else:
            folder.parent.mkdir(parents=True, exist_ok=True)
            draft.rename(folder)


def read_folder(folder: str | os.PathLike[str], kind: str = "model") -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The manifest and the read-only arrays, each checked against its checksum."""
    manifest = _read_manifest(Path(folder), kind)
    if (version := manifest.get("format_version")) != FORMAT_VERSION:
        raise InputError(f"it has format version {version}, and this release reads {FORMAT_VERSION}; upgrade pxml-ray")
    if manifest.pop("checksum", None) != _manifest_checksum(manifest):
        raise InputError(f"{MANIFEST} has been altered")
    return manifest, {name: _read_array(Path(folder), entry) for name, entry in manifest["arrays"].items()}


def _replace_model(folder: Path, draft: Path, new_files: set[str]) -> None:
    """Array files are named by their content, so the old and new can lie side by side until the manifest changes."""
    for name in [*new_files, MANIFEST]:
        (draft / name).replace(folder / name)
    for path in folder.iterdir():
        if _ARRAY_FILE.fullmatch(path.name) and path.name not in new_files:
            path.unlink()


def _write_array(folder: Path, name: str, array: NDArray[Any]) -> dict[str, Any]:
    path = folder / name
    with path.open("wb") as file:
        np.save(file, array, allow_pickle=False)
        _flush(file)
    checksum = _file_checksum(path)
    path = path.rename(folder / f"{name}-{checksum}.npy")
    layout = {"dtype": str(array.dtype), "shape": array.shape, "bytes": path.stat().st_size}
    return {"file": path.name, **layout, "checksum": checksum}


def _read_array(folder: Path, entry: Mapping[str, Any]) -> NDArray[Any]:
    path = folder / entry["file"]
    if not _ARRAY_FILE.fullmatch(entry["file"]) or not path.is_file():
        raise InputError(f"{entry['file']} is missing")
    if (size := path.stat().st_size) != entry["bytes"]:
        raise InputError(f"{path.name} is truncated or altered: it has {size} bytes, not {entry['bytes']}")
    if _file_checksum(path) != entry["checksum"]:
        raise InputError(f"{path.name} has been altered: its checksum is wrong")
    return np.asarray(np.load(path, mmap_mode="r", allow_pickle=False))


def _read_manifest(folder: Path, kind: str) -> dict[str, Any]:
    if not (folder / MANIFEST).is_file():
        raise InputError(f"it has no {MANIFEST}" if folder.is_dir() else "there is no such folder")
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
    except ValueError:
        raise InputError(f"{MANIFEST} is truncated or is not JSON") from None
    if not isinstance(manifest, dict) or manifest.get("format") != f"pxml-ray {kind}":
        raise InputError(f"{MANIFEST} is not a {kind}'s manifest")
    return manifest


def _manifest_checksum(manifest: Mapping[str, Any]) -> str:
    return xxh3_64_hexdigest(json.dumps(manifest, sort_keys=True).encode())


def _file_checksum(path: Path) -> str:
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        return xxh3_64_hexdigest(content)


def nearest_existing(folder: Path) -> Path:
    return next(path for path in (folder, *folder.resolve().parents) if path.exists())


def _flush(file: Any) -> None:
    file.flush()
    os.fsync(file.fileno())
