"""Reading a data file, plain or compressed, whatever its format."""

import codecs
import lzma
import os
import re
import zipfile
import zlib
from pathlib import Path

from ..errors import InputError
from .dataset import Dataset, Like
from .jsonl import read_jsonl
from .repository import read_repository

# How a format starts, and its reader.
_FORMATS = [(re.compile(rb"\s*\{"), read_jsonl), (re.compile(rb"\s*\d"), read_repository)]
_DAMAGED = (EOFError, OSError, lzma.LZMAError, zlib.error, zipfile.BadZipFile)


def read_dataset(path: str | os.PathLike[str], like: Like | None = None, *, labels: bool = True) -> Dataset:
    """Read Repository text or JSON Lines from a path or an fsspec URL.

    With `like` (a Dataset, a Model or a fitted estimator) the result has its feature width and label ids.
    With `labels=False` rows need no labels, and any that they have are ignored.
    """
    content = _read_bytes(os.fspath(path))
    try:
        dataset = _parse(content, labels)
        return dataset if like is None else dataset.aligned(like)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _read_bytes(path: str) -> bytes:
    import fsspec

    try:
        # fsspec seeks in local files, which a pipe such as /dev/stdin cannot do.
        opened = Path(path).open("rb") if Path(path).is_fifo() else fsspec.open(path, compression="infer", expand=False)  # noqa: SIM115
    except (ImportError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None
    try:
        with opened as file:
            content: bytes = file.read()
    except _DAMAGED as error:
        if isinstance(error, OSError) and (error.errno or isinstance(error, FileNotFoundError)):
            raise
        raise InputError(f"{path}: cannot be read, or is damaged: {error}") from None
    return content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _parse(content: bytes, labels: bool) -> Dataset:
    for start, read in _FORMATS:
        if start.match(content) and b"\0" not in content[:4]:
            return read(content, labels)
    if not content.strip():
        raise InputError("the file is empty")
    if b"\0" in content[:1024]:
        raise InputError("line 1: not UTF-8 text; save it as UTF-8 or, if it is compressed, end its name in .gz or .xz")
    raise InputError('line 1: expected JSON Lines such as {"text": ...}, or the header "rows features labels"')
