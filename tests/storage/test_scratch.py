import errno
import fcntl
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from pxml_ray.storage.scratch import own_folder, scratch_folder


def test_a_folder_that_its_last_holder_removes_just_then_is_made_again(tmp_path, monkeypatch):
    """`mkdir(exist_ok=True)` fails if the folder is there for its system call, and gone when it looks again."""
    folder, mkdir = tmp_path / "held", os.mkdir

    def mkdir_while_the_holder_leaves(path, *arguments):
        monkeypatch.setattr(os, "mkdir", mkdir)
        raise FileExistsError(errno.EEXIST, "File exists", path)

    monkeypatch.setattr(os, "mkdir", mkdir_while_the_holder_leaves)
    with own_folder(folder):
        assert (folder.is_dir(), os.mkdir) == (True, mkdir)
    assert not folder.exists()


def test_holders_take_turns_although_each_removes_the_folder(tmp_path):
    def hold(number):
        with scratch_folder(tmp_path / "held") as folder:
            with (folder / "mine").open("x") as file:
                file.write(str(number))
            return int((folder / "mine").read_text())

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(hold, range(300))) == list(range(300))
    assert list(tmp_path.iterdir()) == []


def test_a_file_that_goes_while_the_folder_is_emptied_is_no_error(tmp_path, monkeypatch):
    iterdir = Path.iterdir
    with monkeypatch.context() as patch:
        patch.setattr(Path, "iterdir", lambda folder: [folder / "gone", *iterdir(folder)])
        with scratch_folder(tmp_path / "held") as folder:
            (folder / "left").touch()
    assert not folder.exists()


def test_a_file_in_the_folders_place_is_an_error(tmp_path):
    (tmp_path / "held").touch()
    with pytest.raises((FileExistsError, NotADirectoryError)), own_folder(tmp_path / "held"):
        pass


def test_a_file_system_without_locks_can_still_be_written(tmp_path, monkeypatch):
    def refuse(*_):
        raise OSError(errno.ENOLCK, "No locks available")

    monkeypatch.setattr(fcntl, "flock", refuse)
    with own_folder(tmp_path / "held") as folder:
        (folder / "result").touch()
    assert [path.name for path in folder.iterdir()] == ["result"]
