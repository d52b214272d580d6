"""The files that one or more paths, folders and patterns stand for."""

import glob
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path, PurePosixPath

import fsspec

from ...errors import InputError
from ...storage import MANIFEST

Paths = str | os.PathLike[str] | Sequence[str | os.PathLike[str]]

# Hidden files, Spark's markers, Office's locks, and notes for people.
_NOT_DATA = re.compile(r"[._].*|~\$.*|(readme|licen[cs]e|thumbs\.db|desktop\.ini)(\..*)?|.*\.crc", re.IGNORECASE)
_SIDE = re.compile(r"(?<![a-z])(?:(train|training|trn)|test|tst|dev|val|valid|validation)(?![a-z])")
_OF_DOCUMENTS = ".txt", ".md", ".tsv", ".key"


def as_names(paths: Paths) -> list[str]:
    return [os.fspath(paths)] if isinstance(paths, str | os.PathLike) else [os.fspath(path) for path in paths]


def expanded(paths: Paths) -> list[str]:
    """The files in the order given, each once. Those of a folder or a pattern go by name, with 2 before 10."""
    if not (names := as_names(paths)):
        raise InputError("give at least one file")
    return list(dict.fromkeys(file for name in names for file in (_remote if "://" in name else _local)(name)))


def local_files(name: str) -> list[str]:
    """What `name` stands for on this machine, if it is data."""
    try:
        return [] if "://" in name else _local(name)
    except InputError:
        return []


def _local(name: str) -> list[str]:
    path = Path(name).expanduser()
    if path.is_dir() and not (path / MANIFEST).exists():
        return _parts(name, {str(file): file.relative_to(path).parts for file in path.rglob("*") if file.is_file()})
    if name == "-" or path.exists() or not glob.has_magic(name):
        return [name]
    matches = glob.glob(str(path), recursive=True)  # noqa: PTH207  Path.glob takes no absolute pattern.
    return [file for match in _matched(name, matches) for file in _local(match)]


def _remote(name: str) -> list[str]:
    """HTTP has no folders, and a ? in its URLs is no pattern."""
    inner, *outer = name.split("::")
    if inner.startswith(("http://", "https://")):
        return [name]
    try:
        system, path = fsspec.url_to_fs(name)
    except ImportError, KeyError, OSError, ValueError:
        return [name]  # Opening it gives the cause.

    def url(file: str) -> str:
        return "::".join([f"{inner.partition('://')[0]}://{file}", *outer])

    if system.isdir(path):
        return _parts(name, {url(file): PurePosixPath(file.removeprefix(path)).parts for file in system.find(path)})
    if not glob.has_magic(path) or system.exists(path):
        return [name]
    return list(map(url, _matched(name, system.glob(path))))


def _matched(pattern: str, matches: list[str]) -> list[str]:
    if not (files := [match for match in matches if not _is_skipped(Path(match).parts[-1:])]):
        raise InputError(f"{pattern}: no {'data ' * bool(matches)}file matches this pattern")
    return _in_order(files)


def _parts(folder: str, files: dict[str, tuple[str, ...]]) -> list[str]:
    """`files` has each one's path within the folder."""
    parts = {file: "/".join(inner).lower() for file, inner in files.items() if not _is_skipped(inner)}
    if stored := next((file for file, inner in files.items() if inner[-1:] == (MANIFEST,)), None):
        raise InputError(f"{folder}: it is a folder, but not one that `pxml pack` wrote, and {stored} is not data")
    if not parts:
        raise InputError(f"{folder}: this folder has no data files")
    if both := _train_and_test(parts):
        raise InputError(f"{folder}: it holds both {both[0]} and {both[1]}; name the files to read")
    return _in_order(parts)


def _train_and_test(parts: dict[str, str]) -> tuple[str, str] | None:
    """A training file and a test file. Among documents, `train-journey.txt` and `blood-test.txt` are neither."""
    found = {file: side for file, inner in parts.items() if (side := _SIDE.search(inner))}
    are_documents = len(parts) > max(2 * len(found), 4) and all(
        inner.endswith(_OF_DOCUMENTS) for inner in parts.values()
    )
    sides: dict[str, dict[bool, str]] = {}
    for file, side in found.items():
        # There, the rest of the two names must be alike.
        rest = re.sub(r"[\W\d_]", "", side.string[: side.start()] + re.split("[./]", side.string[side.end() :])[0])
        sides.setdefault(rest if are_documents else "", {})[bool(side[1])] = file
    return next(((pair[True], pair[False]) for pair in sides.values() if len(pair) == 2), None)


def _is_skipped(path: Iterable[str]) -> bool:
    return any(map(_NOT_DATA.fullmatch, path))


def _in_order(names: Iterable[str]) -> list[str]:
    return sorted(names, key=lambda name: re.sub(r"\d+", lambda digits: digits[0].zfill(30), name))
