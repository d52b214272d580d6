import errno
import gc
import json
import mmap
import resource
import shutil
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import count

import numpy as np
import pytest

from pxml_ray import InputError
from pxml_ray.storage import read_folder, write_folder


@pytest.fixture
def folder(tmp_path):
    write_folder(tmp_path / "new/model", {"n": 1}, {"values": np.arange(100), "empty": np.zeros(0, np.uint8)})
    return tmp_path / "new/model"


def test_arrays_come_back_mapped_and_read_only(folder):
    manifest, arrays = read_folder(folder)
    assert (manifest["n"], manifest["format_version"], arrays["empty"].shape) == (1, 1, (0,))
    assert arrays["values"].tolist() == list(range(100))
    assert isinstance(arrays["values"].base.base.obj, mmap.mmap)
    assert not arrays["values"].flags.writeable


def test_replacing_a_model_spares_other_files_and_open_models(folder):
    (folder / "mine-0123456789abcdef.npy").write_text("mine")
    _, before = read_folder(folder)
    write_folder(folder, {}, {"values": np.ones(3)})
    assert read_folder(folder)[1]["values"].tolist() == [1, 1, 1]
    assert before["values"][-1] == 99
    assert sorted(path.suffix for path in folder.iterdir()) == [".json", ".npy", ".npy"]


def test_a_failed_save_leaves_the_old_model_whole(folder):
    files = sorted(folder.parent.rglob("*"))
    with pytest.raises(ValueError, match="array of objects"):
        write_folder(folder, {}, {"values": np.ones(3), "objects": np.array([None])})
    assert sorted(folder.parent.rglob("*")) == files
    assert len(read_folder(folder)[1]["values"]) == 100


@pytest.mark.parametrize("target", [".", "manifest.json", "manifest.json/model"])
def test_never_replaces_what_is_not_a_model(tmp_path, target):
    (tmp_path / "manifest.json").write_text('{"name": "a web app"}')
    with pytest.raises(InputError, match=r"not a model|not a writable folder"):
        write_folder(tmp_path / target, {}, {})
    assert [path.read_text() for path in tmp_path.iterdir()] == ['{"name": "a web app"}']


@pytest.mark.parametrize(
    ("pattern", "damage", "reason"),
    [
        ("values*", lambda content: content[:-8], "truncated"),
        ("values*", lambda content: content[:-1] + b"\1", "checksum is wrong"),
        ("values*", None, "is missing"),
        ("*.json", None, "has no manifest.json"),
        ("*.json", lambda content: content[:-8], "truncated"),
        ("*.json", lambda content: json.dumps(json.loads(content) | {"n": 2}).encode(), "has been altered"),
        ("*.json", lambda content: json.dumps(json.loads(content) | {"format_version": 2}).encode(), "version 2"),
    ],
)
def test_damage_is_refused_with_the_reason(folder, pattern, damage, reason):
    (path,) = folder.glob(pattern)
    path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
    with pytest.raises(InputError, match=reason):
        read_folder(folder)


@pytest.mark.parametrize("size", [200, 100_000])  # within the write buffer, and beyond it
@pytest.mark.parametrize("name", ["model", "other"])
def test_a_full_disk_is_named_and_changes_nothing(folder, size, name):
    files, limits = sorted(folder.parent.rglob("*")), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (1000, limits[1]))
    try:
        with pytest.raises(OSError, match="not saved, and any earlier one is whole") as raised:
            write_folder(folder.with_name(name), {}, {"values": np.ones(size)})
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (raised.value.errno, raised.value.filename) == (errno.EFBIG, str(folder.with_name(name)))
    assert sorted(folder.parent.rglob("*")) == files
    assert len(read_folder(folder)[1]["values"]) == 100


# For each line, a child saves and is sent SIGKILL just before that many changes to the disk.
KILLED_SAVES = """
import itertools, os, signal, sys, numpy
from pxml_ray.storage import write_folder

for step in map(int, sys.stdin):
    if child := os.fork():
        print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
        continue
    steps, changes = itertools.count(), ("open", "os.mkdir", "os.rename", "os.remove", "os.rmdir")
    sys.addaudithook(lambda event, _: event in changes and next(steps) == step and os.kill(os.getpid(), signal.SIGKILL))
    write_folder(sys.argv[1], {"n": step}, {"values": numpy.full(9, step), "more": numpy.full(3, step)})
    os._exit(0)
"""


@pytest.mark.parametrize("before", ["nothing", "empty folder", "model"])
def test_a_kill_at_any_step_leaves_one_whole_model_and_the_next_save_tidies_up(tmp_path, before):
    folder, pipes = tmp_path / "model", {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", KILLED_SAVES, folder], **pipes) as saver:
        for step in count():
            if before == "model":
                write_folder(folder, {"n": -1}, {"values": np.full(9, -1)})
            elif before == "empty folder":
                folder.mkdir()
            print(step, file=saver.stdin, flush=True)
            if (status := int(saver.stdout.readline())) != -signal.SIGKILL:
                break
            if before == "model" or (folder / "manifest.json").exists():
                manifest, arrays = read_folder(folder)
                assert arrays["values"].tolist() == [manifest["n"]] * 9
            write_folder(folder, {}, {})
            assert [path.name for path in tmp_path.rglob("*")] == ["model", "manifest.json"]
            shutil.rmtree(folder)
    assert (status, step > 10) == (0, True)


def test_readers_get_one_whole_model_while_two_writers_replace_it(tmp_path):
    def save(number):
        write_folder(tmp_path, {"n": number}, {f"part{part}": np.full(5, number % 3) for part in range(8)})

    save(0)
    with ThreadPoolExecutor(2) as pool:
        saves = [pool.submit(save, number) for number in range(40)]
        while not all(each.done() for each in saves):
            manifest, arrays = read_folder(tmp_path)
            assert {int(array[0]) for array in arrays.values()} == {manifest["n"] % 3}
    assert [each.result() for each in saves] == [None] * 40
    assert len(list(tmp_path.iterdir())) == 9


def test_a_sound_folder_always_loads_on_threads(tmp_path):
    class Yielding:
        """Garbage whose collection lets other threads run."""

        def __init__(self):
            self.cycle = self

        def __del__(self):
            time.sleep(0)
            if loading:
                Yielding()

    write_folder(tmp_path / "model", {}, {f"array{number}": np.arange(number) for number in range(30)})
    loading, thresholds = Yielding(), gc.get_threshold()
    Yielding()
    gc.set_threshold(10)
    try:
        assert [len(read_folder(tmp_path / "model")[1]) for _ in range(30)] == [30] * 30
    finally:
        loading = None
        gc.set_threshold(*thresholds)
