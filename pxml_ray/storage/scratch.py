"""Working folders that one process holds at a time. What a killed process left in one is found by the next."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import takewhile
from pathlib import Path
from typing import BinaryIO

from filelock import FileLock, Timeout
from xxhash import xxh3_64_hexdigest

from ..errors import InputError

STAGING = ".pxml-draft"  # The name on disk never changes, so that any release clears what a killed save left.
_LOCK = ".pxml-lock"
_MOST_ATTEMPTS = 1000


@contextmanager
def own_folder(folder: Path, wait: bool = True) -> Iterator[Path]:
    """Make and lock `folder`. Afterwards it is removed if it is empty, as are the parents that were made for it.

    If another process holds it, this waits or, without `wait`, is an error.
    """
    made = list(takewhile(lambda parent: not parent.exists(), folder.parents))
    lock = _acquired_lock(folder, wait)
    try:
        yield folder
    finally:
        with suppress(OSError):
            (folder / _LOCK).unlink()
            for each in folder, *made:
                each.rmdir()
        lock.release()


@contextmanager
def scratch_folder(folder: Path, wait: bool = True) -> Iterator[Path]:
    """`own_folder`, emptied before the block and after it."""
    with own_folder(folder, wait):
        empty_out(folder)
        try:
            yield folder
        finally:
            empty_out(folder)


def staging_beside(path: Path) -> Path:
    """A hidden folder on the same disk. Its name is always the same, so that crashes do not pile such folders up."""
    return path.with_name(f"{STAGING}-{xxh3_64_hexdigest(os.fsencode(path.name))}")


def empty_out(folder: Path) -> None:
    """Delete everything in a folder that is held, but its lock."""
    for path in folder.iterdir():
        if path.is_dir():
            shutil.rmtree(path, ignore_errors=True)  # On NFS, a file that is still mapped cannot be deleted.
        elif path.name != _LOCK:
            path.unlink(missing_ok=True)  # One who waits for the lock may make a file for a moment, to test it.


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes this name only once it is complete."""
    with scratch_folder(staging_beside(path), wait=False) as scratch:
        with (staged := scratch / "new").open("wb") as file:
            yield file
        if path.exists():
            staged.chmod(path.stat().st_mode)
        staged.replace(path)


def nearest_existing(path: Path) -> Path:
    return next(each for each in (path, *path.resolve().parents) if each.exists())


def can_create(path: Path) -> bool:
    nearest = nearest_existing(path)
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


def _acquired_lock(folder: Path, wait: bool) -> FileLock:
    lock = FileLock(folder / _LOCK, blocking=wait)
    try:
        # The last holder removes the folder, and may do so while the lock makes it or waits in it.
        for _ in range(_MOST_ATTEMPTS):
            with suppress(FileNotFoundError, FileExistsError):
                lock.acquire()
                return lock
        lock.acquire()
    except Timeout:
        raise InputError(f"another run is writing to {folder}; wait for it, or choose another place") from None
    except OSError as error:
        # Some network file systems have no locks, which is no reason to lose a model.
        if error.errno not in (errno.ENOLCK, errno.EOPNOTSUPP):
            raise
    return lock
