"""Opening a path, pipe or URL as a Source. Its faults get its name and line."""

import gc
import lzma
import shutil
import sys
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from compression import zstd
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import fsspec

from ...errors import InputError
from .limits import check_archive
from .source import Source

_DAMAGED = (EOFError, OSError, lzma.LZMAError, zlib.error, zstd.ZstdError, zipfile.BadZipFile)


@contextmanager
def opened(name: str, encoding: str | None = None) -> Iterator[Source]:
    """The file at a path or fsspec URL; "-" is standard input."""
    with opened_together([name], encoding) as (source,), blaming(source):
        yield source


@contextmanager
def opened_together(names: Sequence[str], encoding: str | None = None) -> Iterator[list[Source]]:
    """Several files, each to be read within `blaming`. What cannot be read twice is copied to disk first."""
    sources = [Source(name, Path(name).expanduser(), encoding) for name in names]
    with ExitStack() as stack:
        for source in sources:
            source.notices = sources[0].notices
            with blaming(source):
                if source.name == "-" or not (source.path.is_file() or source.path.is_dir()):
                    source.path = Path(stack.enter_context(TemporaryDirectory(prefix="pxml-")), "copy")
                    _copy(source.name, source.path)
                if source.compression == "zip" and source.path.is_file():
                    check_archive(source.path, source.name)
        yield sources


@contextmanager
def blaming(*sources: Source) -> Iterator[None]:
    """Name the file that was being read when a fault was found, or else all of them."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{_place(sources)}: {error}") from None
    except MemoryError:
        raise InputError(f"{_place(sources)}: it is too large for the memory that is free") from None
    except _DAMAGED as error:
        if isinstance(error, OSError) and error.errno:
            raise
        raise InputError(f"{_place(sources)}: cannot be read, or is damaged: {error}") from None


@contextmanager
def without_collections() -> Iterator[None]:
    """Rows make millions of objects and no cycles. Searching them for garbage would add half to the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _place(sources: Sequence[Source]) -> str:
    if source := next((source for source in sources if source.line), None):
        return f"{source.name}: {source.unit} {source.line}"
    return sources[0].name if len(sources) == 1 else f"{sources[0].name} and {len(sources) - 1} more"


def _copy(name: str, path: Path) -> None:
    with ExitStack() as stack, path.open("wb") as copy:
        shutil.copyfileobj(_open_once(name, stack), copy)


def _open_once(name: str, stack: ExitStack) -> Any:
    if "://" not in name:
        return sys.stdin.buffer if name == "-" else stack.enter_context(Path(name).open("rb"))
    try:
        return stack.enter_context(fsspec.open(name, expand=False))
    except FileNotFoundError as error:
        raise InputError(f"not found{f' ({error.__cause__})' if error.__cause__ else ''}") from None
    except (ImportError, KeyError, ValueError) as error:
        raise InputError(str(error)) from None
