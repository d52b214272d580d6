"""Where results may go: a path that outlasts the command, an fsspec URL, or a name in the registry."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from .errors import InputError
from .storage import MANIFEST

NAME_PATTERN = r"^\w[\w.-]{0,199}$"  # Of a registered model: it goes into URIs and queries.


def check_name(name: str) -> None:
    if not re.fullmatch(NAME_PATTERN, name):
        raise InputError(f"a model's name is made of letters, digits, _, . and -, unlike {name!r:.60}")


def check_lasting(path: str | Path, advice: str) -> None:
    """Refuse a path inside a Ray job's copy of the working folder, which Ray deletes."""
    if "/runtime_resources/working_dir_files/" in Path(path).resolve().as_posix():
        raise InputError(f"{path} is inside this Ray job's temporary folder, and would be lost: {advice}")


@contextmanager
def destination(out: str, is_folder: bool = False) -> Iterator[Path]:
    """A local path to write the result to. If `out` is a URL, it is uploaded when the block ends well."""
    if "://" not in out or out.startswith("file://"):
        check_lasting(path := Path(out.removeprefix("file://")), "give --out an absolute path or a URL")
        yield path
        return
    with _remote(out, "write") as (files, target):
        if is_folder and files.exists(target) and files.ls(target):
            raise InputError("it exists already, and a model at a URL is never replaced")
        files.pipe_file(probe := f"{target}.pxml-probe", b"")  # Fail now, not after the work.
        files.rm_file(probe)
    with TemporaryDirectory() as scratch:
        yield (local := Path(scratch, PurePosixPath(target).name))
        with _remote(out, "write"):
            # The manifest goes last, since it makes the folder a model.
            for file in sorted(local.iterdir(), key=lambda file: file.name == MANIFEST) if is_folder else [local]:
                files.put_file(str(file), f"{target}/{file.name}" if is_folder else target)


@contextmanager
def local_folder(source: str) -> Iterator[str]:
    """`source` if it is a path, else a temporary copy of the folder at that URL."""
    if "://" not in source:
        yield source
        return
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        with _remote(source, "read") as (files, folder):
            for file in files.find(folder, maxdepth=1):
                files.get_file(file, str(Path(scratch, PurePosixPath(file).name)))
        yield scratch


@contextmanager
def _remote(url: str, action: str) -> Iterator[tuple[Any, str]]:
    import fsspec

    try:
        yield fsspec.url_to_fs(url)
    except Exception as error:  # Each file system has errors of its own.
        raise InputError(without_password(f"cannot {action} {url}: {str(error) or type(error).__name__}")) from error


def without_password(text: str) -> str:
    return re.sub(r"(://[^/:\s]*):[^/\s]*@", r"\1:***@", text)
